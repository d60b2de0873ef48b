"""Progress, Stop and Continue for a page's long count, in reach all down the page."""

from typing import Protocol

import streamlit as st

from replhalf_core.ui.pacing import Throttle
from replhalf_core.ui.progress import interruptible

_STYLE = """<style>
div:has(> .st-key-work-bar) { position: sticky; top: 3.75rem; z-index: 10; }
.st-key-work-bar { min-height: 2.75rem;
  background: light-dark(var(--paper-light), var(--paper-dark)); }
</style>"""


class Work(Protocol):
    """It outlives reruns, and keeps what it has when a tick stops it."""

    is_stopped: bool

    @property
    def is_finished(self) -> bool: ...
    @property
    def share_done(self) -> float: ...
    @property
    def doing(self) -> str: ...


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

    def finish(self, outcome: str) -> None:
        if self._work.is_finished:
            self._button.empty()
            self._words.markdown(f"Finished: {outcome}.")
        else:
            self._button.button(
                "Continue", on_click=setattr, args=(self._work, "is_stopped", False)
            )
            self._words.markdown(f"Stopped: {outcome}.")

    def clear(self) -> None:
        self._button.empty()
        self._words.empty()
