"""A file on disk, or a data frame, as a table."""

import csv
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from replhalf_core.data.files.numbers import DecimalMark
from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import Sheet, frame_sheet, read_bytes, read_sheet
from replhalf_core.data.table import Table
from replhalf_core.runtime.errors import InputError


def read_table(
    path: str | Path | pd.DataFrame,
    label: str | None = None,
    classes: str | Sequence[object] | None = None,
    decimal: DecimalMark | None = None,
    *,
    features: str | Sequence[object] | None = None,
    drop: str | Sequence[object] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a file or a data frame as `--data FILE` does, for ``Settings(data="own", table=…)``.

    What is not given is guessed, and the table's `notes` say what was guessed and dropped.

    Parameters
    ----------
    label : the column of classes.
    classes : "A,B" or a list of two, or one to set it against the rest. Else the two commonest.
    decimal : "point" or "comma", for a file in which 1,234 could be either.
    features, drop : the columns to use, or to leave out. In "A,B", quote a name with a comma.
    sheet, encoding : a workbook's sheet by name, and a text file's encoding, such as "cp1250".
    """
    names = map(_names, (classes, features, drop))
    choices = Choices(None if label is None else str(label), *names)
    return make_table(open_sheet(path, decimal=decimal, sheet=sheet, encoding=encoding), choices)


def open_sheet(
    path: str | Path | pd.DataFrame,
    decimal: DecimalMark | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Sheet:
    if decimal not in (None, "point", "comma"):
        raise InputError(f"decimal is {decimal!r}. Use 'point', 'comma' or None.")
    if isinstance(path, pd.DataFrame):
        return frame_sheet(path, decimal)
    return read_sheet(read_bytes(path), Path(path).name, decimal, sheet, encoding)


def _names(given: str | Sequence[object] | None) -> tuple[str, ...] | None:
    if isinstance(given, str):
        given = next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True))
    return None if given is None else tuple(map(str, given))
