"""What a visitor has brought. It lives in their session alone, and outlasts a change of page."""

import ctypes
import inspect
import re
import threading
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

import pyarrow as pa
import streamlit as st

from replhalf_core.data.files.sheet import Sheet
from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing.uploads import Upload
from replhalf_core.runtime.jobs import Work
from replhalf_core.runtime.workers import Tick, on_pool
from replhalf_core.ui.text import plain
from replhalf_core.ui.visit import Visit, visit
from replhalf_core.ui.waiting import wait_for

Value = TypeVar("Value")

# A file's cells take several times its size, and can be read again for a visitor who comes back.
_IDLE_SECONDS = 180.0


@dataclass(frozen=True)
class Source:
    """The table in use, and where it came from."""

    table: Table
    sheet: Sheet
    upload: Upload


@dataclass
class Workspace:
    points: list[list[float]] = field(default_factory=list)
    #: By purpose: "table", "model" or "rows".
    uploads: dict[str, Upload] = field(default_factory=dict)
    picks: dict[str, Any] = field(default_factory=dict)
    idle: threading.Timer | None = None


def workspace() -> Workspace:
    mine: Workspace = st.session_state.setdefault("own-data", Workspace())
    return mine


def let_go_when_idle() -> None:
    mine = workspace()
    if mine.idle:
        mine.idle.cancel()
    mine.idle = threading.Timer(_IDLE_SECONDS, _let_go, [weakref.ref(visit())])
    mine.idle.daemon = True
    mine.idle.start()


def _let_go(reference: weakref.ref[Visit]) -> None:
    if idle := reference():
        idle.forget(slot="table")
        idle.forget(slot="rows")
    pa.default_memory_pool().release_unused()
    with suppress(AttributeError, TypeError):  # Only glibc sits on freed memory until it is asked.
        ctypes.CDLL(None).malloc_trim(0)


def computed(slot: str, label: str, function: Callable[..., Value], *arguments: Any) -> Value:
    """`function(*arguments)`, with a progress bar. It is kept until its `slot` is forgotten."""
    result: Value = wait_for(_as_work(function), *arguments, label=label, slot=slot)
    return result


@cache
def _as_work(function: Callable[..., Any]) -> Work[Any]:
    def work(*arguments: Any, tick: Tick) -> Iterator[Any]:
        if "tick" in inspect.signature(function).parameters:
            yield function(*arguments, tick=tick)
        else:
            yield on_pool(lambda: function(*arguments), tick)

    return work


def kept(default: Value, *scope: Hashable) -> tuple[Value, dict[str, Any]]:
    """The value that a widget should open with, and its other arguments.

    The value outlasts a change of page, but not of `scope`. Streamlit's own `persist_state` can
    leave a box showing one value while the page uses another.
    """
    key, picks = f"own-{hash(scope):x}", workspace().picks

    def keep() -> None:
        picks[key] = st.session_state[key]

    return picks.setdefault(key, default), {"key": key, "on_change": keep}


def choose(
    label: str, options: Iterable[str], default: str | None, *scope: Hashable, **more: Any
) -> str:
    """A select box, or another `widget`, whose value is `kept`. It gives "" for no choice."""
    options = list(options)
    value, keeping = kept(default, label, *scope)
    place = None if value is None else options.index(value)
    return more.pop("widget", st.selectbox)(label, options, place, **keeping, **more) or ""


def on_page(message: str) -> str:
    """The reader's messages name the command's flags, where a page has boxes."""
    return plain(re.sub(r" \(--[a-z]+\)", "", message))


def drop_table() -> None:
    """For a callback, which comes before a click on another page can end the run."""
    visit().use_table(None)


def uploader(purpose: str, label: str) -> Upload | None:
    """A file box whose file is still there after a visit to another page.

    Any ending is let through: the content decides the format, and LIBSVM files often have none.
    """
    uploads, key = workspace().uploads, f"upload-{purpose}"

    def remove() -> None:
        uploads.pop(purpose, None)
        if purpose == "table":
            drop_table()

    in_box = st.file_uploader(label, key=key, on_change=remove)
    if in_box is not None:
        uploads[purpose] = Upload(in_box.name, in_box.getvalue(), in_box.file_id)
    elif purpose in uploads:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"In use: **{plain(uploads[purpose].name)}**")
            st.button("Remove", key=f"remove-{purpose}", on_click=remove)
    else:
        visit().forget(slot=purpose)
    return uploads.get(purpose)
