"""The parts of the page that run in the browser, which is where the draft is kept."""

import json
from collections.abc import Mapping
from pathlib import Path

from replhalf_core.ui.components import component

_STYLES = Path(__file__).with_name("editor.css").read_text(encoding="utf-8")


def mount(name: str, data: Mapping[str, object], **callbacks: object) -> None:
    """`name`.entry.js, under the key talk-`name`."""
    component(name, _STYLES)(key=f"talk-{name}", data=json.dumps(data).encode(), **callbacks)
