"""The lesson as one article: HTML that reads without a script, and holds its figures as JSON.

`js/article.js` brings the figures to life. Its page needs `player_css` and `palette_css`.
"""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from html import escape

from replhalf_core.features.lesson.pictures import CHAPTERS, addresses, passage
from replhalf_core.features.lesson.pictures.chapter import FIGURE_PLACE, Part, Passage, stage_of
from replhalf_core.player.deck import Deck
from replhalf_core.player.encode import encode_deck
from replhalf_core.player.page import json_script
from replhalf_core.runtime.jobs import doing, give_way
from replhalf_core.runtime.workers import Tick, no_tick

# Under a picture, the rems that are kept for a control and for a row of numbers.
_CONTROL_REMS, _READOUT_REMS = 3.4, 4.2


def outline() -> list[tuple[int, Part]]:
    """The parts in the order of reading, each with its chapter's number."""
    main = [(number, chapter.parts[0]) for number, chapter in CHAPTERS.items()]
    return main + [(number, part) for number, each in CHAPTERS.items() for part in each.parts[1:]]


def article_html(tick: Tick = no_tick, *, leave_out: Collection[str] = ()) -> str:
    """The whole article, but for the steps whose ids are left out."""
    records: set[str] = set()
    parts = (_part(number, part, leave_out, records, tick) for number, part in outline())
    return f'<article class="rh-article">{"".join(parts)}</article>'


def article_job(first: int, *, tick: Tick) -> Iterator[dict[str, str]]:
    """Each part's HTML by its id, from the chapter `first` on, and then those before it."""
    done: dict[str, str] = {}
    records: set[str] = set()
    for number in sorted(CHAPTERS, key=lambda number: number < first):
        doing("Running the experiments behind these pictures")
        parts = CHAPTERS[number].parts
        done = done | {part.id: _part(number, part, (), records, tick) for part in parts}
        yield done
        give_way()


def _part(
    number: int, part: Part, leave_out: Collection[str], records: set[str], tick: Tick
) -> str:
    """`records` are the widgets' data that the article holds already. Several parts share one."""
    passages = [passage(number, id, tick) for id in part.texts if id not in leave_out]
    linked = addresses(number)
    formerly = {each.id: [f"{part.id}/{each.id}", *linked[each.id]] for each in passages}
    deck = encode_deck(Deck(part.title, [stage_of(part.id, part.title, passages, formerly)]))
    data = ""
    for place, record in enumerate(deck["widgets"]):
        digest = hashlib.sha256(json.dumps(record).encode()).hexdigest()
        deck["widgets"][place] = key = f"rh-{digest[:12]}"
        if key not in records:
            records.add(key)
            data += json_script(key, record)
    steps = "".join(_step(each, formerly[each.id]) for each in passages)
    beside = '<div class="rh-beside"></div>' * ("<figure" in steps)
    return (
        f'<section class="rh-part" id="{part.id}" data-chapter="{number}">'
        f"<h2>{escape(part.title)}</h2><div>{steps}</div>{beside}"
        f'<div class="rh-deck" hidden>{json_script(f"{part.id}-deck", deck)}</div>{data}</section>'
    )


def _step(passage: Passage, links: Sequence[str]) -> str:
    words, figure = passage.html, _figure(passage)
    body = words.replace(FIGURE_PLACE, figure) if FIGURE_PLACE in words else words + figure
    return (
        f'<section class="rh-step" data-step="{passage.id}" data-links="{" ".join(links)}">'
        f"<h3>{escape(passage.claim)}</h3>{body}</section>"
    )


def _figure(passage: Passage) -> str:
    """The space that is kept for it, with its text alternative. A table is simply itself."""
    figure, step = passage.figure, passage.figure.usual
    if not (step.frames or step.widget):
        return step.html and f"<figure>{step.html}</figure>"
    below = _CONTROL_REMS * bool(figure.control) + _READOUT_REMS * bool(step.figures)
    return (
        f'<figure class="rh-drawn" style="--tall:{figure.tall:g};--below:{below:g}rem">'
        f"<figcaption>{escape(passage.alternative)}</figcaption></figure>"
    )
