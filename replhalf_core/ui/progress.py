"""Progress for long work, which is also what lets a changed control or a closed tab stop it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from replhalf_core.runtime.workers import Tick
from replhalf_core.ui.pacing import Throttle

_QUIET_SECONDS = 0.4


def interruptible(samples: int = 0) -> None:
    """A tick that shows nothing. Streamlit ends an outdated script when it reads its state."""
    st.session_state.get("visit")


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
