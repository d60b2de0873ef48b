"""What a visitor has brought. It lives in their session alone, and outlasts a change of page."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from replhalf_core.data.files.sheet import Sheet
from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing import uploads
from replhalf_core.features.own_data.computing.uploads import Upload
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.jobs import Job, Work
from replhalf_core.ui import jobs, state
from replhalf_core.ui.text import plain

Value = TypeVar("Value")

#: Any ending is let through: the content decides the format, and LIBSVM files often have none.
TABLE_TYPES = None
# A small file is done by then, which spares the page a blink and a second run.
_MOMENT_SECONDS = 0.03


@dataclass
class Picks:
    """What was chosen in the boxes. It outlasts the file, so that a corrected one gets the same."""

    tab: str | None = None
    #: The sheets of the latest workbook, whose box stays while another sheet is read.
    tabs: list[str] = field(default_factory=list)
    #: By their names in `Options`: the decimal mark, encoding, separator and missing values.
    options: dict[str, str] = field(default_factory=dict)
    #: The file that `options` were chosen for.
    file_name: str = ""
    label: str | None = None
    features: tuple[str, ...] | None = None
    #: The columns that `label` and `features` were chosen among.
    columns: frozenset[str] = frozenset()
    #: The label that was last used, whether chosen or guessed, and the columns beside it.
    used: tuple[str, frozenset[str]] = ("", frozenset())
    classes: tuple[str, ...] = ()
    #: The label column that `classes` were chosen in, and all of its classes.
    classes_of: tuple[str, frozenset[str]] = ("", frozenset())


@dataclass(frozen=True)
class Source:
    """The table in use, with what a model file must know of where it came from."""

    table: Table
    sheet: Sheet
    label: str


@dataclass
class Workspace:
    drawing: bool = False
    points: list[list[float]] = field(default_factory=list)
    #: By purpose: "table", "model" or "rows".
    uploads: dict[str, Upload] = field(default_factory=dict)
    picks: dict[str, Picks] = field(default_factory=lambda: defaultdict(Picks))
    results: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)


def workspace() -> Workspace:
    mine: Workspace = st.session_state.setdefault("own-data", Workspace())
    return mine


def remembered(purpose: str, key: Hashable, compute: Callable[[], Value]) -> Value:
    """The latest result for one purpose, or its refusal, computed again only for a new key."""
    results = workspace().results
    if purpose not in results or results[purpose][0] != key:
        results.pop(purpose, None)
        try:
            results[purpose] = (key, compute())
        except InputError as error:
            # A fresh one, because a traceback would keep the half-read file alive.
            results[purpose] = (key, InputError(str(error)))
    result: Value = results[purpose][1]
    if isinstance(result, InputError):
        raise InputError(str(result))
    return result


def start(work: Work[Value], *arguments: Any, slot: str | None = None) -> Job[Value]:
    job = jobs.watch(work, *arguments, private=True, slot=slot)
    deadline = time.monotonic() + _MOMENT_SECONDS
    while (news := job.news) and not job.is_finished and (left := deadline - time.monotonic()) > 0:
        wait([news], left)
    return job


def result_of(job: Job[Value], label: str) -> Value | None:
    """None while it works. A refusal is raised, so that the page can word it."""
    with st.container():  # Whatever the job's state, what follows keeps its place.
        if job.state == "failed" and isinstance(job.error, InputError):
            raise InputError(str(job.error))
        return jobs.outcome(job, label)


def without_flags(message: str) -> str:
    """The reader's messages name the command's flags, where a page has boxes."""
    return re.sub(r" \(--[a-z]+\)", "", message)


def uploader(purpose: str, label: str, types: list[str] | None) -> Upload | None:
    """A file box whose file is still there after a visit to another page."""
    mine = workspace()
    key = f"upload-{purpose}"

    def remove_if_emptied() -> None:
        if st.session_state[key] is None:
            remove(purpose)

    in_box = st.file_uploader(label, types, key=key, on_change=remove_if_emptied)
    upload = mine.uploads.get(purpose)
    if in_box is not None and (upload is None or upload.file_id != in_box.file_id):
        upload = mine.uploads[purpose] = Upload(in_box.name, in_box.getvalue(), in_box.file_id)
    if upload is not None and in_box is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"In use: **{plain(upload.name)}**")
            st.button("Remove", key=f"remove-{purpose}", on_click=remove, args=(purpose,))
    return upload


def remove(purpose: str) -> None:
    mine = workspace()
    mine.uploads.pop(purpose, None)
    mine.results.clear()  # Any of them may hold the file's cells, and so may a job.
    if purpose == "table":
        jobs.forget()
        forget_table()
    else:
        jobs.forget(uploads.replication, uploads.prediction)
        jobs.forget(uploads.read_model, uploads.read_upload, slot=purpose)


def forget_table() -> None:
    """No page may go on running on a table that this one no longer shows.

    Call it before the page says so: a click on another page can end the run at any element.
    """
    if state.visit().table is not None:
        state.drop_table()
