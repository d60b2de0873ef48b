"""Two classes of points, drawn by hand."""

from dataclasses import replace
from importlib.resources import files

import streamlit as st

from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import Options, read_sheet
from replhalf_core.features.own_data.computing.uploads import Upload
from replhalf_core.features.own_data.ui.session import Source, computed, drop_table, workspace
from replhalf_core.ui.frame import mount

HOW_TO_DRAW = (
    "**Click** for a point, or **drag** for a spray, with at least 2 points of each class. Leave a "
    "gap between the classes for a margin, or let them overlap to see what happens without one.\n\n"
    "By keyboard: the arrows move, Enter adds a point, and A and B pick the class."
)
_MOST_POINTS = 2000


def drawing_pad() -> Upload | None:
    """The points as a file, so that they are treated as any other. None until there are enough."""
    mine = workspace()

    def keep() -> None:
        mine.points = (st.session_state["own-pad"].get("points") or [])[:_MOST_POINTS]
        drop_table()

    html = files(__package__).joinpath("drawing.html").read_text("utf-8")
    sent = {"html": html, "points": mine.points, "most": _MOST_POINTS}
    mount("drawing", sent, key="own-pad", on_points_change=keep)
    pens = [bool(pen) for *_, pen in mine.points]
    if min(pens.count(False), pens.count(True)) < 2:
        return None
    lines = "".join(f"{x:.4f},{y:.4f},{'B' if pen else 'A'}\n" for x, y, pen in mine.points)
    return Upload("Your drawing", f"x,y,class\n{lines}".encode(), lines)


def drawn_table(upload: Upload) -> Source:
    return computed("table", "Reading the points", _source, upload)


def _source(upload: Upload) -> Source:
    options = Options(separator="comma", missing=())
    # The reader's note on the text's encoding would mean nothing here.
    sheet = replace(read_sheet(upload.content, upload.name, options), notes=())
    return Source(make_table(sheet, Choices("class", ("A", "B"), ("x", "y"))), sheet, upload)
