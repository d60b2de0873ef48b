"""From a sheet and a person's choices to a table of two classes, with an account of the losses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from replhalf_core.data.files.guesses import guess_features, guess_label
from replhalf_core.data.files.labels import Classes, read_classes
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


def make_table(sheet: Sheet, choices: Choices, keep_columns: bool = False) -> Table:
    """`keep_columns` keeps the features exactly as chosen, as a saved model needs them."""
    notes = list(sheet.notes)
    label = sheet.column(choices.label or guess_label(sheet))
    if not choices.label:
        notes.append(f"Took column {quoted(label.name)} as the label.")
    signs, class_names = _signs(sheet, read_classes(label), choices.classes, notes)

    columns = _feature_columns(sheet, label, choices.features, notes)
    if not keep_columns:
        # So that the order of columns in the file changes nothing.
        columns.sort(key=lambda column: natural_key(column.name))
    features = feature_matrix(columns)
    keep = _complete_rows(sheet, columns, features, signs != 0, notes)
    features, signs = features[keep], signs[keep]
    for sign, name in zip((-1, 1), class_names, strict=True):
        if not (signs == sign).any():
            raise InputError(f"No usable row of class {quoted(name)} is left. {notes[-1]}")
    if len(signs) < MIN_ROWS:
        raise InputError(f"The table has {len(signs)} usable rows. Give at least {MIN_ROWS}.")

    varies = (features != features[0]).any(axis=0) | keep_columns
    constant = [column.name for column, kept in zip(columns, varies, strict=True) if not kept]
    if not varies.any():
        raise InputError(f"Every feature is constant ({listed(constant)}). Add one that varies.")
    if constant:
        notes.append(f"Left out {listed(constant)}: the same value in every row.")
    return Table(
        features=np.ascontiguousarray(features[:, varies] if constant else features),
        labels=signs,
        feature_names=tuple(c.name for c, kept in zip(columns, varies, strict=True) if kept),
        class_names=class_names,
        name=sheet.name,
        notes=tuple(notes),
    )


def feature_matrix(columns: Sequence[Column]) -> Floats:
    """The columns' numbers, with NaN for whatever cannot be used."""
    for column in columns:
        if column.doubt:
            raise InputError(column.doubt)
    features = np.array([column.values for column in columns]).T
    features[np.abs(features) > LARGEST_VALUE] = np.nan
    return features


def _signs(
    sheet: Sheet, classes: Classes, wanted: tuple[str, ...] | None, notes: list[str]
) -> tuple[Ints, tuple[str, str]]:
    """−1 or +1 for each row of the two classes, and 0 for the others."""
    where = f"column {quoted(classes.column)}"
    if len(classes.names) < 2:
        found = f"only one class, {listed(classes.names)}" if classes.names else "no labels"
        raise InputError(f"The label {where} has {found}. Pick a column with two classes.")
    picked = [classes.index(name) for name in wanted or classes.commonest_two()]
    if len(picked) > 2 or len(set(picked)) < len(picked):
        raise InputError(
            f"The classes are {listed(wanted or ())}. Give two different ones, or one to set it "
            "against the rest."
        )
    labelled = classes.codes >= 0
    positive = classes.codes == picked[-1]
    negative = classes.codes == picked[0] if picked[1:] else labelled & ~positive
    name = classes.names[picked[-1]]
    names = (classes.names[picked[0]] if picked[1:] else f"not {name}", name)
    if not labelled.all():
        first = sheet.row_numbers[np.argmin(labelled)]
        dropped = counted(int((~labelled).sum()), "row")
        notes.append(f"Dropped {dropped} with no label (first: row {first:,}, {where}).")
    if others := int((labelled & ~positive & ~negative).sum()):
        rest = [name for index, name in enumerate(classes.names) if index not in picked]
        notes.append(
            f"Kept {quoted(names[0])} and {quoted(names[1])}, and dropped "
            f"{counted(others, 'row')} of other classes ({listed(rest)})."
        )
    return positive.astype(np.int8) - negative.astype(np.int8), names


def _feature_columns(
    sheet: Sheet, label: Column, wanted: tuple[str, ...] | None, notes: list[str]
) -> list[Column]:
    guessed, left_out = guess_features(sheet, label.name)
    columns = [sheet.column(name) for name in (guessed if wanted is None else wanted)]
    if label in columns:
        raise InputError(f"Column {quoted(label.name)} is the label, so it cannot be a feature.")
    used = {column.name for column in columns}
    reasons = [
        f"Left out {listed(unused)}: {reason}."
        for reason, names in (left_out | {"not chosen": guessed}).items()
        if (unused := [name for name in names if name not in used])
    ]
    if not columns:
        problem = "No feature is chosen" if guessed else "There is no numeric column to learn from"
        raise InputError(" ".join([f"{problem}. At least one is needed.", *reasons]))
    notes.extend(reasons)
    return columns


def _complete_rows(
    sheet: Sheet, columns: list[Column], features: Floats, keep: Bools, notes: list[str]
) -> Bools:
    causes: dict[str, list[tuple[Column, Ints]]] = {}
    keep = keep.copy()
    for index in np.flatnonzero(np.isnan(features).any(axis=0)):
        column = columns[index]
        bad = keep & np.isnan(features[:, index])
        for cause, rows in (
            ("a missing value", bad & column.missing),
            ("text in place of a number", bad & ~column.missing & np.isnan(column.values)),
            ("an infinite or enormous value", bad & ~np.isnan(column.values)),
        ):
            if rows.any():
                causes.setdefault(cause, []).append((column, np.flatnonzero(rows)))
        keep &= ~bad
    for cause, places in causes.items():
        column, where = max(places, key=lambda place: len(place[1]))
        cell = column.cell(int(where[0]))
        notes.append(
            f"Dropped {counted(sum(len(rows) for _, rows in places), 'row')} with {cause}, such "
            f"as {quoted(cell) if cell else 'the empty cell'} in row "
            f"{sheet.row_numbers[where[0]]:,}, column {quoted(column.name)}."
        )
    return keep
