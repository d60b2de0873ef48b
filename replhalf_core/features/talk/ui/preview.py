"""Builds the visitor's talk, shows it, and offers it for download."""

from dataclasses import dataclass
from itertools import zip_longest

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from replhalf_core.features.compare.computing.search import BUDGETS
from replhalf_core.features.talk.computing.budget import USUAL_BUDGET
from replhalf_core.features.talk.computing.files import Uploads
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.script import Talk, parse_talk
from replhalf_core.features.talk.pictures.deck import talk_deck
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.pictures.page import page_of
from replhalf_core.features.talk.pictures.stages import usual_steps
from replhalf_core.features.talk.ui.draft import draft
from replhalf_core.player.deck import Deck
from replhalf_core.ui.pacing import Throttle
from replhalf_core.ui.progress import interruptible
from replhalf_core.ui.state import visit
from replhalf_core.ui.text import show_warnings

_BUILT = "talk-built"


@dataclass(frozen=True)
class Built:
    talk: Talk
    page: str
    preview: str
    remarks: list[str]
    #: Each step's markup, by which the next build finds what was edited.
    steps: list[int]


def built_talk(bar: DeltaGenerator) -> Built:
    """Raises `TalkError`. It is built again only when something in it has changed."""
    current = draft()
    talk = parse_talk(current.text, Uploads(current.images, visit().table))
    _refuse_long_work(talk)
    before: Built | None = st.session_state.get(_BUILT)
    if before and before.talk == talk:
        return before
    deck, remarks = _deck_with_progress(talk, bar)
    steps = [hash(step.html + step.notes) for stage in deck.stages for step in usual_steps(stage)]
    compared = enumerate(zip_longest(steps, before.steps if before else steps))
    edited = next((index for index, (now, then) in compared if now != then), 0)
    built = Built(talk, page_of(talk, deck), page_of(talk, deck, preview_at=edited), remarks, steps)
    st.session_state[_BUILT] = built
    return built


def _refuse_long_work(talk: Talk) -> None:
    """Others share this server."""
    for show in (slide.show for slide in talk.slides if slide.show):
        for name, asked, most in (
            ("budget", show.budget, USUAL_BUDGET),
            ("most-samples", show.most_samples, BUDGETS[1]),
        ):
            if asked > most:
                raise TalkError(
                    show.line(name),
                    f"on this page, {name} is at most {most:,.0f}. Lower it, or download the "
                    "Markdown and build it with replhalf talk.",
                )


def _deck_with_progress(talk: Talk, bar: DeltaGenerator) -> tuple[Deck, list[str]]:
    throttle, done = Throttle(0.3), 0

    def tick(samples: int) -> None:
        interruptible()
        if throttle.ready():
            total = len(talk.slides)
            bar.progress(done / total, f"Running the experiments: slide {done + 1} of {total}")

    def on_slide(finished: int, title: str) -> None:
        nonlocal done
        done = finished

    gallery = Gallery(tick)
    try:
        return talk_deck(talk, gallery, on_slide), gallery.remarks
    finally:
        bar.empty()


def show_preview(built: Built) -> None:
    st.iframe(built.preview, height=460, alt="The talk, as its presenter sees it")
    show_warnings(built.remarks)


def offer_markdown() -> None:
    current = draft()
    st.download_button(
        "Download talk.md", lambda: current.text, "talk.md", "text/markdown", on_click="ignore"
    )


def offer_talk(built: Built) -> None:
    page = built.page.encode()
    label = f"Download talk.html ({len(page) / 1e6:.1f} MB)"
    st.download_button(label, page, "talk.html", "text/html", on_click="ignore", type="primary")
