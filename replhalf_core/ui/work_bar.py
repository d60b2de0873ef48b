"""Progress, Stop and Continue for a page's long count, in reach all down the page."""

import time
from collections.abc import Iterator
from typing import Protocol

import streamlit as st

from replhalf_core.player.deck import Deck
from replhalf_core.runtime.workers import Tick
from replhalf_core.ui.pacing import Throttle, wait_for_widgets
from replhalf_core.ui.player import show_player
from replhalf_core.ui.presenter import PRESENTER_HEIGHT
from replhalf_core.ui.progress import interruptible

_STYLE = """<style>
div:has(> .st-key-work-bar) { position: sticky; top: 3.75rem; z-index: 10; }
.st-key-work-bar { min-height: 2.75rem;
  background: light-dark(var(--paper-light), var(--paper-dark)); }
</style>"""
# Over the player's bar, and only while there is something to stop or to continue.
_PRESENTER_STYLE = """<style>
div:has(> .st-key-work-bar) { position: fixed; inset: auto 1rem 6.5rem auto; width: 22rem; }
div:has(> .st-key-work-bar):not(:has(button)) { display: none; }
</style>"""
_SLIDES_SECONDS = 3.0


class Work(Protocol):
    """It outlives reruns, and keeps what it has when a tick stops it."""

    is_stopped: bool

    @property
    def is_finished(self) -> bool: ...
    @property
    def share_done(self) -> float: ...
    @property
    def doing(self) -> str: ...
    @property
    def outcome(self) -> str: ...
    def run(self, tick: Tick) -> Iterator[object]: ...


class WorkBar:
    def __init__(self, work: Work) -> None:
        self._work, self._throttle = work, Throttle(1.0)
        self.is_working = not work.is_stopped and not work.is_finished
        st.html(_STYLE)
        with st.container(key="work-bar", horizontal=True, vertical_alignment="center", wrap=False):
            self._words = st.container().empty()
            self._button = st.container(width="content").empty()
        if self.is_working:
            self._button.button("Stop", on_click=setattr, args=(work, "is_stopped", True))
            self.tick(0)

    def tick(self, samples: int) -> None:
        interruptible()
        if self._throttle.ready():
            self._words.progress(self._work.share_done, self._work.doing)

    def finish(self) -> None:
        if self._work.is_finished:
            self._button.empty()
            self._words.markdown(f"Finished: {self._work.outcome}.")
        else:
            self._button.button(
                "Continue", on_click=setattr, args=(self._work, "is_stopped", False)
            )
            self._words.markdown(f"Stopped: {self._work.outcome}.")


def present_work(work: Work, deck: Deck) -> None:
    """Presenter mode: show what is known as slides, work on, and rerun now and then for more."""
    bar = WorkBar(work)
    st.html(_PRESENTER_STYLE)
    show_player(deck, key="slides", height=PRESENTER_HEIGHT, presenter=True, stage_in_url=True)
    if bar.is_working:
        wait_for_widgets()
        due = time.monotonic() + _SLIDES_SECONDS
        for _ in work.run(bar.tick):
            if time.monotonic() > due:
                break
        st.rerun()
    bar.finish()
