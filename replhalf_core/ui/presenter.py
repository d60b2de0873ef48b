"""Presenter mode's one strip of chrome: the settings, a drawer to change them, and a way out."""

from html import escape
from typing import Any

import streamlit as st

from replhalf_core.ui.state import PRESENT, present

#: The CSS height that is left for a page's picture.
PRESENTER_HEIGHT = "calc(100dvh - 3.6rem)"


def present_button() -> None:
    st.button(PRESENT.label, on_click=present, args=(True,), help=PRESENT.help)


def lay_out_bar(presenting: bool) -> None:
    """The container is always there, so that what follows it keeps its place."""
    with st.container(key="presenter-bar", horizontal=True, wrap=False, gap="xsmall"):
        if presenting:
            st.session_state["presenter-places"] = (st.container(width="content"), st.container())
            st.button("Leave (Esc)", key="leave-presenter", on_click=present, args=(False,))


def drawer() -> Any:
    """The place for the controls, in presenter mode."""
    return st.session_state["presenter-places"][0].popover("Change settings", key="drawer")


def show_settings(words: str) -> None:
    st.session_state["presenter-places"][1].html(f'<p class="rh-settings">{escape(words)}</p>')
