"""The parts of the page that run in the browser, which is where the draft is kept."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from replhalf_core.player import bundle


@cache
def _component(name: str) -> Any:
    css = Path(__file__).with_name("editor.css").read_text(encoding="utf-8")
    return st.components.v2.component(
        f"replhalf_talk_{name}", js=bundle(name), css=css, isolate_styles=False
    )


def mount(name: str, data: Mapping[str, object], **callbacks: object) -> None:
    """`name`.entry.js, under the key talk-`name`."""
    _component(name)(key=f"talk-{name}", data=json.dumps(data).encode(), **callbacks)
