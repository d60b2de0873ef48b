"""Finds the table among a file's rows: titles, the header, units and totals."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from replhalf_core.data.files import limits
from replhalf_core.data.files.cells import Cells, TextTable, contains
from replhalf_core.data.files.numbers import read_numbers
from replhalf_core.data.files.wording import fold, tidy
from replhalf_core.runtime.arrays import Ints
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted

_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?")
_JUDGED_COLUMNS = 40  # from each end of a wide table


def find_table(rows: TextTable, notes: list[str]) -> TextTable:
    """The header, and the rows of data alone. What is skipped is added to `notes`."""
    columns, numbers, _ = rows
    head = _Head(columns[:_JUDGED_COLUMNS] + columns[_JUDGED_COLUMNS:][-_JUDGED_COLUMNS:], numbers)
    at = head.header()
    start, stop = head.first_wide if at is None else at + 1, len(numbers)
    if above := start - (at is not None):
        notes.append(f"Skipped {counted(above, 'row')} above the table.")
    if at is None:
        notes.append("No header was found, so the columns are named by their position.")
    elif head.words_for_numbers[start:-1][:1].any():
        # Units, or Orange's types and roles: they end with the first number.
        if units := int(np.argmax(head.numbers_found[start:] > 0)):
            notes.append(f"Skipped {counted(units, 'row')} of text under the header.")
        start += units
    while stop > max(start + 1, len(numbers) - 3) and _ends_in_summary(columns[0][start:stop]):
        stop -= 1
    if stop < len(numbers):
        notes.append(f"Skipped the totals from row {numbers[stop]:,} on.")
    header = [] if at is None else [tidy(str(each[at])) for each in columns if each[at].is_valid]
    return _under(header, [each[start:stop] for each in columns], numbers[start:stop])


def _under(header: list[str], columns: list[Cells], numbers: Ints) -> TextTable:
    """Put the header over its columns, and refuse cells that stick out beyond it."""
    usual = sum(2 * each.null_count < len(each) for each in columns)
    columns = [each.fill_null("") for each in columns]
    # R leaves its row names, which are all different, out of the header.
    is_short = usual == len(header) + 1 > 1 and contains(columns[usual - 1], ".")
    if is_short and len(columns[0].unique()) == len(numbers):
        header = ["", *header]
    width = len(header) or usual
    for extra in (each for each in columns[width:] if contains(each, ".")):
        raise InputError(
            f"Row {numbers[np.argmax(extra.to_numpy(False) != '')]:,} has more cells than the "
            f"table's {width} columns. If a value holds the separator, put it in quotation marks; "
            "or give each column a name."
        )
    return TextTable(columns[:width], numbers, header)


def _ends_in_summary(cells: Cells) -> bool:
    word = fold(str(cells[-1]))
    # "Average" can also be a class, and then it has company.
    return bool(_SUMMARY.fullmatch(word)) and word not in map(fold, map(str, cells[:-1].unique()))


class _Head:
    """The first rows, judged against the later ones among them, which are surely data."""

    def __init__(self, columns: list[Cells], row_numbers: Ints) -> None:
        cells = pa.concat_arrays([column[: limits.HEAD_ROWS] for column in columns]).fill_null("")
        reading, shape = read_numbers(cells), (len(columns), -1)
        self.rows = cells.to_numpy(zero_copy_only=False).reshape(shape).T
        numbers = ~np.isnan(reading.values(None)).reshape(shape).T
        self.words = ~numbers & ~reading.missing.reshape(shape).T
        later = slice(len(self.rows) // 2, None)
        self.numeric = numbers[later].sum(axis=0) > self.words[later].sum(axis=0)
        self.numbers_found = numbers[:, self.numeric].sum(axis=1)
        self.words_for_numbers = self.words[:, self.numeric].sum(axis=1) > 0
        self.filled = (self.rows != "").sum(axis=1)
        self.usual = int(np.median(self.filled[later]))
        self.first_wide = int(np.argmax(self.filled > self.usual / 2))
        # Rows between the same two blank rows form a block.
        blocks = row_numbers[: len(self.rows)] - np.arange(len(self.rows))
        self.block_size = np.bincount(blocks)[blocks]

    def header(self) -> int | None:
        heading = self.words_for_numbers & (self.numbers_found <= self.numeric.sum() // 2)
        # Five full rows of data in a row end the search.
        data = np.convolve(~heading & (self.filled >= self.usual), np.ones(5))[: len(heading)] == 5
        candidates = np.flatnonzero(heading & (self.filled > self.usual / 2) & (data.cumsum() == 0))
        if len(candidates):
            return int(max(candidates.tolist(), key=self._merit))
        is_header = not self.numeric.any() or self._has_numbers_for_names(self.first_wide)
        return self.first_wide if is_header else None

    def _merit(self, index: int) -> tuple[int, bool, bool]:
        """Names are many and distinct; groups and units repeat, leave gaps or wear brackets."""
        row = self.rows[index]
        names = {fold(cell) for cell in row if cell and cell[0] not in "([-"}
        # An index column has no name, and that must not favour a row of data over the header.
        count = len(names) + (not row[0]) - self.numbers_found[index]
        return count, not row[0].startswith("#"), self.block_size[index] > 2

    def _has_numbers_for_names(self, index: int) -> bool:
        """As in "0,1,2,3" from a data frame, or "400,402,404,class" from a spectrometer."""
        row = self.rows[index]
        for column in np.flatnonzero(self.words[index]):
            below = Counter(map(fold, self.rows[index + 1 :, column]))
            if fold(row[column]) not in below and len(below) <= below.total() / 4:
                return True
        counts_up = list(row[row != ""][:3]) == ["0", "1", "2"][: max(2, self.usual)]
        return counts_up or bool(self.words_for_numbers[index])
