"""Upload a file, see it, and pick the label, the classes and the features."""

from collections.abc import Mapping
from html import escape

import streamlit as st

from replhalf_core.data.files import limits, workbook
from replhalf_core.data.files.categories import holds_words
from replhalf_core.data.files.guesses import guess_features, guess_label
from replhalf_core.data.files.labels import read_classes
from replhalf_core.data.files.reading import names_in
from replhalf_core.data.files.selection import Choices, make_table, signs_in
from replhalf_core.data.files.sheet import Options, Sheet, read_sheet
from replhalf_core.data.files.text import SEPARATORS
from replhalf_core.data.files.wording import fold, shortened
from replhalf_core.features.own_data.computing.uploads import EXAMPLE_CREDIT, Upload, example
from replhalf_core.features.own_data.ui.session import Source, choose, computed, kept, workspace
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted

WHAT_A_TABLE_NEEDS = (
    "It needs **a column of classes** and **columns of numbers or words**, as CSV, TSV, Excel, "
    "ARFF or LIBSVM. Titles, units, decimal commas and gaps are fine.\n\n"
    f"The limits are {limits.MAX_BYTES >> 20} MB, {limits.MAX_ROWS:,} rows and "
    f"{limits.MAX_COLUMNS:,} columns. The file stays in the server's memory for this visit. It is "
    "never written to disk, put in a link or shown to anyone else."
)
_READING = "Reading the file"
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 40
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


def offer_example() -> None:
    uploads, wine = workspace().uploads, example()
    with st.container(horizontal=True):
        st.button("Try the example", on_click=lambda: uploads.update(table=wine), type="primary")
        st.download_button("Download it", wine.content, wine.name, "text/csv", on_click="ignore")
    st.caption(EXAMPLE_CREDIT)


def read_upload(purpose: str, upload: Upload) -> Sheet:
    """Draw the boxes that say how to read this one file, and read it."""

    def box(label: str, texts: Mapping[str, str], advice: str) -> str | None:
        return choose(label, texts, "", upload.key, format_func=texts.get, help=advice) or None

    tab = encoding = separator = None
    with st.container(horizontal=True):
        if not upload.content.startswith(workbook.SIGNATURES):
            encoding = box("Text encoding", _ENCODINGS, "Change it if accents look wrong.")
            separator = box("Separator", _SEPARATORS, "What is between cells.")
        elif (tabs := computed(purpose, _READING, workbook.sheet_names, upload.content))[1:]:
            texts = {"": "The fullest"} | {name: name for name in tabs}
            tab = box("Sheet", texts, "One sheet is read.")
    with st.container(horizontal=True):
        advice = "For a column that does not show whether 1,234 is over a thousand or about one."
        decimal = box("Decimal mark", _MARKS, advice)
        missing, keeping = kept("", "missing", upload.key)
        missing = st.text_input(
            "Missing-value codes",
            missing,
            placeholder="Automatic",
            help="What stands for a missing value, such as `-9, 9999`. With `none`, every number "
            "is taken as it is. Empty cells, `NA` and `?` always count as missing.",
            **keeping,
        )
    options = Options(decimal, tab, encoding, separator, names_in(missing.strip() or None))
    return computed(purpose, _READING, read_sheet, upload.content, upload.name, options)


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
        '<div class="rh-preview" tabindex="0" role="region" '
        f'aria-label="The first rows"><table>{"".join(lines)}</table></div>'
    )


def _html_row(tag: str, cells: list[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(shortened(cell))}</{tag}>' for cell in cells)}</tr>"


def pick_table(sheet: Sheet, upload: Upload) -> Source:
    """What is picked here holds for a corrected file too, if that has the same columns."""
    label, is_guess = label_box("table", sheet)
    classes = _class_boxes(sheet, label)
    choices = Choices(None if is_guess else label, classes, feature_box(sheet, label, classes))
    return Source(computed("table", "Taking the rows", make_table, sheet, choices), sheet, upload)


def label_box(purpose: str, sheet: Sheet, usual: str | None = None) -> tuple[str, bool]:
    """The chosen column, else `usual`, else a guess, and whether it is the guess."""
    guess, question = None, None
    if usual is None or fold(usual) not in sheet.columns:
        try:
            usual = guess = computed(purpose, _READING, guess_label, sheet)
        except InputError as error:
            usual, question = None, error
    usual, scope = usual and sheet.column(usual).name, (purpose, frozenset(sheet.names))
    label = choose("Label column", sheet.names, usual, usual, scope, placeholder="Which column?")
    if not label:
        raise question or InputError("Pick the label column.")
    return label, label == guess


def _class_boxes(sheet: Sheet, label: str) -> tuple[str, ...]:
    classes = computed("table", _READING, read_classes, sheet.column(label))
    names, usual = classes.names, classes.commonest_two()
    if len(usual) < 2:
        return usual
    with st.container(horizontal=True):
        first = choose("Class", names, usual[0], label, names)
        others = {name: name for name in names if name != first} | {"": "all the rest"}
        scope, default = (label, names, first), usual[usual[1] != first]
        second = choose("Against", others, default, scope, format_func=others.get)
    return (first, second) if second else (first,)


def _guessed_features(
    sheet: Sheet, label: str, classes: tuple[str, ...] | None
) -> tuple[list[str], list[str]]:
    """The guess, and all the columns that could be features."""
    rows = signs_in(sheet, sheet.column(label), classes, [])[0] != 0 if classes else None
    guess, reasons = guess_features(sheet, label, rows, use_words=classes is not None)
    usable = (each.name for each in sheet.columns.values() if classes or not holds_words(each))
    return guess, [name for name in usable if name != label and reasons.get(name) != "empty"]


def feature_box(
    sheet: Sheet, label: str, classes: tuple[str, ...] | None = None
) -> tuple[str, ...] | None:
    """The chosen features, or None while the guess stands. A second lab's have no `classes`."""
    purpose = "table" if classes else "rows"
    guess, options = computed(purpose, _READING, _guessed_features, sheet, label, classes)
    is_wide = len(options) > _MOST_TAGS

    def in_box(names: list[str]) -> list[str]:
        """From features to tags, and back."""
        given = set(names)
        return [name for name in options if name not in given] if is_wide else names

    title = f"Columns left out, of {len(options):,}" if is_wide else "Features"
    tags, keeping = kept(in_box(guess), "features", purpose, frozenset(options), frozenset(guess))
    picked = in_box(st.multiselect(title, options, tags, wrap=True, **keeping))
    return None if set(picked) == set(guess) else tuple(picked)
