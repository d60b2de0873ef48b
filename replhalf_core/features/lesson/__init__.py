"""The Learn page."""

import re
from pathlib import Path


def hard_questions() -> list[str]:
    """The headings of chapter 9, for a page that cannot wait for the chapters to be imported."""
    text = (Path(__file__).with_name("pictures") / "questions.md").read_text(encoding="utf-8")
    return re.findall(r"^## (.*) \{#", text, re.MULTILINE)
