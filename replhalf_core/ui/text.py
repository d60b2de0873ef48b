"""Messages that may quote what a user typed."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def plain(text: str) -> str:
    """Text that Streamlit's Markdown shows as it is."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split()))
    # Links, emoji and icons are found after escapes are undone. A word joiner breaks them unseen.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped)
