"""Upload a file, see it, and pick the label, the classes and the features."""

from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from replhalf_core.data.files import limits
from replhalf_core.data.files.example import EXAMPLE_CREDIT, EXAMPLE_NAME, example_file
from replhalf_core.data.files.guesses import guess_features, guess_label
from replhalf_core.data.files.labels import class_key, read_classes
from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import Sheet
from replhalf_core.data.files.wording import fold, shortened
from replhalf_core.features.own_data.ui import session
from replhalf_core.features.own_data.ui.session import Source, Upload, remembered, workspace
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted
from replhalf_core.ui.class_boxes import class_boxes
from replhalf_core.ui.text import plain
from replhalf_core.ui.widgets import bound, bound_choice

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 40
_PREVIEW_STYLE = """
.rh-preview { overflow-x: auto; font-size: 0.875rem; white-space: nowrap; }
.rh-preview table { border-collapse: collapse; min-width: 100%; }
.rh-preview :is(th, td) { padding: 2px 8px; text-align: left; border: 1px solid #8884; }
"""
# A browser chokes on thousands of chosen tags, so a wide table lists what is left out instead.
_MOST_TAGS = 60
# No class is empty, so this cannot be mistaken for one.


def pick_from_file(left: DeltaGenerator, right: DeltaGenerator) -> Source | None:
    """None while there is no usable table. The reason is then on the page."""
    with left:
        upload = session.uploader("table", "A table, one example to a row", session.TABLE_TYPES)
        if upload is None:
            _offer_example()
            right.markdown(
                "It needs **a column of classes** and **columns of numbers**. Titles, units, "
                "decimal commas and gaps are fine.\n\n"
                f"The limits are {limits.MAX_BYTES >> 20} MB, {limits.MAX_ROWS:,} rows and "
                f"{limits.MAX_COLUMNS:,} columns. The file stays in the server's memory for this "
                "visit. It is never written to disk, put in a link or shown to anyone else."
            )
            return None
        try:
            sheet = session.sheet_of("table", upload)
            with right:
                _preview(sheet, upload)
            return _pick(sheet)
        except InputError as error:
            st.error(plain(str(error)))
            return None


def _offer_example() -> None:
    def use() -> None:
        workspace().uploads["table"] = Upload(EXAMPLE_NAME, example_file())

    with st.container(horizontal=True):
        st.button("Try the example", on_click=use, type="primary")
        st.download_button("Download it", example_file, EXAMPLE_NAME, "text/csv", on_click="ignore")
    st.caption(EXAMPLE_CREDIT)


def _preview(sheet: Sheet, upload: Upload) -> None:
    columns = list(sheet.columns.values())[:_PREVIEW_COLUMNS]
    rows = range(min(_PREVIEW_ROWS, len(sheet.row_numbers)))
    st.caption(
        f"{counted(len(sheet.row_numbers), 'row')} and {counted(len(sheet.columns), 'column')}. "
        "The first cells:"
    )
    # Not st.dataframe, whose own CSV download would carry the cells to a spreadsheet unguarded.
    lines = [_html_row("th", [column.name for column in columns])]
    lines += [_html_row("td", [column.cell(row) for column in columns]) for row in rows]
    st.html(
        f'<style>{_PREVIEW_STYLE}</style><div class="rh-preview" tabindex="0" role="region" '
        f'aria-label="The first rows"><table>{"".join(lines)}</table></div>'
    )
    with st.container(horizontal=True):
        session.decimal_box("table", upload)
        if len(sheet.tabs) > 1:
            binding = bound_choice(
                "own-tab", sheet.tabs, upload.tab, partial(setattr, upload, "tab")
            )
            st.selectbox("Sheet", placeholder="The largest", **binding)


def _html_row(tag: str, cells: list[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(shortened(cell))}</{tag}>' for cell in cells)}</tr>"


def _choose(**changes: Any) -> None:
    mine = workspace()
    mine.choices = replace(mine.choices, **changes)


def _pick(sheet: Sheet) -> Source:
    """Earlier choices are kept wherever they still fit, as after uploading a corrected file."""
    wanted = workspace().choices
    chosen = wanted.label if wanted.label and fold(wanted.label) in sheet.columns else None
    label = _label_box(sheet, chosen)
    classes = _pick_classes(sheet, label, wanted.classes)
    choices = Choices(chosen, classes, _feature_box(sheet, label, wanted.features))
    table = remembered("table", (sheet, choices), lambda: make_table(sheet, choices))
    return Source(table, sheet, label, against_rest=len(classes) == 1)


def _label_box(sheet: Sheet, chosen: str | None) -> str:
    label = None
    try:
        label = sheet.column(chosen or remembered("label", sheet, lambda: guess_label(sheet))).name
    finally:  # With no guess, the box is all the more needed.
        binding = bound_choice("own-label", sheet.names, label, lambda name: _choose(label=name))
        st.selectbox("Label column", **binding)
    return label


def _pick_classes(sheet: Sheet, label: str, wanted: tuple[str, ...] | None) -> tuple[str, ...]:
    classes = remembered("classes", (sheet, label), lambda: read_classes(sheet.column(label)))
    picked = classes.commonest_two()
    if len(picked) < 2:
        return picked
    if wanted and set(map(class_key, wanted)) <= set(map(class_key, classes.names)):
        picked = tuple(classes.names[classes.index(name)] for name in wanted)
    counts = dict(zip(classes.names, classes.counts, strict=True))

    def describe(name: str) -> str:
        return f"{shortened(name)} ({counts[name]:,})" if name else "all the rest"

    with st.container(horizontal=True):
        class_boxes("own", classes.names, picked, describe, lambda names: _choose(classes=names))
    return picked


def _feature_box(sheet: Sheet, label: str, wanted: tuple[str, ...] | None) -> tuple[str, ...]:
    guessed = remembered("features", (sheet, label), lambda: guess_features(sheet, label)[0])
    picked = guessed
    if wanted is not None and all(fold(name) in sheet.columns for name in wanted):
        picked = [name for name in (sheet.column(each).name for each in wanted) if name != label]
    if len(sheet.columns) <= _MOST_TAGS:
        numeric = [c.name for c in sheet.columns.values() if not np.isnan(c.values).all()]
        options = [name for name in dict.fromkeys(numeric + picked) if name != label]
        binding = bound(
            "own-features", picked, lambda names: _choose(features=tuple(names)), "default"
        )
        st.multiselect("Features", options, wrap=True, **binding)
        return tuple(picked)

    def without(names: list[str]) -> list[str]:
        excluded = set(names)
        return [name for name in guessed if name not in excluded]

    left_out = without(picked)
    binding = bound(
        "own-left-out", left_out, lambda out: _choose(features=tuple(without(out))), "default"
    )
    st.multiselect(f"Leave out any of the {len(guessed):,} features", guessed, **binding)
    return tuple(without(left_out))
