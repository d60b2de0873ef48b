"""Another lab's rows, from a file, a data frame or an array, in the order that a model expects."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from replhalf_core.data.files.guesses import guess_features, guess_label
from replhalf_core.data.files.labels import is_code
from replhalf_core.data.files.reading import as_pandas, open_sheet
from replhalf_core.data.files.selection import Choices, code_notes, feature_matrix, make_table
from replhalf_core.data.files.sheet import Options, Sheet
from replhalf_core.data.files.wording import finder, fold, listed, quoted
from replhalf_core.learners.saved.record import Columns, Record, class_name
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.errors import InputError


class Rows(NamedTuple):
    features: Floats
    signs: Ints
    #: What was guessed and dropped.
    notes: tuple[str, ...]
    #: Those of the notes that name categories which the model lacks.
    unseen: tuple[str, ...]


def opened(data: Any, options: Options) -> Any:
    """A path as a sheet, any data frame as pandas's, and anything else as it is."""
    if isinstance(data, str | Path):
        return open_sheet(data, options)
    if given := [name for name, value in vars(options).items() if value is not None]:
        raise InputError(
            f"{given[0]} says how to read a file. Give a file's path, or leave it out."
        )
    return as_pandas(data)


def sheet_features(
    sheet: Sheet, record: Record, notes: list[str], names: tuple[str, ...]
) -> Floats:
    words = record.columns.categories
    notes += code_notes([sheet.column(name) for name in names if name not in dict(words)])
    return feature_matrix(sheet, names, words, notes)


def sheet_rows(sheet: Sheet, record: Record, choices: Choices) -> Rows:
    """What is not chosen is the model's own."""
    columns = record.columns
    classes = choices.classes or tuple(map(str, columns.classes[columns.against_rest :]))
    choices = replace(choices, label=choices.label or columns.label, classes=classes)
    choices = replace(choices, features=feature_names_in(sheet, record, choices))
    unseen: list[str] = []
    table = make_table(sheet, choices, columns.categories, unseen)
    return Rows(table.features, table.labels, (*table.notes, *unseen), tuple(unseen))


def features_of(data: Any, record: Record, notes: list[str]) -> Floats:
    """One row for each of the data's, with NaN or an infinity where a value cannot be used."""
    names = record.columns.features
    if isinstance(data, Sheet):
        return sheet_features(data, record, notes, feature_names_in(data, record, Choices()))
    if names is not None:
        if not isinstance(data, pd.DataFrame):
            raise InputError(
                f"This model finds its features by name ({listed(names)}). Pass a data frame or "
                "the path of a file, not a bare array."
            )
        data = data[[_frame_column(data, name) for name in names]]
        if record.columns.categories:
            sheet = open_sheet(data, Options(missing=()))
            return feature_matrix(sheet, names, record.columns.categories, notes)
    try:
        if isinstance(data, pd.DataFrame):
            data = data.to_numpy(dtype=float, na_value=np.nan)
        features = np.asarray(data, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The features must be numbers ({error}).") from None
    if features.ndim != 2 or features.shape[1] != record.spec.n_features:
        raise InputError(
            f"The features have shape {features.shape}. Give {record.spec.n_features} columns, "
            "with one example to a row."
        )
    return features


def labelled_rows(data: Any, y: Any, record: Record) -> Rows:
    """`y` is labels, a column's name or None."""
    columns = record.columns
    label = y if isinstance(y, str) else columns.label
    if isinstance(data, Sheet):
        if y is not None and not isinstance(y, str):
            raise InputError("For a file, y is the name of the label column, not the labels.")
        return sheet_rows(data, record, Choices(label))
    if y is None or isinstance(y, str):
        if label is None or not isinstance(data, pd.DataFrame):
            raise InputError("The labels are missing. Pass them as y.")
        column = _frame_column(data, label)
        data, y = data.drop(columns=column), data[column]
    unseen: list[str] = []
    features = features_of(data, record, unseen)
    if not np.isfinite(features).all():
        row, column = np.argwhere(~np.isfinite(features))[0]
        name = quoted(columns.encoded[column]) if columns.encoded else column
        raise InputError(f"Row {row}, feature {name} is missing or infinite. Drop that row.")
    if np.shape(y) != (len(features),):
        raise InputError(f"y has shape {np.shape(y)}. Give one label a row: {len(features):,}.")
    return Rows(features, _signs(y, columns), tuple(unseen), tuple(unseen))


def feature_names_in(sheet: Sheet, record: Record, choices: Choices) -> tuple[str, ...]:
    """The model's own names or, where it has none, the chosen or numeric columns in order."""
    wanted = record.columns.features
    if wanted is not None:
        if absent := [name for name in wanted if fold(name) not in sheet.columns]:
            raise InputError(
                f"The model needs {listed(absent)}, but the file's columns are "
                f"{listed(sheet.names, 12)}. Add or rename them."
            )
        return wanted
    found = choices.features
    if found is None and len(sheet.columns) == record.spec.n_features:
        found = tuple(sheet.names)
    if found is None:
        label = choices.label or record.columns.label
        is_known = label is not None and fold(label) in sheet.columns
        label = label if label and is_known else guess_label(sheet)
        found = tuple(guess_features(sheet, label, use_words=False)[0])
    if len(found) != record.spec.n_features:
        raise InputError(
            f"The model has {record.spec.n_features} unnamed features, and the file has "
            f"{len(found)} ({listed(found)}). Keep only the model's columns, in its order."
        )
    return found


def _frame_column(frame: pd.DataFrame, name: str) -> Any:
    if name in frame.columns:
        return name
    for column in frame.columns:
        if fold(str(column)) == fold(name):
            return column
    raise InputError(
        f"The data frame has no column {quoted(name)}. Its columns are "
        f"{listed([str(column) for column in frame.columns], 12)}."
    )


def _signs(y: Any, columns: Columns) -> Ints:
    codes, found = pd.factorize(np.asarray(y))
    if (codes < 0).any():
        raise InputError(f"Row {np.argmin(codes)} has no label. Drop that row.")
    names = [str(name) for name in columns.classes]
    found = [str(class_name(label)) for label in found]
    places = [*map(finder(names), found)]
    if columns.against_rest:  # The rest may hold "Aa" beside the class "AA".
        rivals = {name for name in found if is_code(name) and names[1] in found} - {names[1]}
        places = [
            int(at == 1 and name not in rivals) for at, name in zip(places, found, strict=True)
        ]
    signs = [2 * place - 1 for place in places]
    if set(signs) != {-1, 1}:
        raise InputError(
            f"The labels are {listed(found)}, and the model's classes "
            f"are {listed(names)}. Give rows of both classes, and of no other."
        )
    return np.asarray(np.take(signs, codes), dtype=np.int8)
