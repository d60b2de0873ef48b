"""The paper's web page, and the pages beside it. They link to each other by name alone."""

import base64
import gzip
import json
from html import escape
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import urljoin

from markdown_it import MarkdownIt

from replhalf_core.features.lesson.pictures import CHAPTERS, chapter_stage
from replhalf_core.features.lesson.pictures.article import article_html
from replhalf_core.features.pocket_lab.computing.plans import PlanTable
from replhalf_core.features.pocket_lab.computing.ready_runs import ready_runs
from replhalf_core.features.pocket_lab.pictures.page import OFFLINE, carried, source
from replhalf_core.features.pocket_lab.pictures.preview import preview_png
from replhalf_core.features.puzzle.pictures import TITLE, puzzle_record, puzzle_stage
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Deck
from replhalf_core.player.encode import encode_deck
from replhalf_core.player.page import bundle, document, json_script, standalone_html
from replhalf_core.runtime.workers import Tick, no_tick

WORKSHEET = Path(__file__).with_name("worksheet.md")
_TITLE = "Different data, the same model: replicable learning, explained"
_DESCRIPTION = (
    "Two labs train a classifier on their own data, and get the identical model. An interactive "
    "explanation of Replicable Learning of Large-Margin Halfspaces (ICML 2024)."
)


def site_files(table: PlanTable, beside: str, tick: Tick = no_tick) -> dict[str, str | bytes]:
    """Each file by its name. `beside` is the address of any of them, or "" if that is unknown."""
    lesson = Deck("Replicable learning: the lesson", [chapter_stage(n, tick) for n in CHAPTERS])
    text = WORKSHEET.read_text(encoding="utf-8")
    return {
        "index.html": _index(table, urljoin(beside, "preview.png"), tick),
        "preview.png": preview_png(puzzle_record(tick)),
        "lesson.html": standalone_html(lesson),
        "worksheet.html": document(
            text.splitlines()[0].removeprefix("# "),
            f"<main>{MarkdownIt().render(text)}</main>",
            css=source("base.css") + source("worksheet.css"),
        ),
    }


def _index(table: PlanTable, preview: str, tick: Tick) -> str:
    for_links = {"title": _TITLE, "description": _DESCRIPTION, "image": preview, "type": "article"}
    head = [
        OFFLINE,
        f'<meta name="description" content="{_DESCRIPTION}">',
        '<meta name="twitter:card" content="summary_large_image">',
        *(f'<meta property="og:{key}" content="{escape(it)}">' for key, it in for_links.items()),
    ]
    body = Template(source("index.html")).substitute(
        puzzle=json_script("puzzle-deck", encode_deck(Deck(TITLE, [puzzle_stage(tick)]))),
        carried=carried(table, Settings(), PRESETS),
        script=bundle("site"),
        runs=json_script("runs", _packed(list(ready_runs(tick)))),
        article=article_html(tick, leave_out={"puzzle"}),
    )
    css = bundle("site", ".css") + source("base.css") + source("index.css")
    return document(_TITLE, body, head="\n".join(head), css=css)


def _packed(value: Any) -> str:
    """JSON by gzip and base64. Runs share many arrays, so each is kept once, and numbered."""
    texts: dict[str, int] = {}

    def shared(part: dict[str, Any]) -> dict[str, Any]:
        if "base64" in part:
            part["base64"] = texts.setdefault(part["base64"], len(texts))
        return part

    numbered = json.dumps(json.loads(json.dumps(value), object_hook=shared))
    text = json.dumps([numbered, list(texts)], separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()
