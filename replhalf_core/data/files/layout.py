"""Finds the table among a file's rows: titles, the header, units and totals."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from replhalf_core.data.files import limits
from replhalf_core.data.files.numbers import Cells, contains, read_numbers
from replhalf_core.data.files.text import SEPARATORS
from replhalf_core.data.files.wording import fold
from replhalf_core.runtime.arrays import Ints
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted
from replhalf_core.runtime.workers import Tick

_PADDING = " \t\r\n\xa0\u2009\u202f\u3000\u200b\ufeff"
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?")
_JUDGED_COLUMNS = 40  # from each end of a wide table


class TextTable(NamedTuple):
    columns: list[Cells]
    row_numbers: Ints  # as a spreadsheet would show them
    header: list[str]  # empty if there is none


def frame_table(frame: Any) -> TextTable:
    """A data frame's columns without its index, and its rows counted from 1."""
    limits.check_shape(*frame.shape)
    typed = (col if col.dtype.kind in "if" else col.astype("string") for _, col in frame.items())
    columns = [pa.table([c], [""])[0].cast("string").fill_null("").combine_chunks() for c in typed]
    return TextTable(columns, np.arange(len(frame)) + 1, [str(name) for name in frame.columns])


def find_table(
    rows: Iterable[Sequence[str]], notes: list[str], tick: Tick, separator: str = ""
) -> TextTable:
    """The header, and the rows of data alone. What is skipped is added to `notes`."""
    columns, numbers = _collect(rows, tick)
    head = _Head(columns[:_JUDGED_COLUMNS] + columns[_JUDGED_COLUMNS:][-_JUDGED_COLUMNS:], numbers)
    at = head.header()
    start, stop = head.first_wide if at is None else at + 1, len(numbers)
    if at is not None and head.words_for_numbers[start:-1][:1].any():
        # Units, or Orange's types and roles: they end with the first number.
        start += int(np.argmax(head.numbers_found[start:] > 0))
    while stop > max(start + 1, len(numbers) - 3) and _ends_in_summary(columns[0][start:stop]):
        stop -= 1
    if start == stop:
        raise InputError("The file has a header but no rows of data. Export it again.")
    if at is None:
        notes.append("No header was found, so the columns are named by their position.")
    if skipped := len(numbers) - (stop - start) - (at is not None):
        kept = f"The data is rows {numbers[start]:,} to {numbers[stop - 1]:,}"
        notes.append(f"{kept}: skipped {counted(skipped, 'row')} of titles, units or totals.")
    header = [] if at is None else _header(columns, at, start)
    return _under(header, [each[start:stop] for each in columns], numbers[start:stop], separator)


def _header(columns: list[Cells], at: int, start: int) -> list[str]:
    """A survey's header has two rows, questions and answers, which fill each other's gaps."""
    names = [str(each[at]) for each in columns if each[at].is_valid]
    for row in (row for row in (at - 1, at + 1) if 0 <= row < start):
        pairs = [(name, each[row].as_py()) for name, each in zip(names, columns, strict=False)]
        if sum(bool(b) for _, b in pairs) > 1 and any(b and not a for a, b in pairs):
            names = [b if b and (not a or a.endswith("Response")) else a for a, b in pairs]
    return names


