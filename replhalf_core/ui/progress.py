"""Progress for long work, which is also what lets a changed control or a closed tab stop it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from replhalf_core.runtime.workers import Tick
from replhalf_core.ui.pacing import Throttle, wait_for_widgets

_QUIET_SECONDS = 0.4


def interruptible(samples: int = 0) -> None:
    """A tick that shows nothing. Streamlit ends an outdated script when it reads its state."""
    st.session_state.get("visit")


class Redraws:
    """Draws a long count's results as they come in, but seldom: drawing competes with counting.

    Only the latest request for each drawing is kept, and the longest waiting goes first.
    """

    def __init__(self, seconds: float) -> None:
        wait_for_widgets()
        self._throttle = Throttle(seconds)
        self._waiting: dict[Callable[..., object], tuple[object, ...]] = {}

    def request(self, draw: Callable[..., object], *arguments: object) -> None:
        self._waiting[draw] = arguments
        self.tick()

    def tick(self, samples: int = 0) -> None:
        """For the count, so that a result is drawn even while the next one is slow to come."""
        interruptible()
        if self._waiting and self._throttle.ready():
            self._draw_next()

    def finish(self) -> None:
        while self._waiting:
            self._draw_next()

    def discard(self) -> None:
        self._waiting.clear()

    def _draw_next(self) -> None:
        draw = next(iter(self._waiting))
        draw(*self._waiting.pop(draw))


@contextmanager
def progress(label: str, total: int = 0) -> Iterator[Tick]:
    """A bar over `total` samples, or a clock if that is unknown. Quick work shows neither."""
    slot, throttle, started, done = st.empty(), Throttle(0.25), time.monotonic(), 0

    def tick(samples: int) -> None:
        nonlocal done
        done += samples
        interruptible()
        waited = time.monotonic() - started
        if waited > _QUIET_SECONDS and throttle.ready():
            slot.progress(min(1.0, done / total) if total else 0.0, f"{label} ({waited:.0f} s)")

    yield tick
    slot.empty()
