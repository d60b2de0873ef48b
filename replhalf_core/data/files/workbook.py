"""Excel workbooks, old and new."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from replhalf_core.data.files import limits
from replhalf_core.data.files.wording import fold, listed, quoted
from replhalf_core.runtime.errors import InputError

_ZIP, _OLD_EXCEL = SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,7})([0-9]{1,10})["'][^>/]{0,200}>""")


def sheet_names(content: bytes) -> list[str]:
    with _opened(content) as (_, tabs):
        return tabs


def read_workbook(content: bytes, tab: str | None) -> tuple[Iterator[list[str]], list[str]]:
    """The rows of the sheet `tab`, or of the largest visible one, and a note that says which."""
    with _opened(content) as (book, tabs):
        wanted = [name for name in tabs if tab is None or fold(name) == fold(tab)]
        if tab is not None and not wanted:
            raise InputError(f"There is no sheet {quoted(tab)}. Pick one of {listed(tabs)}.")
        sheet = max(map(book.get_sheet_by_name, wanted), key=lambda each: each.height * each.width)
        limits.check_shape(sheet.height, sheet.width)
        note = f"Read the sheet {quoted(sheet.name)}, one of {listed(tabs)}."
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
    names = archive.namelist()
    if not any(name.lower().endswith("workbook.xml") for name in names):
        raise InputError("The file is an archive, but not .xlsx. Unpack it, or save it as .xlsx.")
    if (unpacked := sum(each.file_size for each in archive.infolist())) > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to {unpacked / 2**20:,.0f} MB, and the limit is "
            f"{limits.MAX_UNPACKED_BYTES // 2**20} MB. Save the one sheet as CSV."
        )
    # The reader allocates a sheet's whole rectangle, so one far cell could take all memory.
    for stream in (archive.open(name) for name in names if name.lower().endswith(".xml")):
        rows = columns = 0
        while block := stream.read(2**21):
            found = _FILLED_CELL.findall(block)
            rows = max([rows, *map(int, {number for _, number in found})])
            columns = max([columns, *map(_column_number, {letters for letters, _ in found})])
            limits.check_shape(rows, columns)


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
