"""Which column is the label, and which are features, when nobody has said."""

import re
from itertools import islice

import numpy as np

from replhalf_core.data.files.categories import holds_words, says_yes_or_no
from replhalf_core.data.files.labels import read_classes
from replhalf_core.data.files.numbers import contains
from replhalf_core.data.files.sheet import Column, Sheet, once_a_column
from replhalf_core.data.files.wording import fold, listed, natural_key
from replhalf_core.runtime.arrays import Bools, Floats, Ints
from replhalf_core.runtime.errors import InputError

_LABEL = "labels?|class|target|outcome|diagnosis|species|survived"
_HINT = rf"(.*[\W_])?({_LABEL}|result|response|category|group|type|kind|status|condition)([\W_].*)?"
_INDEX = (
    r"unnamed: \d+|index|idx|row|rowid|row[ ._]?names?|no\.?|nr\.?|#|(.*[ _.-])?(id|name)|code"
    r"|(participant|subject|patient|person|respondent|user|customer)[ _.-]?(id|code|no\.?|number)?"
)
_DATE = r"(.*[ _.-])?(date|datum|day|timestamp)([ _.-].*)?"
_YYYYMMDD = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{4}|\d{6})?"
_WRITTEN_DATE = r"^\d{1,4}[-/.](\d{1,2}|\pL{3})[-/.]\d{1,4}\b"
_FEW = 30
# More words may be the names of people, who each have several rows.
_FEW_WORDS = 12
_IDENTIFIER = "a row number, or names or codes of individuals. If it is not, add it (--features)"
COSTLY = "gaps or text that would cost too many rows, or a whole group"


def guess_label(sheet: Sheet) -> str:
    """A column of a few repeated values: one named like a label, else the last or the first."""
    columns = list(sheet.columns.values())
    if len(columns) < 2:
        raise InputError("The file has only one column. It needs a label and a feature.")
    usual = [columns[0], columns[-1]]
    if min((_doubt_as_label(c, columns) for c in usual if _count_classes(c) > 1), default=0) > 2:
        usual += [each for each in columns if _count_classes(each) == 2]  # Likelier than counts.
    for name, others in ((_LABEL, []), ("y", []), (_HINT, usual), (".*", [])):
        group = {c: _count_classes(c) for c in columns if _is_named(c, name) or c in others}
        # A label with one class should be reported as that, not replaced by another column.
        fit = [each for each in group if 2 - (name == _LABEL) <= group[each] <= _FEW]
        doubt = {each: _doubt_as_label(each, columns) for each in fit}
        rivals = [each for each in fit if doubt[each] <= 10] or fit
        ranked = sorted(rivals, key=lambda each: (_is_named(each, _HINT), -doubt[each]))
        if len(rivals) == 1 or columns[-1] in ranked[-1:]:
            return ranked[-1].name
        if names := listed([each.name for each in rivals]):
            raise InputError(f"The label could be any of {names}. Say which it is (--label).")
    advice = f"Pick the label column (--label) from {listed(sheet.names, 12)}."
    raise InputError(f"No column looks like a label, with a few values that repeat. {advice}")


def _doubt_as_label(column: Column, columns: list[Column]) -> float:
    """Words make a likelier label than numbers, and few different numbers than many."""
    classes = _count_classes(column)
    if not np.isnan(column.values).all() and not (column is columns[-1] and says_yes_or_no(column)):
        return classes
    # Where every column holds words, that says nothing.
    return classes / _FEW if all(np.isnan(each.values).all() for each in columns) else 0


def _is_named(column: Column, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, fold(column.name)))


@once_a_column
def _count_classes(column: Column) -> int:
    """Zero for a column whose values hardly repeat."""
    if any(len(cells.unique()) > 120 for cells in (column.cells[:500], column.cells)):
        return 0
    counts = read_classes(column).counts
    return len(counts) if len(counts) <= max(2, sum(counts) / 2) else 0


