"""How a page starts long work and shows it. The page's script never waits for it."""

import json
import logging
from collections.abc import Hashable
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from replhalf_core.runtime.jobs import Job, Work, key_of, shared_job
from replhalf_core.ui.components import component
from replhalf_core.ui.feed import Viewing
from replhalf_core.ui.state import visit
from replhalf_core.ui.text import plain

Result = TypeVar("Result")

# Streamlit warns on the terminal whenever news of a job comes for a page that has changed since.
logging.getLogger("streamlit.runtime.scriptrunner.script_runner").addFilter(
    lambda record: not record.getMessage().startswith("Couldn't find fragment")
)


def _viewings() -> dict[tuple[Work[Any], Hashable], Viewing]:
    viewings: dict[tuple[Work[Any], Hashable], Viewing] = st.session_state.setdefault("jobs", {})
    return viewings


def watch(
    work: Work[Result], *arguments: Any, private: bool = False, slot: Hashable = None
) -> Job[Result]:
    """The job `work(*arguments, tick=...)`, started if need be. Follow it, or it soon stops.

    Visitors share a job, unless it is `private` or the settings hold the visitor's own table.
    A visitor has one job for each `work` and `slot`, so new arguments stop the previous one.
    """
    viewings = _viewings()
    viewing = viewings.get((work, slot))
    is_same = viewing and viewing.job.key == key_of(work, *arguments)
    # A stopped job with no result may be one that was forgotten, and no longer shared.
    if not (viewing and is_same and (viewing.job.state != "stopped" or viewing.job.version)):
        if viewing:
            viewing.end()
        is_private = private or visit().settings.table is not None
        job = Job(work, *arguments) if is_private else shared_job(work, *arguments)
        viewing = viewings[work, slot] = Viewing(job)
    viewing.begin()
    return viewing.job


def forget(*works: Work[Any], slot: Hashable = None) -> None:
    """Stop this visitor's jobs of these kinds, or of all kinds, and let go of their results.

    With a `slot`, only the jobs in that slot go.
    """
    viewings = _viewings()
    for work, its_slot in list(viewings):
        if (not works or work in works) and slot in (None, its_slot):
            viewings.pop((work, its_slot)).end()


def look_away() -> None:
    """For a move to another page, whose work should not share the cores with the last one's."""
    for viewing in _viewings().values():
        viewing.end()


def feed(job: Job[Any]) -> str:
    """The address for JavaScript's `follow`. The work must yield dicts of JSON values."""
    return next(each.address for each in _viewings().values() if each.job is job)


def outcome(job: Job[Result], label: str = "Working") -> Result | None:
    """The job's last result once it is done, at which the whole page reruns. None until then.

    Meanwhile this shows the progress, or the cause of a failure.
    """

    # Asked for by the browser, a rerun of the page could cut short a visitor's own, whose click
    # Streamlit would then drop. A fragment's waits for its turn.
    @st.fragment
    def await_end() -> None:
        is_watched = any(each.job is job for each in _viewings().values())
        if not is_watched or _follow(job, label, None, 0):
            st.rerun()

    state = job.state
    with _place_of(job):
        if state in ("done", "failed"):
            _show_cause(job)
        else:
            await_end()
    return job.result if state == "done" else None


def show_state(job: Job[Any], has_ended: bool, label: str, drawn: int, gap: float) -> None:
    """The progress or the failure, for a fragment, which reruns when the job ends.

    It also does so when there is a version after `drawn`, at most every `gap` seconds.
    """
    with _place_of(job):
        if has_ended:
            _show_cause(job)
        else:
            _follow(job, label, drawn, gap)


def _place_of(job: Job[Any]) -> DeltaGenerator:
    """One container whatever it holds, so that what follows it keeps its place."""
    return st.container(key=f"job-{_name_of(job)}")


def _name_of(job: Job[Any]) -> str:
    place = next(place for place, each in _viewings().items() if each.job is job)
    return f"{job.work.__name__}-{hash(place):x}"


def _follow(job: Job[Any], label: str, drawn: int | None, gap: float) -> bool:
    """Show the progress. True in a run that the browser asked for, as it has news of the job."""
    wanted = {"address": feed(job), "label": label, "drawn": drawn, "gap": 1000 * gap}
    mounted = component("live")(
        key=f"following-{_name_of(job)}",
        data=json.dumps(wanted).encode(),
        on_news_change=lambda: None,
    )
    return mounted.news is not None


def _show_cause(job: Job[Any]) -> None:
    if job.cause:
        st.error(plain(job.cause))
