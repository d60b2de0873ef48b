"""The one way from a talk to its page, for the commands and for the app."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from replhalf_core import player
from replhalf_core.features.talk.computing.mistakes import Message, in_order
from replhalf_core.features.talk.computing.script import Talk
from replhalf_core.features.talk.computing.slides import IMAGE
from replhalf_core.features.talk.pictures.deck import OnSlide, has_own_rows, talk_deck
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.pictures.layouts import OWN_ROWS_NOTICE
from replhalf_core.player.deck import Deck, Step
from replhalf_core.player.formulas import formula_css
from replhalf_core.player.page import page_html, whole_window

_STYLES = Path(player.__file__).with_name("js") / "presenting" / "talk.css"
#: How many ems fit across a slide, and down it.
_EMS, _EMS_WITH_PROSE = (48, 28), (52, 35)


@dataclass(frozen=True)
class Built:
    deck: Deck
    #: One file that needs no network.
    page: str
    #: What the speaker should know before giving the talk.
    remarks: Sequence[Message]
    #: The keys of the images that the page shows.
    images: Sequence[str]
    steps: Sequence[Step]


def build(talk: Talk, gallery: Gallery, on_slide: OnSlide = lambda *_: None) -> Built:
    deck = talk_deck(talk, gallery, on_slide)
    steps = [step for stage in deck.stages for step in stage.usual_steps()]
    markup = "".join(step.html + step.notes + step.formula for step in steps)
    images = sorted(set(re.findall(f'<img src="{IMAGE}(\\w+)"', markup)) & talk.images.keys())
    ems = _EMS_WITH_PROSE if any(step.prose for step in steps) else _EMS
    sent = {
        # First, where the Talk page looks for it, to put in the images that the browser holds.
        "images": {key: talk.images[key].uri for key in images if talk.images[key].uri},
        "deck": player.encode_deck(deck),
        "minutes": talk.minutes,
        "options": whole_window(presenter=True, theme=talk.theme) | {"ems": ems},
    }
    css = formula_css() if 'class="katex' in markup else ""
    page = page_html(
        deck.title,
        sent,
        script=player.bundle("talk"),
        css=css + _STYLES.read_text(encoding="utf-8"),
        body_class="" if talk.as_lesson else "rh-slides",
        theme=talk.theme,
    )
    notices = [Message(0, OWN_ROWS_NOTICE)] * has_own_rows(talk)
    return Built(deck, page, in_order([*talk.remarks, *gallery.remarks, *notices]), images, steps)
