"""A file on disk, or a data frame, as a table."""

import csv
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from replhalf_core.data.files.layout import frame_table
from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import Options, Sheet, make_sheet, read_bytes, read_sheet
from replhalf_core.data.table import Table

#: Names or codes: a list, one number, or "A,B" quoted as in CSV.
Listed: TypeAlias = str | float | Iterable[object] | None


def read_table(
    path: str | Path | pd.DataFrame,
    label: str | None = None,
    classes: Listed = None,
    decimal: str | None = None,
    *,
    features: Listed = None,
    drop: Listed = None,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    missing: Listed = None,
) -> Table:
    """Read a file or a data frame as `--data FILE` does, for ``Settings(data="own", table=…)``.

    What is not given is guessed, and the table's `notes` say what was guessed and dropped.
    `label` is the column of classes. `classes` are two of them, or one against the rest; `features`
    and `drop` are columns to use and to leave out. Each is a list, or "A,B" quoted as in CSV.
    `decimal` is "point" or "comma", `sheet` a sheet's name, `encoding` such as "cp1250", and
    `separator` such as "tab". `missing` lists what stands for a missing value, or is "none".
    """
    found = open_sheet(path, Options(decimal, sheet, encoding, separator, names_in(missing)))
    names = map(names_in, (classes, features, drop))
    return make_table(found, Choices(None if label is None else str(label), *names))


def open_sheet(source: str | Path | pd.DataFrame, options: Options) -> Sheet:
    if isinstance(source := as_pandas(source), pd.DataFrame):
        options = replace(options, decimal=options.decimal or "point")
        return make_sheet("data frame", frame_table(source), [], options)
    return read_sheet(read_bytes(source), Path(source).name, options)


def as_pandas(data: Any) -> Any:
    """A polars or Arrow frame as pandas's, and anything else as it is."""
    return data.to_pandas() if hasattr(data, "to_pandas") else data


def names_in(given: Listed) -> tuple[str, ...] | None:
    if isinstance(given, str):
        given = next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True))
    if given is None:
        return None
    return tuple(map(str, given if isinstance(given, Iterable) else [given]))
