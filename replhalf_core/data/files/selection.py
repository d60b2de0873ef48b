"""From a sheet and a person's choices to a table of two classes, with an account of the losses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from replhalf_core.data.files.guesses import guess_features, guess_label, looks_like_identifier
from replhalf_core.data.files.labels import read_classes
from replhalf_core.data.files.sheet import Column, Sheet
from replhalf_core.data.files.wording import listed, natural_key, quoted
from replhalf_core.data.table import Table
from replhalf_core.runtime.arrays import Bools, Floats, Ints
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted

# Beyond this a variance overflows. Such values are placeholders, not measurements.
LARGEST_VALUE = 1e100
MIN_ROWS = 4


@dataclass(frozen=True)
class Choices:
    """None means "guess". One class means that class against the rest."""

    label: str | None = None
    classes: tuple[str, ...] | None = None
    features: tuple[str, ...] | None = None
    drop: tuple[str, ...] | None = None


def make_table(sheet: Sheet, choices: Choices, keep_columns: bool = False) -> Table:
    """`keep_columns` keeps the features exactly as chosen, as a saved model needs them."""
    label, notes = sheet.column(choices.label or guess_label(sheet)), list(sheet.notes)
    signs, class_names = _signs(sheet, label, choices.classes, notes)
    columns = _feature_columns(sheet, label, choices, notes)
    if not keep_columns:  # So that the order of columns in the file changes nothing.
        columns.sort(key=lambda column: natural_key(column.name))
    features = feature_matrix(columns)
    gaps = np.isnan(features) & (signs != 0)[:, np.newaxis]
    if gaps.any():
        notes.append(_lost_rows(sheet, columns, gaps))
    keep = (signs != 0) & ~gaps.any(axis=1)
    features, signs = features[keep], signs[keep]
    counts = {class_names[0]: (signs < 0).sum(), class_names[1]: (signs > 0).sum()}
    if len(signs) < MIN_ROWS or not all(counts.values()):
        left = " and ".join(f"{count:,} of {quoted(name)}" for name, count in counts.items())
        need = f"Too few rows are usable: {left}. Give at least {MIN_ROWS}, of both classes."
        raise InputError(" ".join([need, *notes]))

    varies = (features != features[0]).any(axis=0) | keep_columns
    names = tuple(columns[index].name for index in np.flatnonzero(varies))
    if constant := [columns[index].name for index in np.flatnonzero(~varies)]:
        notes.append(f"Left out {listed(constant)}: the same value in every row.")
    if not names:
        raise InputError(f"Every feature is constant ({listed(constant)}). Add one that varies.")
    guessed = "" if choices.label else " (guessed)"
    notes.insert(0, f"Label{guessed}: {quoted(label.name)}. Features: {listed(names, 20)}.")
    features = np.ascontiguousarray(features[:, varies])
    return Table(features, signs, names, class_names, sheet.name, (*notes,), label_name=label.name)


def feature_matrix(columns: Sequence[Column]) -> Floats:
    """The columns' numbers, with NaN for whatever cannot be used."""
    if doubts := [column.doubt for column in columns if column.doubt]:
        raise InputError(doubts[0])
    features = np.array([column.values for column in columns]).T
    features[np.abs(features) > LARGEST_VALUE] = np.nan
    return features


def _signs(
    sheet: Sheet, label: Column, wanted: tuple[str, ...] | None, notes: list[str]
) -> tuple[Ints, tuple[str, str]]:
    """−1 or +1 for each row of the two classes, and 0 for the others."""
    classes, where = read_classes(label), f"column {quoted(label.name)}"
    if len(classes.names) < 2:
        found = f"only one class, {listed(classes.names)}" if classes.names else "no labels"
        raise InputError(f"The label {where} has {found}. Pick a column with two classes.")
    picked = [classes.index(name) for name in wanted or classes.commonest_two()]
    if len(picked) > 2 or len(set(picked)) < len(picked):
        advice = "Give two different ones, or one to set it against the rest."
        raise InputError(f"The classes are {listed(wanted or ())}. {advice}")
    positive, name = classes.codes == picked[-1], classes.names[picked[-1]]
    negative = classes.codes == picked[0] if picked[1:] else (classes.codes >= 0) & ~positive
    names = (classes.names[picked[0]] if picked[1:] else f"not {name}", name)
    if len(rows := sheet.row_numbers[classes.codes < 0]):
        dropped = counted(len(rows), "row")
        notes.append(f"Dropped {dropped} with no label (first: row {rows[0]:,}, {where}).")
    if others := int(((classes.codes >= 0) & ~positive & ~negative).sum()):
        rest = listed([each for each in classes.names if each not in names])
        notes.append(f"Dropped {counted(others, 'row')} of other classes ({rest}).")
    return positive.astype(np.int8) - negative.astype(np.int8), names


def _feature_columns(
    sheet: Sheet, label: Column, choices: Choices, notes: list[str]
) -> list[Column]:
    guessed, reasons = guess_features(sheet, label.name)
    named = [sheet.column(c) for c in (guessed if choices.features is None else choices.features)]
    dropped = [sheet.column(name) for name in choices.drop or ()]
    if label in named + dropped:
        raise InputError(f"Column {quoted(label.name)} is the label, so it is not a feature.")
    used = {each.name: each for each in named if each not in dropped}
    reasons |= dict.fromkeys(guessed, "not chosen")
    for reason in dict.fromkeys(reasons[name] for name in reasons if name not in used):
        names = [name for name in reasons if reasons[name] == reason and name not in used]
        notes.append(f"Left out {listed(names)}: {reason}.")
    if not used:
        problem = "No feature is chosen" if guessed else "There is no numeric column to learn from"
        raise InputError(" ".join([f"{problem}. At least one is needed.", *notes]))
    if choices.features is None and (ids := [c for c in used if looks_like_identifier(used[c])]):
        notes.append(f"{listed(ids)} may hold identifiers or dates. If so, leave it out (--drop).")
    return list(used.values())


def _lost_rows(sheet: Sheet, columns: list[Column], gaps: Bools) -> str:
    note = f"Dropped {counted(gaps.any(axis=1).sum(), 'row')} with a missing or unusable number."
    costs = gaps.sum(axis=0)
    for index in np.argsort(-costs, kind="stable")[: min(3, np.count_nonzero(costs))]:
        column, row = columns[index], int(gaps[:, index].argmax())
        note += f" Column {quoted(column.name)} costs {counted(costs[index], 'row')}, such as row"
        note += f" {sheet.row_numbers[row]:,} ({quoted(str(column.cells[row]) or 'empty')})."
    return f"{note} Leave a column out (--drop) to keep its rows."
