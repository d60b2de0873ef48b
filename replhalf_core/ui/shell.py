"""What surrounds every page: its styles, and the scripts that work in the browser."""

from functools import cache
from importlib.resources import files

import streamlit as st

from replhalf_core.player.palette import PALETTE
from replhalf_core.ui import state
from replhalf_core.ui.address import open_page
from replhalf_core.ui.components import component
from replhalf_core.ui.jobs import look_away
from replhalf_core.ui.presenter import lay_out_bar
from replhalf_core.ui.widgets import open_widgets


@cache
def _asset(name: str) -> str:
    return (files("replhalf_core.ui") / "assets" / name).read_text(encoding="utf-8")


def prepare_page(name: str, can_present: bool) -> None:
    open_widgets(name)
    if name != state.visit().page:
        look_away()
    with st.container(key="page-tools"):
        open_page(name, can_present)
        visit = state.visit()
        colours = "".join(
            f"--{role}-{theme}:{colour};"
            for theme in PALETTE
            for role, colour in PALETTE[theme].items()
        )
        styles = _asset("controls.css")
        styles += _asset("presenter.css") if visit.presenting else ""
        st.html(f"<style>:root{{{colours}}}{styles}</style>")
        component("visit")(key="page-visit")
        component("actions")(
            key="page-actions",
            data=state.theme().encode(),
            on_theme_change=lambda: None,  # The rerun is all that is needed.
            on_connection_change=lambda: None,
        )
    lay_out_bar(visit.presenting)
