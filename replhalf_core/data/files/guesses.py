"""Which column is the label, and which are features, when nobody has said."""

import re

import numpy as np

from replhalf_core.data.files.labels import read_classes
from replhalf_core.data.files.sheet import Column, Sheet
from replhalf_core.data.files.wording import fold, listed
from replhalf_core.runtime.errors import InputError

_LABEL = "labels?|class|target|outcome|diagnosis|species|survived"
_HINT = rf"(.*[\W_])?({_LABEL}|result|response|category|group|type|kind|status|condition)([\W_].*)?"
_INDEX = r"unnamed: \d+|index|idx|row|rowid|row[ ._]?names?|no\.?|nr\.?|#|(.*[ _.-])?id"
_DATE = r"(.*[ _.-])?(date|datum|day|timestamp)([ _.-].*)?"
_YYYYMMDD = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{4}|\d{6})?"


def guess_label(sheet: Sheet) -> str:
    """A column of a few repeated values: one named like a label, else the last or the first."""
    columns = list(sheet.columns.values())
    if len(columns) < 2:
        raise InputError("The file has only one column. It needs a label and a column of numbers.")
    for name, others in ((_LABEL, ()), ("y", ()), (_HINT, (columns[0], columns[-1])), (".*", ())):
        group = {c: _count_classes(c) for c in columns if _is_named(c, name) or c in others}
        # A label with one class should be reported as that, not replaced by another column.
        fit = [each for each in group if 2 - (name == _LABEL) <= group[each] <= 30]
        # Words make a likelier label than numbers, and few different numbers than many.
        doubt = {each: 0 if np.isnan(each.values).all() else group[each] for each in fit}
        rivals = [each for each in fit if doubt[each] <= 10] or fit
        ranked = sorted(rivals, key=lambda each: (_is_named(each, _HINT), -doubt[each]))
        if len(rivals) == 1 or columns[-1] in ranked[-1:]:
            return ranked[-1].name
        if names := listed([each.name for each in rivals]):
            raise InputError(f"The label could be any of {names}. Say which it is (--label).")
    advice = f"Pick the label column (--label) from {listed(sheet.names, 12)}."
    raise InputError(f"No column looks like a label, with a few values that repeat. {advice}")


def _is_named(column: Column, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, fold(column.name)))


def _count_classes(column: Column) -> int:
    """Zero for a column whose values hardly repeat."""
    if any(len(cells.unique()) > 120 for cells in (column.cells[:500], column.cells)):
        return 0
    counts = read_classes(column).counts
    return len(counts) if len(counts) <= max(2, sum(counts) / 2) else 0


def guess_features(sheet: Sheet, label: str) -> tuple[list[str], dict[str, str]]:
    """The features, and for each other column the reason that it is left out."""
    target = sheet.column(label)
    reasons = {each: _why_not(each) for each in sheet.columns.values() if each is not target}
    usable = {each: np.isfinite(each.values) for each in reasons if not reasons[each]}
    rows = ~target.missing & np.any(list(usable.values()), axis=0)
    for column in usable:
        if np.count_nonzero(rows & ~usable[column]) > rows.sum() / 4:
            reasons[column] = "gaps or text that would cost over a quarter of the rows"
    left_out = {each.name: reason for each, reason in reasons.items() if reason}
    return [each.name for each in reasons if not reasons[each]], left_out


def _why_not(column: Column) -> str | None:
    numbers = column.values[np.isfinite(column.values)]
    if len(numbers) <= np.count_nonzero(~column.missing) / 2:
        return "empty" if column.missing.all() else "not numbers"
    if column.nameless:
        return "no name in the header"
    is_whole, is_bare = (numbers == np.round(numbers)).all(), str(column.cells[0]).isdecimal()
    counts_rows = len(numbers) >= 10 and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    if is_whole and ((counts_rows and is_bare) or _is_named(column, _INDEX)):
        return "a row number or an identifier"
    # Spreadsheets count days from 1900.
    is_serial = _is_named(column, _DATE) and numbers.min() > 20_000 and numbers.max() < 70_000
    is_compact = is_bare and all(re.fullmatch(_YYYYMMDD, f"{n:.0f}") for n in numbers[:1000])
    return "dates" if is_serial or is_compact else None


def looks_like_identifier(column: Column) -> bool:
    """Whole numbers that hardly repeat, and are long or sorted. They could still be measured."""
    numbers = column.values[np.isfinite(column.values)][:1000]
    is_key = (numbers % 1 == 0).all() and len(np.unique(numbers)) > max(5, 0.8 * len(numbers))
    return bool(is_key and (numbers.min() >= 10_000 or (np.diff(numbers) >= 0).all()))
