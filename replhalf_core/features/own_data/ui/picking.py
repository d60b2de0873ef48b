"""Upload a file, see it, and pick the label, the classes and the features."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from replhalf_core.data.files import limits, workbook
from replhalf_core.data.files.guesses import guess_features, guess_label
from replhalf_core.data.files.labels import read_classes
from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import Options, Sheet, read_sheet
from replhalf_core.data.files.wording import class_key, fold, listed, quoted, shortened
from replhalf_core.data.files.writing import EXAMPLE_CREDIT, EXAMPLE_NAME, example_file
from replhalf_core.data.table import Table
from replhalf_core.features.own_data.ui import session
from replhalf_core.features.own_data.ui.session import Picks, Source, Upload, remembered, workspace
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
_MARKS = {"": "Automatic", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
_ENCODINGS = {
    "": "Automatic",
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "cp1252": "Western (cp1252)",
    "mac-roman": "Western (Mac Roman)",
    "cp1250": "Central European (cp1250)",
    "iso-8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (cp1257)",
    "cp1251": "Cyrillic (cp1251)",
    "cp1253": "Greek (cp1253)",
    "cp1254": "Turkish (cp1254)",
    "cp1255": "Hebrew (cp1255)",
    "cp1256": "Arabic (cp1256)",
    "cp874": "Thai (cp874)",
    "cp932": "Japanese (cp932)",
    "cp949": "Korean (cp949)",
    "gb18030": "Simplified Chinese (gb18030)",
    "cp950": "Traditional Chinese (cp950)",
}


def pick_from_file(left: DeltaGenerator, right: DeltaGenerator) -> Source | None:
    """None while there is no usable table. The reason is then on the page."""
    with left:
        upload = session.uploader("table", "A table, one example to a row", session.TABLE_TYPES)
        if upload is None:
            session.forget_table()
            _offer_example()
            right.markdown(
                "It needs **a column of classes** and **columns of numbers**, as CSV, TSV, Excel, "
                "ARFF or LIBSVM. Titles, units, decimal commas and gaps are fine.\n\n"
                f"The limits are {limits.MAX_BYTES >> 20} MB, {limits.MAX_ROWS:,} rows and "
                f"{limits.MAX_COLUMNS:,} columns. The file stays in the server's memory for this "
                "visit. It is never written to disk, put in a link or shown to anyone else."
            )
        else:
            try:
                with right:
                    sheet = read_upload("table", upload)
                    preview(sheet)
                return _pick(sheet)
            except InputError as error:
                session.forget_table()
                st.error(plain(session.without_flags(str(error))))
    return None


def _offer_example() -> None:
    def use() -> None:
        workspace().uploads["table"] = Upload(EXAMPLE_NAME, example_file())

    with st.container(horizontal=True):
        st.button("Try the example", on_click=use, type="primary")
        st.download_button("Download it", example_file, EXAMPLE_NAME, "text/csv", on_click="ignore")
    st.caption(EXAMPLE_CREDIT)


def read_upload(purpose: str, upload: Upload) -> Sheet:
    """Draw the boxes that say how to read a file, and read it. They stay if it is refused."""
    picks, tab, encoding = workspace().picks[purpose], None, None
    if picks.file_name != upload.name:
        picks.file_name, picks.decimal, picks.encoding = upload.name, None, None
    with st.container(horizontal=True):
        if upload.content.startswith(workbook.SIGNATURES):
            tab = _sheet_box(purpose, upload)
        else:
            advice = "Change it if letters with accents look wrong."
            encoding = _option_box(purpose, "encoding", "Text encoding", _ENCODINGS, advice)
        advice = "For a column that does not show whether 1,234 is over a thousand or about one."
        decimal = _option_box(purpose, "decimal", "Decimal mark", _MARKS, advice)

    def read() -> Sheet:
        with st.spinner("Reading the file"):
            return read_sheet(upload.content, upload.name, Options(decimal, tab, encoding))

    return remembered(f"{purpose} as read", (upload, decimal, tab, encoding), read)


def _option_box(purpose: str, name: str, label: str, texts: Mapping[str, str], advice: str) -> Any:
    picks = workspace().picks[purpose]
    binding = bound_choice(
        f"{purpose}-{name}",
        list(texts),
        getattr(picks, name) or "",
        lambda value: setattr(picks, name, value or None),
        format_func=texts.__getitem__,
    )
    st.selectbox(label, help=advice, **binding)
    return getattr(picks, name)


def _sheet_box(purpose: str, upload: Upload) -> str | None:
    picks = workspace().picks[purpose]
    tabs = remembered(f"{purpose} sheets", upload, lambda: workbook.sheet_names(upload.content))
    tab = picks.tab if picks.tab in tabs else None
    if len(tabs) > 1:
        binding = bound_choice(f"{purpose}-sheet", tabs, tab, partial(setattr, picks, "tab"))
        st.selectbox("Sheet", placeholder="The largest", **binding)
    return tab


def preview(sheet: Sheet) -> None:
    columns = list(sheet.columns.values())[:_PREVIEW_COLUMNS]
    rows = range(min(_PREVIEW_ROWS, len(sheet.row_numbers)))
    st.caption(
        f"{counted(len(sheet.row_numbers), 'row')} and {counted(len(sheet.columns), 'column')}. "
        "The first cells:"
    )
    # Not st.dataframe, whose own CSV download would carry the cells to a spreadsheet unguarded.
    lines = [_html_row("th", [column.name for column in columns])]
    lines += [_html_row("td", [str(column.cells[row]) for column in columns]) for row in rows]
    st.html(
        f'<style>{_PREVIEW_STYLE}</style><div class="rh-preview" tabindex="0" role="region" '
        f'aria-label="The first rows"><table>{"".join(lines)}</table></div>'
    )


def _html_row(tag: str, cells: list[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(shortened(cell))}</{tag}>' for cell in cells)}</tr>"


def _pick(sheet: Sheet) -> Source:
    label = label_box("table", sheet)
    classes = _pick_classes(sheet, label)
    is_chosen = fold(_picks_for("table", sheet).label or "") == fold(label)
    choices = Choices(label if is_chosen else None, classes, feature_box("table", sheet, label))

    def make() -> Table:
        table = make_table(sheet, choices)
        return replace(table, notes=tuple(map(session.without_flags, table.notes)))

    table = remembered("table", (sheet, choices), make)
    return Source(table, sheet, label, against_rest=len(classes) == 1)


def _picks_for(purpose: str, sheet: Sheet) -> Picks:
    """A label and features carry over to a table with mostly the same columns, and to no other."""
    picks, columns = workspace().picks[purpose], frozenset(sheet.columns)
    # Without a header, only the number of columns tells two tables apart.
    shared = {name for name in columns & picks.columns if not name.startswith("column ")}
    if columns == picks.columns:
        return picks
    if 2 * len(shared) > len(columns | picks.columns):
        return replace(picks, features=picks.features or None)
    return Picks()


def _choose(purpose: str, sheet: Sheet, **changes: Any) -> None:
    picks, chosen = workspace().picks[purpose], replace(_picks_for(purpose, sheet), **changes)
    picks.label, picks.features = chosen.label, chosen.features
    picks.columns = frozenset(sheet.columns)


def _say_lost(what: str) -> None:
    st.warning(plain(f"This table has no {what}, which you had chosen. Check the box below."))


def label_box(purpose: str, sheet: Sheet, usual: str | None = None) -> str:
    """The chosen column, else `usual`, else a guess. An InputError asks for a choice."""
    chosen, label = _picks_for(purpose, sheet).label, None
    if chosen and fold(chosen) not in sheet.columns:
        _say_lost(f"column {quoted(chosen)}")
    known = [name for name in (chosen, usual) if name and fold(name) in sheet.columns]
    try:
        guess = partial(remembered, f"{purpose} label", sheet, lambda: guess_label(sheet))
        label = sheet.column(known[0] if known else guess()).name
    finally:  # With no guess, the box is all the more needed.
        binding = bound_choice(
            f"{purpose}-label", sheet.names, label, lambda name: _choose(purpose, sheet, label=name)
        )
        st.selectbox("Label column", placeholder="Which column holds the classes?", **binding)
    return label


def _pick_classes(sheet: Sheet, label: str) -> tuple[str, ...]:
    classes = remembered("classes", (sheet, label), lambda: read_classes(sheet.column(label)))
    picked, picks = classes.commonest_two(), workspace().picks["table"]
    if len(picked) < 2:
        return picked
    keys, (old_label, old_keys) = frozenset(map(class_key, classes.names)), picks.classes_of
    if keys == old_keys or (fold(label) == old_label and keys & old_keys):
        if lost := [name for name in picks.classes if class_key(name) not in keys]:
            _say_lost(f"class {listed(lost)}")
        else:
            picked = tuple(classes.names[classes.index(name)] for name in picks.classes)
    counts = dict(zip(classes.names, classes.counts, strict=True))

    def describe(name: str) -> str:
        return f"{shortened(name)} ({counts[name]:,})" if name else "all the rest"

    def choose(names: tuple[str, ...]) -> None:
        picks.classes, picks.classes_of = names, (fold(label), keys)

    with st.container(horizontal=True):
        class_boxes("own", classes.names, picked, describe, choose)
    return picked


def feature_box(purpose: str, sheet: Sheet, label: str) -> tuple[str, ...] | None:
    """The chosen features, or None while the guess stands."""
    wanted = _picks_for(purpose, sheet).features
    guess = partial(guess_features, sheet, label)
    picked, _ = remembered(f"{purpose} features", (sheet, label), guess)
    if wanted is not None:
        if lost := [name for name in wanted if fold(name) not in sheet.columns]:
            _say_lost(f"column {listed(lost)}")
        found = [sheet.column(name).name for name in wanted if name not in lost]
        picked = [name for name in found if name != label]
    numeric = [each.name for each in sheet.columns.values() if not np.isnan(each.values).all()]
    options = [name for name in dict.fromkeys(numeric + picked) if name != label]
    is_wide = len(options) > _MOST_TAGS

    def in_box(names: list[str]) -> list[str]:
        """From features to tags, and back."""
        given = set(names)
        return [name for name in options if name not in given] if is_wide else names

    def choose(tags: list[str]) -> None:
        _choose(purpose, sheet, features=tuple(in_box(tags)))

    title = f"Columns left out, of {len(options):,}" if is_wide else "Features"
    binding = bound(f"{purpose}-features", in_box(picked), choose, "default", texts=options)
    st.multiselect(title, options, wrap=True, **binding)
    return None if wanted is None else tuple(picked)
