"""What a visitor has brought. It lives in their session alone, and outlasts a change of page."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from replhalf_core.data.catalogue import OWN
from replhalf_core.data.files.numbers import DecimalMark
from replhalf_core.data.files.selection import Choices
from replhalf_core.data.files.sheet import Sheet, read_sheet
from replhalf_core.data.table import Table
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui import state
from replhalf_core.ui.text import plain
from replhalf_core.ui.widgets import bound_choice

Value = TypeVar("Value")

TABLE_TYPES = ["csv", "tsv", "xlsx", "xls", "xlsm", "txt", "tab", "dat", "data"]
_MARKS = {"guess": "Work it out", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}


@dataclass(eq=False)
class Upload:
    name: str
    content: bytes = field(repr=False)
    decimal: DecimalMark | None = None
    tab: str | None = None


@dataclass(frozen=True)
class Source:
    """The table in use, with what a model file must know of where it came from."""

    table: Table
    sheet: Sheet
    label: str
    against_rest: bool


@dataclass
class Workspace:
    drawing: bool = False
    points: list[list[float]] = field(default_factory=list)
    #: By purpose: "table", "model" or "rows".
    uploads: dict[str, Upload] = field(default_factory=dict)
    choices: Choices = field(default_factory=Choices)
    action: str = "Replicate"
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


def sheet_of(purpose: str, upload: Upload) -> Sheet:
    def read() -> Sheet:
        with st.spinner("Reading the file"):
            return read_sheet(upload.content, upload.name, upload.decimal, upload.tab)

    return remembered(f"sheet of {purpose}", (upload, upload.decimal, upload.tab), read)


def uploader(purpose: str, label: str, types: list[str]) -> Upload | None:
    """A file box whose file is still there after a visit to another page."""
    mine = workspace()
    key = f"upload-{purpose}"

    def take() -> None:
        file = st.session_state[key]
        if file is None:
            remove(purpose)
        else:
            mine.uploads[purpose] = Upload(file.name, file.getvalue())

    in_box = st.file_uploader(label, types, key=key, on_change=take)
    upload = mine.uploads.get(purpose)
    if upload is not None and in_box is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"In use: **{plain(upload.name)}**")
            st.button("Remove", key=f"remove-{purpose}", on_click=remove, args=(purpose,))
    return upload


def remove(purpose: str) -> None:
    mine = workspace()
    mine.uploads.pop(purpose, None)
    for result in (f"sheet of {purpose}", "replication", "predictions"):
        mine.results.pop(result, None)
    if purpose == "table":
        mine.results.clear()
        state.visit().table = None
        if state.visit().settings.data == OWN:
            state.change(data=Settings.data)


def decimal_box(purpose: str, upload: Upload) -> None:
    def choose(mark: Any) -> None:
        upload.decimal = None if mark == "guess" else mark

    st.selectbox(
        "Decimal mark",
        format_func=_MARKS.__getitem__,
        help="For a column that does not show whether 1,234 is over a thousand or about one.",
        **bound_choice(f"decimal-{purpose}", list(_MARKS), upload.decimal or "guess", choose),
    )
