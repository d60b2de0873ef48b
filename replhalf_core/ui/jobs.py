"""How a page starts long work and shows it. The page's script never waits for it."""

import json
from collections.abc import Hashable
from typing import Any, TypeVar

import streamlit as st

from replhalf_core.runtime.jobs import Job, Work, key_of, shared_job
from replhalf_core.ui.components import component
from replhalf_core.ui.feed import Viewing
from replhalf_core.ui.state import visit
from replhalf_core.ui.text import plain

Result = TypeVar("Result")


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
    # A page that the visitor has left may have shown the same job.
    return next(each.address for each in _viewings().values() if each.job is job and each.is_open)


def outcome(job: Job[Result], label: str = "Working") -> Result | None:
    """The job's last result once it is done, at which the whole page reruns. None until then.

    Meanwhile this shows the progress, or the cause of a failure.
    """
    state = job.state
    show_state(job, state in ("done", "failed"), label, None, 0)
    return job.result if state == "done" else None


def show_state(job: Job[Any], has_ended: bool, label: str, drawn: int | None, gap: float) -> None:
    """The progress or the failure. When the job ends, the enclosing fragment or page reruns.

    It also does so when there is a version after `drawn`, at most every `gap` seconds.
    """
    # One container whatever it holds, so that what follows it keeps its place.
    place = next(place for place, each in _viewings().items() if each.job is job)
    key = f"job-{job.work.__name__}-{hash(place):x}"
    with st.container(key=key):
        if not has_ended:
            wanted = {"address": feed(job), "label": label, "drawn": drawn, "gap": 1000 * gap}
            component("live")(
                key=f"following-{key}",
                data=json.dumps(wanted).encode(),
                on_news_change=lambda: None,
            )
        elif job.cause:
            st.error(plain(job.cause))
