"""A file or a data frame as named columns, each with its text and its numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from replhalf_core.data.files import limits, text, workbook
from replhalf_core.data.files.codes import guess_codes
from replhalf_core.data.files.layout import TextTable, find_table, frame_table
from replhalf_core.data.files.numbers import MARKS, Cells, contains, read_numbers, usual_mark
from replhalf_core.data.files.wording import class_key, fold, listed, quoted, tidy
from replhalf_core.runtime.arrays import Bools, Floats, Ints
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, no_tick, ordered_map

Fact = TypeVar("Fact")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Cells
    values: Floats  # NaN where a cell is missing or is not a number
    missing: Bools
    nameless: bool  # there is a header, but nothing in it above this column
    doubt: str | None  # why the numbers cannot be trusted until the decimal mark is given
    declared_missing: frozenset[str] = frozenset()  # the user's own codes, each as its `class_key`
    guessed_codes: tuple[float, ...] = ()  # the numbers that were taken for gaps


def once_a_column(find: Callable[[Column], Fact]) -> Callable[[Column], Fact]:
    """Keeps a fact about a column's cells for as long as the column lives."""
    known: WeakKeyDictionary[Column, Fact] = WeakKeyDictionary()

    @wraps(find)
    def recall(column: Column) -> Fact:
        if column not in known:
            known[column] = find(column)
        return known[column]

    return recall


@dataclass(frozen=True)
class Options:
    """How to read a file. None means "work it out"."""

    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    #: What stands for a missing value, in place of any guess.
    missing: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, *MARKS):
            raise InputError(f"decimal is {self.decimal!r}. Use 'point', 'comma' or None.")


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    columns: dict[str, Column]  # by folded name, in the file's order
    row_numbers: Ints
    notes: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns.values()]

    def column(self, name: str) -> Column:
        if fold(name) not in self.columns:
            found = listed(self.names, 12)
            raise InputError(f"The file has no column {quoted(name)}. Its columns are {found}.")
        return self.columns[fold(name)]


def read_bytes(path: str | Path) -> bytes:
    """A file's content, without reading far past the size limit."""
    try:
        with Path(path).expanduser().open("rb") as stream:
            return limits.check_bytes(stream.read(limits.MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_sheet(
    content: bytes, name: str, options: Options | None = None, tick: Tick = no_tick
) -> Sheet:
    """The content decides the format, never the name."""
    options = options or Options()
    if limits.check_bytes(content).startswith(workbook.SIGNATURES):
        rows, notes = workbook.read_workbook(content, options.sheet)
        return make_sheet(name, find_table(rows, notes, tick), notes, options, tick)
    if options.sheet is not None:
        raise InputError(f"There is no sheet {quoted(options.sheet)}: the file is not a workbook.")
    decoded, notes = text.decode(content, options.encoding)
    if (frame := text.read_frame(decoded)) is not None:
        return make_sheet(name, frame_table(frame), notes, replace(options, decimal="point"), tick)
    separator, quote = text.separator_and_quote(decoded, options.separator)
    table = find_table(text.delimited_rows(decoded, separator, quote), notes, tick, separator)
    return make_sheet(name, table, notes, options, tick, separator)


def make_sheet(
    name: str,
    table: TextTable,
    notes: list[str],
    options: Options,
    tick: Tick = no_tick,
    separator: str = "",
) -> Sheet:
    decimal = options.decimal
    readings = list(ordered_map(read_numbers, table.columns, tick))
    shown = {numbers.mark for numbers in readings} - {""}
    file_mark = min(shown) if shown in ({"point"}, {"comma"}) else None
    columns: dict[str, Column] = {}
    for at, (heading, cells) in enumerate(zip_longest(table.header, table.columns)):
        if not heading and not contains(cells, "."):
            continue
        title, numbers, doubt = tidy(heading or "") or f"column {at + 1}", readings[at], None
        while fold(title) in columns:
            title += f" ({len(columns) + 1})"
        # What 1,234 means: the column's other cells decide, then the user, then the file's cells.
        rows = np.flatnonzero((numbers.point < numbers.comma) | (numbers.point > numbers.comma))
        mark = numbers.mark if numbers.mark in MARKS else decimal or numbers.mark or file_mark
        mark = mark or usual_mark(cells.take(rows), (~numbers.missing).sum(), separator)
        if mark not in MARKS and len(rows):
            doubt = (
                f"Row {table.row_numbers[rows[0]]:,}, column {quoted(title)}: “{cells[rows[0]]}” "
                f"could be {numbers.point[rows[0]]:g} or {numbers.comma[rows[0]]:g}. Say whether "
                "the decimal mark is a point or a comma (--decimal)."
            )
        values = numbers.comma if mark == "comma" else numbers.point
        column = Column(title, cells, values, numbers.missing, heading == "", doubt)
        columns[fold(title)] = _without_codes(column, options.missing)
    limits.check_shape(len(table.row_numbers), len(columns), spare_rows=0)
    return Sheet(tidy(name), columns, table.row_numbers, tuple(notes))


def _without_codes(column: Column, declared: Sequence[str] | None) -> Column:
    if declared is None:
        column = replace(column, guessed_codes=guess_codes(column.values))
        is_code = np.isin(column.values, column.guessed_codes)
    else:
        column = replace(column, declared_missing=frozenset(map(class_key, declared)))
        # Yes and no would be read as numbers here, and match every 1 or 0.
        numeric = pa.array([code for code in declared if any(map(str.isdigit, code))], pa.string())
        words = pa.array([tidy(code).lower() for code in declared], pa.string())
        is_code = np.isin(column.values, read_numbers(numeric).point)
        is_code |= pc.is_in(pc.utf8_lower(column.cells), words).to_numpy(zero_copy_only=False)
    if not is_code.any():
        return column
    values = np.where(is_code, np.nan, column.values)
    return replace(column, values=values, missing=column.missing | is_code)
