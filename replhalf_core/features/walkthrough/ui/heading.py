"""The one line above the scene: what this is, and the menus."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from replhalf_core.data.table import Table
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings
from replhalf_core.measurement.sharing import OWN_ROWS_FILE
from replhalf_core.ui import presenter, state
from replhalf_core.ui.controls import current_preset, more_settings

_STYLES = Path(__file__).with_name("home.css").read_text(encoding="utf-8")
_HEADING = """<header class="rh-heading">
<h1>Replicable learning: different data, the same model</h1>
<p>{}</p></header>"""
_PAPER = """So that others can check a result on data of their own.
From <a href="https://arxiv.org/abs/2402.13857" target="_blank"
rel="noopener">Replicable Learning of Large-Margin Halfspaces</a>, ICML&nbsp;2024"""


def show_heading(place: DeltaGenerator, settings: Settings) -> DeltaGenerator | None:
    """Returns the Talk menu for the page to fill, if it needs filling."""
    with place:
        st.html(f"<style>{_STYLES}</style>")
        if state.visit().presenting:
            with presenter.drawer():
                more_settings()
            return None
        preset = current_preset()
        st.html(_HEADING.format(_PAPER if preset in (None, "default") else PRESETS[preset].lesson))
        with st.container(key="menus", horizontal=True, width="content", gap="xsmall"):
            st.page_link("pages/learn.py", label="New to this? Take the lesson →")
            if settings_menu := _menu("More settings", "more-settings"):
                with settings_menu:
                    more_settings()
                    if settings.table is not None:
                        _offer_rows(settings.table)
            talk_menu = _menu("Talk", "talk-popover")
            presenter.present_button()
    return talk_menu


def _menu(label: str, key: str) -> DeltaGenerator | None:
    """None until it is first opened, so that its controls hold up no picture before then."""
    opened: set[str] = st.session_state.setdefault("menus-opened", set())
    menu = st.popover(label, key=key, on_change=opened.add, args=(key,))
    return menu if key in opened else None


def _offer_rows(table: Table) -> None:
    from replhalf_core.data.files.writing import rows_csv  # Arrow is slow to load.

    st.markdown(f"The code reads `{OWN_ROWS_FILE}`, which **contains your rows**, renamed.")
    label = f"Download {OWN_ROWS_FILE}"
    st.download_button(label, lambda: rows_csv(table), OWN_ROWS_FILE, "text/csv", on_click="ignore")
