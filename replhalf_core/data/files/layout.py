"""Finds the table inside a grid: titles, the header, units and totals."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from replhalf_core.data.files import limits
from replhalf_core.data.files.grid import Grid
from replhalf_core.data.files.numbers import MISSING, looks_numeric
from replhalf_core.data.files.wording import fold
from replhalf_core.runtime.formatting import counted

_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?")
_JUDGED_COLUMNS = 40  # from each end of a wide table


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    body: slice
    notes: list[str]


def find_layout(grid: Grid) -> Layout:
    head = _Head(grid)
    header = head.header()
    first = head.first_wide if header is None else header
    start = first + (header is not None)
    while header is not None and start < len(head.rows) - 1 and head.is_units(start):
        start += 1
    stop = len(grid.lengths)
    while stop > max(start + 1, len(grid.lengths) - 3) and _is_summary(grid, stop - 1, start):
        stop -= 1

    notes = []
    if first:
        notes.append(f"Skipped {counted(first, 'row')} above the table.")
    if header is None:
        notes.append("No header was found, so the columns are named by their position.")
    elif start > header + 1:
        notes.append(f"Skipped {counted(start - header - 1, 'row')} of text under the header.")
    if stop < len(grid.lengths):
        notes.append(f"Skipped the totals from row {grid.row_numbers[stop]:,} on.")
    return Layout(None if header is None else grid.row(header), slice(start, stop), notes)


def _is_summary(grid: Grid, index: int, start: int) -> bool:
    word = fold(grid.row(index)[0])
    if not _SUMMARY.fullmatch(word):
        return False
    # "Average" can also be a class, and then it has company.
    return word not in map(fold, grid.column(0, slice(start, index)).unique().to_pylist())


def _is_word(cell: str) -> bool:
    return cell.lower() not in MISSING and not looks_numeric(cell)


class _Head:
    """The first rows, judged against the later ones among them, which are surely data."""

    def __init__(self, grid: Grid) -> None:
        rows = [grid.row(index) for index in range(min(len(grid.lengths), limits.HEAD_ROWS))]
        width = max(map(len, rows))
        rows = [row + [""] * (width - len(row)) for row in rows]
        if width > 2 * _JUDGED_COLUMNS:
            rows = [row[:_JUDGED_COLUMNS] + row[-_JUDGED_COLUMNS:] for row in rows]
        self.rows = rows
        self.words = np.array([[_is_word(cell) for cell in row] for row in rows])
        self.numbers = np.array([[looks_numeric(cell) for cell in row] for row in rows])
        later = slice(len(rows) // 2, None)
        self.numeric = self.numbers[later].sum(axis=0) > self.words[later].sum(axis=0)
        self.filled = np.array([sum(map(bool, row)) for row in rows])
        self.usual = int(np.median(self.filled[later]))
        self.first_wide = int(np.argmax(self.filled > self.usual / 2))
        # Rows between the same two blank rows form a block.
        blocks = grid.row_numbers[: len(rows)] - np.arange(len(rows))
        self.block_size = np.bincount(blocks - blocks[0])[blocks - blocks[0]]

    def is_units(self, index: int) -> bool:
        return bool(self.numeric.any()) and self._is_heading(index, numbers_allowed=0)

    def header(self) -> int | None:
        if not self.numeric.any():
            return self.first_wide
        candidates, streak = [], 0
        for index in range(len(self.rows)):
            heading = self._is_heading(index, numbers_allowed=self.numeric.sum() // 2)
            if heading and self.filled[index] > self.usual / 2:
                candidates.append(index)
            streak = streak + 1 if not heading and self.filled[index] >= self.usual else 0
            if streak == 5:
                break
        if candidates:
            return max(candidates, key=self._merit)
        return self.first_wide if self._has_numbers_for_names(self.first_wide) else None

    def _is_heading(self, index: int, numbers_allowed: int) -> bool:
        return bool(
            self.words[index, self.numeric].any()
            and self.numbers[index, self.numeric].sum() <= numbers_allowed
        )

    def _merit(self, index: int) -> tuple[int, bool, int]:
        """Names are many and distinct; groups and units repeat, leave gaps or wear brackets."""
        row = self.rows[index]
        names = {fold(cell) for cell in row if cell and cell[0] not in "([-"}
        # An index column has no name, and that must not favour a row of data over the header.
        count = len(names) + (not row[0]) - int(self.numbers[index, self.numeric].sum())
        return count, not row[0].startswith("#"), int(self.block_size[index] > 2)

    def _has_numbers_for_names(self, index: int) -> bool:
        """As in "0,1,2,3" from a data frame, or "400,402,404,class" from a spectrometer."""
        row = self.rows[index]
        if self.words[index, self.numeric].any():
            return True
        start = [cell for cell in row if cell][:3]
        if start == ["0", "1", "2"] or (start == ["0", "1"] and self.usual == 2):
            return True
        for column in np.flatnonzero(self.words[index]):
            below = Counter(fold(other[column]) for other in self.rows[index + 1 :])
            if fold(row[column]) not in below and len(below) <= below.total() / 4:
                return True
        return False
