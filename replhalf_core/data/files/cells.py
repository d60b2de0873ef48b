"""The cells of a file as text, before anything is known about their meaning."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from replhalf_core.data.files import limits
from replhalf_core.runtime.arrays import Ints
from replhalf_core.runtime.errors import InputError

# An Arrow array of strings: a fifth of the memory of Python's, and searched in compiled code.
Cells: TypeAlias = Any

_PADDING = " \t\r\n\xa0\u2009\u202f\u3000\u200b\ufeff"


class TextTable(NamedTuple):
    columns: list[Cells]
    row_numbers: Ints  # as a spreadsheet would show them
    header: Sequence[str] = ()


def collect(rows: Iterable[Sequence[str]]) -> TextTable:
    """The rows that are not blank, with nulls where one ends early. Stops at the first limit."""
    numbered, chunks, width = enumerate(rows, 1), [], 0
    numbers: list[int] = []
    while chunk := list(islice(numbered, 200)):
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
    columns = [cells.take(pa.array(at, mask=at >= offsets[1:])) for at in places]
    return TextTable(columns, np.array(numbers))


def contains(cells: Cells, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())
