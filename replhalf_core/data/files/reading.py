"""A file on disk, or a data frame, as a table."""

import csv
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from replhalf_core.data.files.layout import frame_table
from replhalf_core.data.files.numbers import MARKS
from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import make_sheet, read_bytes, read_sheet
from replhalf_core.data.table import Table
from replhalf_core.runtime.errors import InputError


def read_table(
    path: str | Path | pd.DataFrame,
    label: str | None = None,
    classes: str | Sequence[object] | None = None,
    decimal: str | None = None,
    *,
    features: str | Sequence[object] | None = None,
    drop: str | Sequence[object] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a file or a data frame as `--data FILE` does, for ``Settings(data="own", table=…)``.

    What is not given is guessed, and the table's `notes` say what was guessed and dropped.
    `label` is the column of classes. `classes` are two of them, or one against the rest; `features`
    and `drop` are columns to use and to leave out. Each is a list, or "A,B" quoted as in CSV.
    `decimal` is "point" or "comma", `sheet` a sheet's name, and `encoding` such as "cp1250".
    """
    if decimal not in (None, *MARKS):
        raise InputError(f"decimal is {decimal!r}. Use 'point', 'comma' or None.")
    if isinstance(path, pd.DataFrame):
        found = make_sheet("data frame", frame_table(path), [], decimal or "point")
    else:
        found = read_sheet(read_bytes(path), Path(path).name, decimal, sheet, encoding)
    names = map(_names, (classes, features, drop))
    return make_table(found, Choices(None if label is None else str(label), *names))


def _names(given: str | Sequence[object] | None) -> tuple[str, ...] | None:
    if isinstance(given, str):
        given = next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True))
    return None if given is None else tuple(map(str, given))
