"""Which column is the label, and which are features, when nobody has said."""

import re

import numpy as np

from replhalf_core.data.files.cells import contains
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
    edges = (columns[0], columns[-1])
    for group, fewest in (
        # A label with one class should be reported as that, not replaced by another column.
        ([each for each in columns if _is_named(each, _LABEL)], 1),
        ([each for each in columns if _is_named(each, "y")], 2),
        ([each for each in columns if _is_named(each, _HINT) or each in edges], 2),
        (columns, 2),
        ([each for each in edges if np.isnan(each.values).all()], 1),
    ):
        counts = {each: count for each in group if fewest <= (count := _count_classes(each)) <= 30}
        # Words make a likelier label than numbers, and few different numbers than many.
        doubts = {each: 0 if np.isnan(each.values).all() else counts[each] for each in counts}
        rivals = [each for each in doubts if doubts[each] <= 10] or list(doubts)
        ranked = sorted(rivals, key=lambda each: (_is_named(each, _HINT), -doubts[each]))
        if len(ranked) > 1 and ranked[-1] is not columns[-1]:
            names = listed([each.name for each in rivals])
            raise InputError(f"The label could be any of {names}. Say which it is (--label).")
        if ranked:
            return ranked[-1].name
    raise InputError(
        "No column looks like a label, with a few values that repeat. Pick the label column "
        f"(--label) from {listed(sheet.names, 12)}."
    )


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
    whole = (numbers == np.round(numbers)).all()
    counts_rows = len(numbers) >= 10 and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    if whole and ((counts_rows and column.cell(0).isdecimal()) or _is_named(column, _INDEX)):
        return "a row number or an identifier"
    # Spreadsheets count days from 1900.
    is_serial = _is_named(column, _DATE) and numbers.min() > 20_000 and numbers.max() < 70_000
    is_compact = whole and all(re.fullmatch(_YYYYMMDD, f"{each:.0f}") for each in numbers[:1000])
    return "dates" if is_serial or is_compact else None


def looks_like_identifier(column: Column) -> bool:
    """Whole numbers that hardly repeat, and are long or sorted. They could still be measured."""
    numbers = column.values[np.isfinite(column.values)][:1000]
    if contains(column.cells[:1000], r"\d\D") or len(np.unique(numbers)) <= max(
        5, len(numbers) * 0.8
    ):
        return False
    return bool(numbers.min() >= 10_000 or (np.diff(numbers) >= 0).all())
