"""Upload a file, see it, and pick the label, the classes and the features."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from replhalf_core.data.files import limits
from replhalf_core.data.files.categories import holds_words
from replhalf_core.data.files.guesses import guess_features, guess_label
from replhalf_core.data.files.labels import read_classes
from replhalf_core.data.files.reading import names_in
from replhalf_core.data.files.selection import Choices, rows_of_classes
from replhalf_core.data.files.sheet import Options, Sheet
from replhalf_core.data.files.text import SEPARATORS
from replhalf_core.data.files.wording import class_key, fold, listed, quoted, shortened
from replhalf_core.features.own_data.computing import uploads
from replhalf_core.features.own_data.computing.uploads import (
    EXAMPLE_CREDIT,
    EXAMPLE_NAME,
    Upload,
    example_file,
)
from replhalf_core.features.own_data.ui import session
from replhalf_core.features.own_data.ui.session import Picks, Source, remembered, workspace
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
_SEPARATORS = {"": "Automatic"} | {name: name.capitalize() for name in SEPARATORS}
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
                "It needs **a column of classes** and **columns of numbers or words**, as CSV, "
                "TSV, Excel, ARFF or LIBSVM. Titles, units, decimal commas and gaps are fine.\n\n"
                f"The limits are {limits.MAX_BYTES >> 20} MB, {limits.MAX_ROWS:,} rows and "
                f"{limits.MAX_COLUMNS:,} columns. The file stays in the server's memory for this "
                "visit. It is never written to disk, put in a link or shown to anyone else."
            )
        else:
            try:
                with right:
                    sheet = read_upload("table", upload)
                if sheet and (source := _pick(sheet)):
                    return source
                session.forget_table()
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


def read_upload(purpose: str, upload: Upload) -> Sheet | None:
    """Draw the boxes that say how to read a file, and its first cells. None while it is read."""
    picks = workspace().picks[purpose]
    if picks.file_name != upload.name:
        picks.file_name, picks.options = upload.name, {}
    given = picks.options.get
    tab = picks.tab if upload.is_workbook else None
    missing = names_in(given("missing"))
    options = Options(given("decimal"), tab, given("encoding"), given("separator"), missing)
    job = session.start(uploads.read_upload, upload, options, slot=purpose)
    if job.result or job.error:
        picks.tabs = job.result.tabs if job.result else []
    with st.container(horizontal=True):
        if upload.is_workbook:
            _sheet_box(purpose)
        else:
            advice = "Change it if letters with accents look wrong."
            _option_box(purpose, "encoding", "Text encoding", _ENCODINGS, advice)
            _option_box(purpose, "separator", "Separator", _SEPARATORS, "What is between cells.")
    with st.container(horizontal=True):
        advice = "For a column that does not show whether 1,234 is over a thousand or about one."
        _option_box(purpose, "decimal", "Decimal mark", _MARKS, advice)
        st.text_input(
            "Missing-value codes",
            placeholder="Automatic",
            help="What stands for a missing value, such as `-9, 9999`. With `none`, every number "
            "is taken as it is. Empty cells, `NA` and `?` always count as missing.",
            **bound(f"{purpose}-missing", given("missing", ""), partial(_set, picks, "missing")),
        )
    read = session.result_of(job, "Reading the file")
    if read is None or read.sheet is None:
        return None
    _preview(read.sheet)
    return read.sheet


def _set(picks: Picks, name: str, value: str) -> None:
    picks.options.pop(name, None)
    if value.strip():
        picks.options[name] = value


def _option_box(purpose: str, name: str, label: str, texts: Mapping[str, str], advice: str) -> None:
    picks = workspace().picks[purpose]
    binding = bound_choice(
        f"{purpose}-{name}",
        list(texts),
        picks.options.get(name, ""),
        partial(_set, picks, name),
        format_func=texts.__getitem__,
    )
    st.selectbox(label, help=advice, **binding)


def _sheet_box(purpose: str) -> None:
    """A chosen sheet that is gone is refused by the reader, so no other takes its place unasked."""
    picks = workspace().picks[purpose]
    tab = next((name for name in picks.tabs if fold(name) == fold(picks.tab or "")), None)
    is_lost = picks.tab is not None and tab is None
    if len(picks.tabs) > 1 or (picks.tabs and is_lost):
        binding = bound_choice(f"{purpose}-sheet", picks.tabs, tab, partial(setattr, picks, "tab"))
        st.selectbox("Sheet", placeholder="Which sheet?" if is_lost else "The fullest", **binding)


def _preview(sheet: Sheet) -> None:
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


def _pick(sheet: Sheet) -> Source | None:
    label = label_box("table", sheet)
    classes = _pick_classes(sheet, label)
    is_chosen = fold(_picks_for("table", sheet).label or "") == fold(label)
    features = feature_box("table", sheet, label, classes)
    choices = Choices(label if is_chosen else None, classes, features)
    table = session.result_of(
        session.start(uploads.chosen_table, sheet, choices), "Taking the rows"
    )
    if table is None:
        return None
    notes = tuple(map(session.without_flags, table.notes))
    return remembered(
        "table", (sheet, choices), lambda: Source(replace(table, notes=notes), sheet, label)
    )


def _are_alike(first: frozenset[str], second: frozenset[str]) -> bool:
    """Whether two tables have mostly the same columns."""
    # Without a header, only the number of columns tells two tables apart.
    shared = {name for name in first & second if not name.startswith("column ")}
    return first == second or 2 * len(shared) >= max(len(first), len(second))


def _picks_for(purpose: str, sheet: Sheet) -> Picks:
    """A label and features carry over to a table with mostly the same columns, and to no other."""
    picks, columns = workspace().picks[purpose], frozenset(sheet.columns)
    if columns == picks.columns:
        return picks
    if _are_alike(columns, picks.columns):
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
    picks, columns, label = workspace().picks[purpose], frozenset(sheet.columns), None
    used = picks.used[0] if _are_alike(columns, picks.used[1]) else None
    chosen = _picks_for(purpose, sheet).label
    wanted = chosen or (None if fold(usual or "") in columns else used)
    try:
        # A guess in its place could be another column altogether, with other classes.
        if wanted and fold(wanted) not in columns:
            raise InputError(
                f"This table has no column {quoted(wanted)}, which was the label. Pick the label."
            )
        known = [name for name in (chosen, usual) if name and fold(name) in columns]
        guess = partial(remembered, f"{purpose} label", sheet, lambda: guess_label(sheet))
        label = sheet.column(known[0] if known else guess()).name
        picks.used = label, columns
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
    is_same_column = fold(label) == old_label or old_label not in sheet.columns  # Or renamed.
    if keys == old_keys or (is_same_column and keys & old_keys):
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


def feature_box(
    purpose: str, sheet: Sheet, label: str, classes: tuple[str, ...] | None = None
) -> tuple[str, ...] | None:
    """The chosen features, or None while the guess stands. Without `classes`, numbers only."""
    wanted = _picks_for(purpose, sheet).features

    def guess() -> tuple[list[str], dict[str, str]]:
        rows = rows_of_classes(sheet, label, classes) if classes else None
        return guess_features(sheet, label, rows, use_words=classes is not None)

    picked, reasons = remembered(f"{purpose} features", (sheet, label, classes), guess)
    if wanted is not None:
        if lost := [name for name in wanted if fold(name) not in sheet.columns]:
            _say_lost(f"column {listed(lost)}")
        found = [sheet.column(name).name for name in wanted if name not in lost]
        picked = [name for name in found if name != label]
    offered = [
        each.name
        for each in sheet.columns.values()
        if reasons.get(each.name) != "empty" and (classes or not holds_words(each))
    ]
    options = [name for name in dict.fromkeys(offered + picked) if name != label]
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