def _collect(rows: Iterable[Sequence[str]], tick: Tick) -> tuple[list[Cells], Ints]:
    """The columns, null where a row ends early, and the numbers of the rows that are not blank."""
    numbered, chunks, width = enumerate(rows, 1), [], 0
    numbers: list[int] = []
    while chunk := list(islice(numbered, 50)):
        tick(0)
        filled = {number: row for number, row in chunk if "".join(row).strip(_PADDING)}
        numbers.extend(filled)
        width = max([width, *map(len, filled.values())])
        # Some exports put blank rows after every row, or a separator at the end of every line.
        height = max(len(numbers), chunk[-1][0] // 3 if not filled else 0)
        limits.check_shape(height, width - (width == limits.MAX_COLUMNS + 1))
        chunks.append(pa.array(list(filled.values()), pa.list_(pa.string())))
    if not numbers:
        raise InputError("The file is empty. Save or export it again.")
    packed = pa.concat_arrays(chunks)
    cells, offsets = pc.utf8_trim(packed.values, _PADDING), packed.offsets.to_numpy()
    places = (offsets[:-1] + index for index in range(width))
    return [cells.take(pa.array(at, mask=at >= offsets[1:])) for at in places], np.array(numbers)


def _under(header: list[str], columns: list[Cells], numbers: Ints, separator: str) -> TextTable:
    """Put the header over its columns, and refuse cells that stick out beyond it."""
    usual = sum(2 * each.null_count < len(each) for each in columns)
    columns = [each.fill_null("") for each in columns]
    # R leaves its row names, which are all different, out of the header.
    is_short = usual == len(header) + 1 > 1 and contains(columns[usual - 1], ".")
    are_names = len(columns[0].unique()) == len(numbers) and not contains(columns[0], r"^\d+\.\d")
    if is_short and are_names:
        header = ["", *header]
    width = len(header) or usual
    if extra := [each.to_numpy(False) != "" for each in columns[width:] if contains(each, ".")]:
        row = int(extra[0].argmax())
        problem = f"Row {numbers[row]:,} has more cells than the table's {width} columns."
        raise InputError(f"{problem} {_remedy([str(c[row]) for c in columns[:width]], separator)}")
    return TextTable(columns[:width], numbers, header)


def _remedy(cells: list[str], separator: str) -> str:
    name = next((name for name, mark in SEPARATORS.items() if mark == separator), None)
    if name is None:
        return "Name each column, or delete the stray cell."
    if "" in cells:
        return f"It has a doubled {name} at cell {cells.index('') + 1}. Delete one of the two."
    return (
        f"Quote any value that holds a {name}, or name each column. If {name}s are not what "
        "separates the cells, say what does (--separator)."
    )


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
        self.values = reading.point.reshape(shape).T
        numbers = ~np.isnan(self.values)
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
            ranked = sorted(candidates.tolist(), key=self._merit, reverse=True)
            return next((row for row in ranked if not self._is_like_data(row)), None)
        first = self.first_wide
        row = self.rows[first]
        if list(row[row != ""][:3]) == ["0", "1", "2"][: max(2, self.usual)]:  # A data frame's.
            return first
        could_be_header = not self.numeric.any() or self._has_a_name(first)
        return first if could_be_header and not self._is_like_data(first) else None

    def _merit(self, index: int) -> tuple[int, bool, bool]:
        """Names are many and distinct; groups and units repeat, leave gaps or wear brackets."""
        row = self.rows[index]
        names = {fold(cell) for cell in row if cell and cell[0] not in "([-"}
        # An index column has no name, and that must not favour a row of data over the header.
        count = len(names) + (not row[0]) - self.numbers_found[index]
        return count, not row[0].startswith("#"), self.block_size[index] > 2

    def _has_a_name(self, index: int) -> bool:
        """As in "400,402,404,class" from a spectrometer."""
        row, words = self.rows[index], self.words[index]
        is_new = any(
            self._vote(index, column) < 0
            for column in np.flatnonzero(words & ~self.numeric).tolist()
        )
        return is_new or any(not re.search(r"\b\d", word) for word in row[words & self.numeric])

    def _is_like_data(self, index: int) -> bool:
        """Whether the row fits its columns on the whole, though it may hold a rare word."""
        numbers = self.values[index, self.numeric]
        steps = np.diff(numbers[np.isfinite(numbers)])
        if len(steps) > 1 and steps[0] and np.allclose(steps, steps[0]):  # Years, or wavelengths.
            return False
        votes = np.array([self._vote(index, column) for column in range(len(self.numeric))])
        return bool(votes.sum() > 0 or (votes.sum() == 0 and (votes[self.numeric] > 0).any()))

    def _vote(self, index: int, column: int) -> int:
        """1 if a cell is like those below it, −1 if it is unlike them, and 0 if that is unclear."""
        value, is_word = self.values[index, column], self.words[index, column]
        if not self.numeric[column]:
            below = Counter(map(fold, self.rows[index + 1 :, column]))
            if not is_word or fold(self.rows[index, column]) in below:
                return int(is_word)
            return -(len(below) <= below.total() / 4)
        numbers = self.values[index + 1 :, column]
        numbers = numbers[np.isfinite(numbers)]
        if np.isnan(value) or not len(numbers):
            return -int(is_word)
        low, high = float(numbers.min()), float(numbers.max())
        is_odd = float(value).is_integer() and not (numbers % 1 == 0).any()
        return 1 if 2 * low - high <= value <= 2 * high - low and not is_odd else -1
