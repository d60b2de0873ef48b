"""Two classes of points, drawn by hand."""

from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import Options, read_sheet
from replhalf_core.features.own_data.pictures.charts import CLASS_ROLES
from replhalf_core.features.own_data.ui.session import Source, forget_table, remembered, workspace
from replhalf_core.player.palette import PALETTE
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui import state
from replhalf_core.ui.text import plain

_MOST_POINTS, _FEWEST_OF_A_CLASS = 2000, 2


@cache
def _pad() -> Any:
    folder = files("replhalf_core.features.own_data.ui")
    html, css, js = (
        (folder / f"drawing.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
    )
    return st.components.v2.component("replhalf_drawing", html=html, css=css, js=js)


def pick_by_drawing(left: DeltaGenerator, right: DeltaGenerator) -> Source | None:
    """None until both classes have points."""
    mine = workspace()

    def keep() -> None:
        mine.points = (st.session_state["own-pad"].get("points") or [])[:_MOST_POINTS]
        if not _has_both_classes(mine.points):
            forget_table()

    with left:
        colours = [PALETTE[state.theme()][role] for role in CLASS_ROLES]
        data = {"points": mine.points, "most": _MOST_POINTS, "colours": colours}
        _pad()(key="own-pad", data=data, on_points_change=keep)
    right.markdown(
        "**Click** for a point, or **drag** for a spray. Leave a gap between the classes for a "
        "margin, or let them overlap to see what happens without one.\n\n"
        "By keyboard: the arrows move, Enter adds a point, and A and B pick the class."
    )
    if not _has_both_classes(mine.points):
        forget_table()
        right.info(f"Draw at least {_FEWEST_OF_A_CLASS} points of each class.")
        return None
    lines = [f"{x:.4f},{y:.4f},{'B' if pen else 'A'}" for x, y, pen in mine.points]
    text = "\n".join(["x,y,class", *lines])
    try:
        return remembered("drawing", text, lambda: _source(text))
    except InputError as error:
        forget_table()
        right.error(plain(str(error)))
        return None


def _has_both_classes(points: list[list[float]]) -> bool:
    pens = [bool(pen) for *_, pen in points]
    return min(pens.count(False), pens.count(True)) >= _FEWEST_OF_A_CLASS


def _source(text: str) -> Source:
    # Through the reader, so that a drawing is treated exactly as a file of its points would be.
    # Its notes on the text's encoding would mean nothing here.
    options = Options(separator="comma", missing=())
    sheet = replace(read_sheet(text.encode(), "Your drawing", options), notes=())
    table = make_table(sheet, Choices("class", ("A", "B"), ("x", "y")))
    return Source(table, sheet, "class")
