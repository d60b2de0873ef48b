"""Still charts, with buttons that save them."""

import base64
import itertools
from html import escape
from typing import Any

import streamlit as st

_CONFIG = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}
_drawings = itertools.count()


def show_chart(figure: Any, name: str, alt: str, csv: str | None = None) -> None:
    """Draw a Plotly figure that saves as `name`.svg, .png and, if its data is given, .csv.

    It may be drawn again and again into one placeholder. The buttons work in the browser alone, so
    pressing one does not interrupt a count.
    """
    with st.container(gap=None):
        st.plotly_chart(figure, theme=None, config=_CONFIG, alt=alt, key=f"chart-{next(_drawings)}")
        extras = {"svg": "", "png": ""}
        if csv is not None:
            extras["csv"] = f' data-content="{base64.b64encode(csv.encode()).decode()}"'
        buttons = "".join(
            f'<button data-save="{kind}" data-name="{escape(name)}"{extra} '
            f'aria-label="Save {escape(name)} as {kind.upper()}">{kind.upper()}</button>'
            for kind, extra in extras.items()
        )
        st.html(f'<div class="rh-saves">Save {buttons}</div>')
