"""Another lab's rows, from a file, a data frame or an array, in the order that a model expects."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from replhalf_core.data.files.guesses import guess_features, guess_label
from replhalf_core.data.files.labels import class_key
from replhalf_core.data.files.selection import Choices, feature_matrix, make_table
from replhalf_core.data.files.sheet import Sheet, read_bytes, read_sheet
from replhalf_core.data.files.wording import fold, listed, quoted
from replhalf_core.learners.saved.record import Columns, Record, class_name
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.errors import InputError


def features_of(data: Any, record: Record) -> Floats:
    """One row for each of the data's, with NaN or an infinity where a value cannot be used."""
    data, names = _opened(data), record.columns.features
    if isinstance(data, Sheet):
        return feature_matrix([data.column(name) for name in _features_in(data, record, None)])
    if names is not None:
        if not isinstance(data, pd.DataFrame):
            raise InputError(
                f"This model finds its features by name ({listed(names)}). Pass a data frame or "
                "the path of a file, not a bare array."
            )
        data = data[[_frame_column(data, name) for name in names]]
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


def labelled_rows(data: Any, y: Any, record: Record) -> tuple[Floats, Ints, tuple[str, ...]]:
    """Features, signs, and notes on what was dropped. `y` is labels, a column's name or None."""
    data, columns = _opened(data), record.columns
    label = y if isinstance(y, str) else columns.label
    if isinstance(data, Sheet):
        if y is not None and not isinstance(y, str):
            raise InputError("For a file, y is the name of the label column, not the labels.")
        classes = tuple(map(str, columns.classes[columns.against_rest :]))
        choices = Choices(label, classes, _features_in(data, record, label))
        table = make_table(data, choices, keep_columns=True)
        return table.features, table.labels, table.notes
    if y is None or isinstance(y, str):
        if label is None or not isinstance(data, pd.DataFrame):
            raise InputError("The labels are missing. Pass them as y.")
        column = _frame_column(data, label)
        data, y = data.drop(columns=column), data[column]
    features = features_of(data, record)
    if not np.isfinite(features).all():
        row, column = np.argwhere(~np.isfinite(features))[0]
        name = quoted(columns.features[column]) if columns.features else column
        raise InputError(f"Row {row}, feature {name} is missing or infinite. Drop that row.")
    if np.shape(y) != (len(features),):
        raise InputError(f"y has shape {np.shape(y)}. Give one label a row: {len(features):,}.")
    return features, _signs(y, columns), ()


def _opened(data: Any) -> Any:
    if isinstance(data, str | Path):
        return read_sheet(read_bytes(data), Path(data).name)
    return data


def _features_in(sheet: Sheet, record: Record, label: str | None) -> tuple[str, ...]:
    """The model's own names or, where it has none, the file's numeric columns in their order."""
    wanted = record.columns.features
    if wanted is not None:
        if absent := [name for name in wanted if fold(name) not in sheet.columns]:
            raise InputError(
                f"The model needs {listed(absent)}, but the file's columns are "
                f"{listed(sheet.names, 12)}. Add or rename them."
            )
        return wanted
    if len(sheet.columns) == record.spec.n_features:
        return tuple(sheet.names)
    found = guess_features(sheet, label or guess_label(sheet))[0]
    if len(found) != record.spec.n_features:
        raise InputError(
            f"The model has {record.spec.n_features} unnamed features, and the file has "
            f"{len(found)} ({listed(found)}). Keep only the model's columns, in its order."
        )
    return tuple(found)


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
    # Exact spellings last, so that they win if a model tells "a" from "A".
    known = dict(zip([*map(class_key, names), *names], (-1, 1, -1, 1), strict=True))
    other = -1 if columns.against_rest else 0
    signs = [known.get(name, known.get(class_key(name), other)) for name in found]
    if set(signs) != {-1, 1}:
        raise InputError(
            f"The labels are {listed(found)}, and the model's classes "
            f"are {listed(names)}. Give rows of both classes, and of no other."
        )
    return np.asarray(np.take(signs, codes), dtype=np.int8)