def guess_features(
    sheet: Sheet, label: str, rows: Bools | None = None, use_words: bool = True
) -> tuple[list[str], dict[str, str]]:
    """The features for these `rows`, and for each other column the reason that it is left out."""
    target = sheet.column(label)
    columns = [each for each in sheet.columns.values() if each is not target]
    words = {each for each in columns if holds_words(each)}
    reasons = {each: _why_not(each) for each in columns}
    if not use_words:
        reasons |= dict.fromkeys(words, "not numbers")
    # By name, so that the order of columns in the file changes nothing.
    fit = sorted((c for c in columns if not reasons[c]), key=lambda each: natural_key(each.name))
    reasons |= _too_costly(fit, words, target, ~target.missing if rows is None else rows)
    left_out = {each.name: reason for each, reason in reasons.items() if reason}
    return [each.name for each in columns if not reasons[each]], left_out


def _too_costly(
    columns: list[Column], words: set[Column], label: Column, rows: Bools
) -> dict[Column, str]:
    """The fullest columns are taken first, while together they cost at most a quarter of the rows.

    Nor may they cost a whole group, such as all those whose answer skips a follow-up question.
    """
    usable = {c: ~c.missing if c in words else np.isfinite(c.values) for c in columns}
    rows = rows & np.any(list(usable.values()), axis=0)
    gaps = {c: rows & ~usable[c] for c in columns if c not in words and not usable[c][rows].all()}
    few = (c for c in (label, *columns) if gaps and 1 < _count_classes(c) <= _FEW_WORDS)
    answers = [read_classes(each).codes.astype(np.int8) for each in islice(few, 200)]

    def groups(among: Bools) -> Ints:
        return np.array([np.bincount(a[among] + 1, minlength=_FEW)[1:] for a in answers])

    lost, costly, sizes = np.zeros_like(rows), [], groups(rows)
    for column in sorted(gaps, key=lambda each: gaps[each].sum()):
        more = lost | gaps[column]
        if more.sum() > rows.sum() / 4 or (groups(more) >= 0.9 * sizes)[sizes >= 5].any():
            costly.append(column)
        else:
            lost = more
    return dict.fromkeys(costly, COSTLY)


@once_a_column
def _why_not(column: Column) -> str | None:
    numbers, is_words = column.values[np.isfinite(column.values)], holds_words(column)
    if not is_words and not len(numbers):
        return "empty"
    if column.nameless:
        return "no name in the header"
    if _is_named(column, _INDEX) and set(np.unique(numbers)) != {0, 1}:
        return _IDENTIFIER
    if is_words:
        if contains(column.cells[:100], _WRITTEN_DATE):
            return "dates"
        if not (count := _count_classes(column)):
            return "text, and not a few repeated words"
        is_numbered = count > 5 and not contains(column.cells.filter(~column.missing), r"\D$")
        return _IDENTIFIER if count > _FEW_WORDS or is_numbered else None
    first = str(column.cells[int(np.isfinite(column.values).argmax())]).lower()
    # Spreadsheets count days from 1900.
    is_serial = _is_named(column, _DATE) and numbers.min() > 20_000 and numbers.max() < 70_000
    compact = (re.fullmatch(_YYYYMMDD, f"{n:.0f}") for n in numbers[:1000])
    if is_serial or (first.isdecimal() and all(compact)):
        return "dates"
    is_whole = "e" not in first and (numbers % 1 == 0).all()  # Nobody writes a key as 1e3.
    return _IDENTIFIER if is_whole and _identifies_rows(numbers) else None


def _identifies_rows(numbers: Floats) -> bool:
    """Such a column tells the classes apart whenever the file was put together class by class."""
    distinct, repeats = np.unique(numbers, return_counts=True)
    count, steps = len(distinct), np.diff(numbers)
    if count < 10:
        return False
    # Measurements this close together would repeat, but for a chance of e⁻¹⁰.
    span = distinct[-1] - distinct[0] + 1
    if count == len(numbers) and (span == count or count**2 > 20 * span):
        return True
    is_sorted = min(np.count_nonzero(steps < 0), np.count_nonzero(steps > 0)) <= count / 20
    # One row for each value, or the same number of rows, as for a patient's three visits.
    tally = np.bincount(repeats)
    return bool(is_sorted and tally.max() > 0.8 * count and (tally.argmax() == 1 or count > 20))
