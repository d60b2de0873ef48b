"""The talk that a visitor is writing. Their browser holds a copy, which outlives a reload."""

import json
from dataclasses import dataclass, field
from functools import cache, reduce
from pathlib import Path
from typing import Any

import streamlit as st

from replhalf_core.features.talk.computing.writing import with_slide
from replhalf_core.features.talk.templates import TEMPLATES, template

_KEEPER = "talk-keeper"


@dataclass
class Draft:
    text: str = field(default_factory=lambda: template(5))
    #: What a template or a file last replaced, for Undo.
    replaced: str | None = None
    images: dict[str, bytes] = field(default_factory=dict)
    #: The uploads that are already in it.
    taken: set[str] = field(default_factory=set)
    #: The slides added before the browser has said what it holds, and None after that.
    added: list[str] | None = field(default_factory=list)

    def replace(self, text: str) -> None:
        # Looking through the templates must not push the visitor's own text out of reach.
        if self.text not in (text, *map(template, TEMPLATES)):
            self.replaced = self.text
        self.text = text

    def undo(self) -> None:
        if self.replaced is not None:
            earlier, self.replaced = self.replaced, None
            self.replace(earlier)

    def add(self, slide: str) -> None:
        self.text = with_slide(self.text, slide)
        if self.added is not None:
            self.added.append(slide)


def draft() -> Draft:
    if "talk-draft" not in st.session_state:
        st.session_state["talk-draft"] = Draft()
    current: Draft = st.session_state["talk-draft"]
    return current


@cache
def _keeper() -> Any:
    script = Path(__file__).with_name("draft.js").read_text(encoding="utf-8")
    return st.components.v2.component("replhalf_talk_draft", js=script)


def _take_back() -> None:
    current, held = draft(), st.session_state[_KEEPER].get("held")
    if current.added is not None and isinstance(held, list):
        if held and isinstance(held[0], str):
            current.text = reduce(with_slide, current.added, held[0])
        current.added = None


def keep_in_browser() -> None:
    current = draft()
    sent = {"text": current.text if current.added is None else None}
    _keeper()(key=_KEEPER, data=json.dumps(sent).encode(), on_held_change=_take_back)
