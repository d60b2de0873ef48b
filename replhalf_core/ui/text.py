"""Messages that may quote what a user typed."""

import re
from collections.abc import Iterable

import streamlit as st

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def plain(text: str) -> str:
    """Text that Streamlit's Markdown shows as it is."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split()))
    # Links, emoji and icons are found after escapes are undone. A word joiner breaks them unseen.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped)


def show_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        st.warning(plain(warning))
