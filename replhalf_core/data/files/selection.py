"""From a sheet and a person's choices to a table of two classes, with an account of the losses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from replhalf_core.data.files import limits
from replhalf_core.data.files.categories import categories_in, holds_words, one_hot
from replhalf_core.data.files.guesses import COSTLY, guess_features, guess_label
from replhalf_core.data.files.labels import read_classes
from replhalf_core.data.files.sheet import Column, Sheet
from replhalf_core.data.files.wording import fold, listed, natural_key, quoted
from replhalf_core.data.table import Categories, Table, feature_names_of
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


def make_table(
    sheet: Sheet, choices: Choices, model: Categories | None = None, unseen: list[str] | None = None
) -> Table:
    """With a saved `model`'s categories, the features are those chosen, exactly and in order.

    Words that the model lacks are then added to `unseen`.
    """
    label, notes = sheet.column(choices.label or guess_label(sheet)), list(sheet.notes)
    signs, class_names = signs_in(sheet, label, choices.classes, notes)
    if model is None:
        columns = _feature_columns(sheet, label, choices, signs != 0, notes)
        # So that the order of columns in the file changes nothing.
        columns.sort(key=lambda column: natural_key(column.name))
        words = [each for each in columns if holds_words(each)]
    else:
        columns = _named_features(sheet, label, choices.features)
        words = [sheet.column(name) for name, _ in model]
        notes += code_notes(columns)
    keep = _complete_rows(sheet, columns, words, signs != 0, notes)
    signs = signs[keep]
    counts = {class_names[0]: (signs < 0).sum(), class_names[1]: (signs > 0).sum()}
    if len(signs) < MIN_ROWS or not all(counts.values()):
        left = " and ".join(f"{count:,} of {quoted(name)}" for name, count in counts.items())
        need = f"Too few rows are usable: {left}. Give at least {MIN_ROWS}, of both classes."
        raise InputError(" ".join([need, *notes]))

    categories = model or ()
    if model is None:
        # A word or a gap in a row that is not used makes no column of words.
        found = {c: categories_in(c, keep) for c in words if np.isnan(c.values[keep]).any()}
        columns = _varying(columns, found, keep, notes)
        categories = tuple((each.name, found[each]) for each in columns if each in found)
    names = tuple(each.name for each in columns)
    features = feature_matrix(sheet, names, categories, [] if unseen is None else unseen, keep)
    guessed = "" if choices.label else " (guessed)"
    notes.insert(0, f"Label{guessed}: {quoted(label.name)}. Features: {listed(names, 20)}.")
    if categories:
        worded = listed([name for name, _ in categories])
        notes.append(f"Each common word in {worded} is a feature of 1 or 0. Rare ones are pooled.")
    return Table(
        features,
        signs,
        feature_names_of(names, categories),
        class_names,
        sheet.name,
        tuple(notes),
        label_name=label.name,
        against_rest=len(choices.classes or ()) == 1,
        column_names=names,
        categories=categories,
    )


def feature_matrix(
    sheet: Sheet,
    names: Sequence[str],
    categories: Categories,
    unseen: list[str],
    rows: Bools | None = None,
) -> Floats:
    """NaN for a number that cannot be used. Words outside `categories` are added to `unseen`."""
    rows = np.ones(len(sheet.row_numbers), dtype=bool) if rows is None else rows
    words = {sheet.column(name): known for name, known in categories}
    columns = [sheet.column(name) for name in names]
    limits.check_encoded(int(rows.sum()), len(feature_names_of(tuple(names), categories)))
    parts = [
        one_hot(each, rows, words[each], unseen).T if each in words else [_numbers(each)[rows]]
        for each in columns
    ]
    return np.ascontiguousarray(np.concatenate(parts).T)


def code_notes(columns: Sequence[Column]) -> list[str]:
    coded: dict[tuple[float, ...], list[str]] = {}
    for column in (each for each in columns if each.guessed_codes):
        coded.setdefault(column.guessed_codes, []).append(column.name)
    taken = "; ".join(
        f"{' and '.join(f'{code:.15g}' for code in codes)} in {listed(names)}"
        for codes, names in coded.items()
    )
    remedy = "To change that, list the missing-value codes, or give “none” (--missing)."
    return [f"Taken as missing, being far from the other values: {taken}. {remedy}"] * bool(coded)


def _numbers(column: Column) -> Floats:
    if column.doubt:
        raise InputError(column.doubt)
    return np.where(np.abs(column.values) > LARGEST_VALUE, np.nan, column.values)


def _complete_rows(
    sheet: Sheet, columns: list[Column], words: list[Column], rows: Bools, notes: list[str]
) -> Bools:
    gaps = np.array([rows & (c not in words and np.isnan(_numbers(c))) for c in columns])
    if (costs := gaps.sum(axis=1)).any():
        dropped = counted(gaps.any(axis=0).sum(), "row")
        note = f"Dropped {dropped} with a missing or unusable number."
        for index in np.argsort(-costs, kind="stable")[: min(3, np.count_nonzero(costs))]:
            column, row = columns[index], int(gaps[index].argmax())
            note += f" Column {quoted(column.name)} costs {counted(costs[index], 'row')}, such as "
            note += f"row {sheet.row_numbers[row]:,} ({quoted(str(column.cells[row]) or 'empty')})."
        notes.append(note)
    return np.asarray(rows & ~gaps.any(axis=0))


def _varying(
    columns: list[Column], words: dict[Column, tuple[str, ...]], rows: Bools, notes: list[str]
) -> list[Column]:
    varies = {
        c: np.ptp(one_hot(c, rows, words[c], []) if c in words else c.values[rows], axis=0).any()
        for c in columns
    }
    constant = [each.name for each in columns if not varies[each]]
    if len(constant) == len(columns):
        raise InputError(f"Every feature is constant ({listed(constant)}). Add one that varies.")
    if constant:
        notes.append(f"Left out {listed(constant)}: constant, or only rare words.")
    return [each for each in columns if varies[each]]


def signs_in(
    sheet: Sheet, label: Column, wanted: tuple[str, ...] | None, notes: list[str]
) -> tuple[Ints, tuple[str, str]]:
    """−1 or +1 for each row of the two classes, and 0 for the others."""
    classes, where = read_classes(label), f"column {quoted(label.name)}"
    if len(classes.names) < 2:
        found = f"only one class, {listed(classes.names)}" if classes.names else "no labels"
        raise InputError(f"The label {where} has {found}. Pick a column with two classes.")
    if not wanted and len(set(map(fold, classes.names))) < len(classes.names):
        raise InputError(
            f"Some classes in {where} differ only in letter case: {listed(classes.names)}. Say "
            "which to tell apart (--classes), or spell each class in one way."
        )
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


def _named_features(sheet: Sheet, label: Column, names: Sequence[str] | None) -> list[Column]:
    if label in (columns := [sheet.column(name) for name in names or ()]):
        raise InputError(f"Column {quoted(label.name)} is the label, so it is not a feature.")
    return columns


def _feature_columns(
    sheet: Sheet, label: Column, choices: Choices, rows: Bools, notes: list[str]
) -> list[Column]:
    guessed, reasons = guess_features(sheet, label.name, rows)
    named = _named_features(sheet, label, guessed if choices.features is None else choices.features)
    dropped = _named_features(sheet, label, choices.drop)
    used = {each.name: each for each in named if each not in dropped}
    reasons |= dict.fromkeys(guessed, "not chosen")
    for reason in dict.fromkeys(reasons[name] for name in reasons if name not in used):
        names = [name for name in reasons if reasons[name] == reason and name not in used]
        notes.append(f"Left out {listed(names)}: {reason}.")
    costly = (sheet.column(name) for name in reasons if reasons[name] == COSTLY)
    notes += code_notes([*used.values(), *costly])
    if not used:
        problem = "No feature is chosen" if guessed else "There is no column to learn from"
        raise InputError(" ".join([f"{problem}. At least one is needed.", *notes]))
    return list(used.values())
