"""A talk as one page that needs no network."""

from pathlib import Path

from replhalf_core import player
from replhalf_core.features.talk.computing.script import Talk
from replhalf_core.features.talk.pictures.deck import talk_deck
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.pictures.stages import usual_steps
from replhalf_core.player.deck import Deck
from replhalf_core.player.page import page_html
from replhalf_core.runtime.workers import Tick, no_tick

_PRESENTING = Path(player.__file__).with_name("js") / "presenting"
#: How many ems fit across a slide, and down it.
_EMS, _EMS_WITH_PROSE = (48, 28), (52, 35)


def talk_page(talk: Talk, tick: Tick = no_tick) -> str:
    return page_of(talk, talk_deck(talk, Gallery(tick)))


def page_of(talk: Talk, deck: Deck, *, preview_at: int | None = None) -> str:
    """With `preview_at` it opens on that step, as the presenter sees it."""
    has_prose = any(step.prose for stage in deck.stages for step in usual_steps(stage))
    options = {
        "height": "100dvh",
        "presenter": True,
        "theme": talk.theme or "system",
        "stageInUrl": True,
        "standalone": True,
        "ems": _EMS_WITH_PROSE if has_prose else _EMS,
    }
    sent = {
        "deck": player.encode_deck(deck),
        "options": options,
        "minutes": talk.minutes,
        "previewAt": preview_at,
    }
    return page_html(
        deck.title,
        sent,
        script=player.bundle("talk"),
        css=(_PRESENTING / "talk.css").read_text(encoding="utf-8"),
        body_class="" if talk.as_lesson else "rh-slides",
        theme=talk.theme,
    )
