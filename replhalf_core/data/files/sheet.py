"""A file or a data frame as named columns, each with its text and its numbers."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from replhalf_core.data.files import limits, text, workbook
from replhalf_core.data.files.cells import Cells, TextTable, collect, contains
from replhalf_core.data.files.frames import frame_cells, read_frame
from replhalf_core.data.files.layout import find_table
from replhalf_core.data.files.numbers import DecimalMark, read_numbers
from replhalf_core.data.files.wording import fold, listed, quoted, tidy
from replhalf_core.runtime.arrays import Bools, Floats, Ints
from replhalf_core.runtime.errors import InputError


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Cells
    values: Floats  # NaN where a cell is missing or is not a number
    missing: Bools
    nameless: bool  # there is a header, but nothing in it above this column
    doubt: str | None  # why the numbers cannot be trusted until the decimal mark is given

    def cell(self, row: int) -> str:
        return str(self.cells[row].as_py())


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
            raise InputError(
                f"The file has no column {quoted(name)}. Its columns are {listed(self.names, 12)}."
            )
        return self.columns[fold(name)]


def read_bytes(path: str | Path) -> bytes:
    """A file's content, without reading far past the size limit."""
    try:
        with Path(path).expanduser().open("rb") as stream:
            return limits.check_bytes(stream.read(limits.MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_sheet(
    content: bytes,
    name: str,
    decimal: DecimalMark | None = None,
    tab: str | None = None,
    encoding: str | None = None,
) -> Sheet:
    """The content decides the format, never the name. `tab` is a workbook's sheet."""
    if limits.check_bytes(content).startswith(workbook.SIGNATURES):
        separator, (rows, notes) = "", workbook.read_workbook(content, tab)
    elif tab is not None:
        raise InputError(f"There is no sheet {quoted(tab)}: the file is not a workbook.")
    else:
        decoded, notes = text.decode(content, encoding)
        if (frame := read_frame(decoded)) is not None:
            return _sheet(name, frame_cells(frame), notes, "point")
        separator, quote = text.separator_and_quote(decoded)
        rows = text.delimited_rows(decoded, separator, quote)
    return _sheet(name, find_table(collect(rows), notes), notes, decimal, separator)


def frame_sheet(frame: pd.DataFrame, decimal: DecimalMark | None) -> Sheet:
    return _sheet("data frame", frame_cells(frame), [], decimal or "point")


def _sheet(
    name: str, table: TextTable, notes: list[str], decimal: DecimalMark | None, separator: str = ""
) -> Sheet:
    if not len(table.row_numbers):
        raise InputError("The file has a header but no rows of data. Export it again.")
    readings = {
        position: read_numbers(cells)
        for position, cells in enumerate(table.columns)
        if any(table.header[position : position + 1]) or contains(cells, ".")
    }
    limits.check_shape(len(table.row_numbers), len(readings), spare_rows=0)
    file_marks = set[DecimalMark]().union(*(reading.marks() for reading in readings.values()))
    columns: dict[str, Column] = {}
    for position, reading in readings.items():
        cells, heading = table.columns[position], "".join(table.header[position : position + 1])
        title, doubt = heading or f"column {position + 1}", None
        while fold(title) in columns:
            title += f" ({len(columns) + 1})"
        if not (mark := reading.mark(cells, decimal, file_marks, separator)):
            row = reading.doubtful()[0]
            doubt = (
                f"Row {table.row_numbers[row]:,}, column {quoted(title)}: “{cells[row]}” could be "
                f"{reading.point[row]:g} or {reading.comma[row]:g}. Say whether the decimal mark "
                "is a point or a comma (--decimal)."
            )
        values, nameless = reading.values(mark), bool(table.header) and not heading
        columns[fold(title)] = Column(title, cells, values, reading.missing, nameless, doubt)
    return Sheet(tidy(name), columns, table.row_numbers, tuple(notes))
