"""For an ordinary Streamlit page, which draws its inputs and then waits for a job of its own."""

import time
from collections.abc import Hashable
from concurrent.futures import wait
from typing import Any, TypeVar

import streamlit as st

from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.jobs import Work
from replhalf_core.ui.results import waiting_words
from replhalf_core.ui.text import plain
from replhalf_core.ui.visit import visit

Result = TypeVar("Result")

# A click takes effect when the script next draws, which is this often.
_STEP_SECONDS = 0.1
# Quick work shows no bar.
_QUIET_SECONDS = 0.4
# The job outlives the run that a click cuts short, so the next run finds it going.
_KEPT_SECONDS = 3.0


def wait_for(work: Work[Result], *arguments: Any, label: str, slot: Hashable = None) -> Result:
    """The last result of `work(*arguments, tick=...)`, with a progress bar until then.

    The result is kept until the arguments change. A failure is raised as an `InputError`.
    """
    job, place = visit().job(work, *arguments, slot=slot), st.empty()
    started = time.monotonic()
    while not job.is_finished:
        job.keep("page", _KEPT_SECONDS)
        news = job.news
        wait([news], 0 if job.is_finished else _STEP_SECONDS)
        if time.monotonic() - started > _QUIET_SECONDS:
            place.progress(job.progress or 0.0, plain(waiting_words(job) or label))
    place.empty()
    if job.cause:
        raise InputError(job.cause)
    result: Result = job.result  # type: ignore[assignment]
    return result
