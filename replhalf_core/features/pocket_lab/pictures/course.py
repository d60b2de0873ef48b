"""The pages that are published beside the lab. They link to each other by name alone."""

from html import escape
from pathlib import Path

from markdown_it import MarkdownIt

from replhalf_core.features.lesson.pictures import CHAPTERS, chapter_stage
from replhalf_core.features.pocket_lab.pictures.page import styles
from replhalf_core.player.deck import Deck
from replhalf_core.player.page import standalone_html

WORKSHEET, _INDEX = (Path(__file__).with_name(name) for name in ("worksheet.md", "index.md"))


def course_pages() -> dict[str, str]:
    """Each page by its file's name. The answer key is not among them."""
    lesson = Deck("Replicable learning: the lesson", [chapter_stage(n) for n in CHAPTERS])
    return {
        "index.html": _prose_page(_INDEX),
        "lesson.html": standalone_html(lesson),
        "worksheet.html": _prose_page(WORKSHEET),
    }


def _prose_page(source: Path) -> str:
    text = source.read_text(encoding="utf-8")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(text.splitlines()[0].removeprefix("# "))}</title>
<link rel="icon" href="data:,">
<style>{styles("course.css")}</style>
</head>
<body><main>
{MarkdownIt().render(text)}</main></body>
</html>
"""
