"""A page's long count: its progress, Stop and Continue, in reach all down the page."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from replhalf_core.player.deck import Deck
from replhalf_core.runtime.jobs import Work
from replhalf_core.ui.address import rerun_if_visit_changed
from replhalf_core.ui.jobs import forget, show_state, watch
from replhalf_core.ui.player import show_player
from replhalf_core.ui.presenter import PRESENTER_HEIGHT

_STYLE = """<style>
div:has(> .st-key-work-bar button) { position: sticky; top: 2.9rem; z-index: 10; }
.st-key-work-bar { min-height: 2.75rem; justify-content: center;
  background: light-dark(var(--paper-light), var(--paper-dark)); }
</style>"""
# Over the player's bar, and only while there is something to stop, to continue or to report.
_PRESENTER_STYLE = """<style>
div:has(> .st-key-work-bar):has(.st-key-work-bar) { position: fixed; inset: auto 1rem 6.5rem auto;
  width: 22rem; z-index: 10; }
div:has(> .st-key-work-bar):not(:has(button, [data-testid="stAlert"])) { display: none; }
</style>"""
_SLIDES_SECONDS = 3.0


class Counts(Protocol):
    """What is known so far. Its work takes one, and yields later ones."""

    @property
    def key(self) -> Hashable: ...
    @property
    def outcome(self) -> str: ...
    @property
    def has_counts(self) -> bool: ...


Known = TypeVar("Known", bound=Counts)


@dataclass
class _Stop:
    """What was showing at Stop. It stays after Continue, until the job is past that again."""

    key: Hashable
    known: Counts
    version: int
    holds: bool = True


class WorkBar:
    """Takes its place on the page when it is made."""

    def __init__(self) -> None:
        st.html(_STYLE)
        self._place = st.container(key="work-bar")

    def follow(
        self,
        work: Work[Known],
        start: Known,
        draw: Callable[[Known, bool], object],
        places: Sequence[DeltaGenerator],
        seconds: float = 2.0,
    ) -> None:
        """Call `draw(known, is_working)` now, and as the job goes on. It writes to `places`."""

        @st.fragment
        def part() -> None:
            rerun_if_visit_changed()
            for place in places:
                place.empty()  # Streamlit wants them claimed in every run.
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                known, is_working = _show_bar(work, start, seconds)
            draw(known, is_working)

        with self._place:
            part()


def is_stopped() -> bool:
    """Whether Stop holds, for a `draw` that has work of its own."""
    stop = st.session_state.get("stop")
    return bool(stop and stop.holds)


def _show_bar(work: Work[Known], start: Known, seconds: float) -> tuple[Known, bool]:
    stop = st.session_state.get("stop")
    if stop and stop.key != start.key:
        stop = st.session_state["stop"] = None
    if stop and stop.holds:
        st.markdown(f"Stopped: {stop.known.outcome}.", width="stretch")
        st.button("Continue", on_click=setattr, args=(stop, "holds", False))
        return stop.known, False
    job = watch(work, start)
    state, version, known = job.state, job.version, job.result or start
    has_ended = state in ("done", "failed")
    if stop and version < stop.version and not has_ended:
        known = stop.known

    def stop_here() -> None:
        st.session_state["stop"] = _Stop(start.key, known, version)
        forget(work)

    # Drawing takes time from counting, so only the first points are drawn at once.
    show_state(job, has_ended, "Starting", version, seconds if known.has_counts else 0)
    if state == "done":
        st.markdown(f"Finished: {known.outcome}.")
    elif not has_ended:
        st.button("Stop", on_click=stop_here)
    return known, not has_ended


def present_work(work: Work[Known], start: Known, deck_of: Callable[[Known], Deck | None]) -> None:
    """Presenter mode: what is known, as slides."""
    bar, place = WorkBar(), st.container()
    st.html(_PRESENTER_STYLE)

    def draw(known: Known, is_working: bool) -> None:
        if deck := deck_of(known):
            with place:
                show_player(
                    deck, key="slides", height=PRESENTER_HEIGHT, presenter=True, stage_in_url=True
                )

    bar.follow(work, start, draw, [place], _SLIDES_SECONDS)
