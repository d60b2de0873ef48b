"""Excel workbooks, old and new."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from xml.etree.ElementTree import fromstring

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from replhalf_core.data.files import limits
from replhalf_core.data.files.wording import fold, listed, quoted
from replhalf_core.runtime.errors import InputError

_ZIP, _OLD_EXCEL = SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# A cell with a value, text or formula in it, as against one that is only formatted.
_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\b(?:[^<>]*?\sr=["']([A-Za-z]{1,7})([0-9]{1,10}))?[^<>]*(?<!/)>\s*<(?!/)"""
)


def sheet_names(content: bytes) -> list[str]:
    with _opened(content) as (_, tabs):
        return tabs


def read_workbook(content: bytes, tab: str | None) -> tuple[Iterator[list[str]], list[str]]:
    """The rows of the sheet `tab`, or of the fullest visible one, and a note that says which."""
    with _opened(content) as (book, tabs):
        wanted = [name for name in tabs if tab is None or fold(name) == fold(tab)]
        if tab is not None and not wanted:
            raise InputError(f"There is no sheet {quoted(tab)}. Pick one of {listed(tabs)}.")
        sizes = {name: _size(content, book, name) for name in wanted}
        name = max(sizes, key=lambda each: sizes[each].filled)
        # The reader allocates a sheet's whole rectangle, so one far cell could take all memory.
        limits.check_shape(sizes[name].rows, sizes[name].columns)
        note = f"Read the sheet {quoted(name)}, one of {listed(tabs)}."
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        return _rows(sheet), [note] if tabs[1:] else []


@contextmanager
def _opened(content: bytes) -> Iterator[tuple[CalamineWorkbook, list[str]]]:
    try:
        if content.startswith(_ZIP):
            _check_archive(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        yield book, [tab.name for tab in book.sheets_metadata if (tab.typ, tab.visible) == shown]
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the Rust reader is not an Exception.
        advice = "Open it, and save it again without a password, as .xlsx or CSV."
        raise InputError(f"The workbook is damaged or has a password. {advice}") from error


def _check_archive(archive: zipfile.ZipFile) -> None:
    if not any(name.lower().endswith("workbook.xml") for name in archive.namelist()):
        raise InputError("The file is an archive, but not .xlsx. Unpack it, or save it as .xlsx.")
    if (unpacked := sum(each.file_size for each in archive.infolist())) > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to {unpacked / 2**20:,.0f} MB, and the limit is "
            f"{limits.MAX_UNPACKED_BYTES // 2**20} MB. Save the one sheet as CSV."
        )


class _Size(NamedTuple):
    filled: int
    rows: int
    columns: int


def _size(content: bytes, book: CalamineWorkbook, name: str) -> _Size:
    if content.startswith(_OLD_EXCEL):  # It was loaded whole on opening.
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        filled = sum(len(row) - row.count("") for row in sheet.to_python())
        return _Size(filled, sheet.height, sheet.width)
    archive = zipfile.ZipFile(io.BytesIO(content))
    filled = rows = columns = 0
    with archive.open(_part_of(archive, name)) as stream:
        tail = b""
        while block := stream.read(2**21):
            block = tail + block
            found = _FILLED_CELL.findall(block)
            filled += len(found) - len(_FILLED_CELL.findall(tail))
            rows = max([rows, *(int(number or 0) for number in {number for _, number in found})])
            columns = max([columns, *map(_column_number, {letters for letters, _ in found})])
            tail = block[-1000:]  # A cell may straddle two blocks.
    return _Size(filled, rows, columns)


def _part_of(archive: zipfile.ZipFile, name: str) -> str:
    """Where in the archive a sheet is kept."""

    def part(ending: str) -> str:
        return next(each for each in archive.namelist() if each.lower().endswith(ending.lower()))

    sheets = fromstring(archive.read(part("workbook.xml"))).iterfind(".//{*}sheet")
    sheet = next(each for each in sheets if each.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = fromstring(archive.read(part("workbook.xml.rels")))
    return part(next(each.attrib["Target"] for each in links if each.get("Id") == link).lstrip("/"))


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(reversed(letters.upper())))


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    rows = sheet.to_python(skip_empty_area=False) if sheet.start else []
    # A merged cell holds for every row that it spans. Across columns it is a title or a group.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return ([_as_text(cell) for cell in row[(sheet.start or (0, 0))[1] :]] for row in rows)


def _as_text(value: object) -> str:
    text = str(value)
    if type(value) is not float:
        return text
    # A stored 1.234 is certain: one more digit keeps it from being read as thousands.
    return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")
