"""Cells to numbers: decimal marks, thousands separators, signs and missing values."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from replhalf_core.data.files.cells import Cells, contains
from replhalf_core.runtime.arrays import Bools, Floats, Ints

DecimalMark: TypeAlias = Literal["point", "comma"]

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "nd"}
    | {"n.d.", "?", "-", "--", "–", "—", ".", "..", "\\n", "#n/a", "#na", "#nv", "#null!", "#num!"}
    | {"#div/0!", "#value!", "#ref!", "#name?"}
)
_MISSING = pa.array(sorted(MISSING))
_REWRITES = (
    (r"[−–]", "-"),
    (r"^'|\s?[$€£¥₹]\s?", ""),
    (r"^\(([^-+].*)\)$|^([^-+].*)-$", r"-\1\2"),
    (r"^\+", ""),
    (r"\s?%$", "e-2"),
    (r"^(-?)(∞|infinity)$", r"\1inf"),
    (r"^(true|yes)$", "1"),
    (r"^(false|no)$", "0"),
)


class Reading(NamedTuple):
    """A column read both ways. NaN where a cell is not a number under that mark."""

    point: Floats
    comma: Floats
    missing: Bools

    def marks(self) -> set[DecimalMark]:
        """The marks that some cell can only be read with."""
        sides = np.isnan(self.comma).astype(np.int8) - np.isnan(self.point)
        marks: dict[int, DecimalMark] = {1: "point", -1: "comma"}
        return {mark for side, mark in marks.items() if side in sides}

    def doubtful(self) -> Ints:
        """The rows that hold something like 1,234."""
        return np.flatnonzero((self.point < self.comma) | (self.point > self.comma))

    def mark(
        self, cells: Cells, given: DecimalMark | None, in_file: set[DecimalMark], separator: str
    ) -> DecimalMark | None:
        """What 1,234 means: the column's other cells decide, then the file's. None if neither."""
        marks, doubtful = self.marks(), self.doubtful()
        if len(marks) != 1 and (given or not len(doubtful)):
            return given or "point"
        if marks or len(in_file) == 1:
            return None if len(marks) > 1 else min(marks or in_file)
        # Beside 950, 1.234 may well be thousands; alone, it is what any program writes.
        written, alone = cells.take(doubtful), len(doubtful) == np.count_nonzero(~self.missing)
        if not contains(written, ",") and (alone or separator == ","):
            return "point"
        return "comma" if alone and separator == ";" and not contains(written, r"\.") else None

    def values(self, mark: DecimalMark | None) -> Floats:
        first, second = (self.comma, self.point) if mark == "comma" else (self.point, self.comma)
        return np.where(np.isnan(first), second, first)


def read_numbers(cells: Cells) -> Reading:
    lower = pc.ascii_lower(cells)
    absent = pc.is_in(lower, _MISSING)
    missing = absent.to_numpy(zero_copy_only=False)
    present = pc.if_else(absent, None, lower) if missing.any() else lower
    return Reading(*(_bare(present) or _formatted(present)), missing)


def _bare(cells: Cells) -> tuple[Floats, Floats] | None:
    """The fast way, for a column of bare numbers whose first cells settle the mark."""
    start = cells[:200]
    comma = contains(start, ",") and not contains(cells, r"\.")
    try:
        _floats(pc.replace_substring(start, ",", "."))  # Failing on a whole column is slow.
        values = _floats(pc.replace_substring(cells, ",", ".") if comma else cells)
    except pa.ArrowInvalid:
        return None
    if contains(start, r"^-?(0|\d{4,})[.,]|[.,](\d\d?|\d{4,})(e|$)"):  # Not a group of thousands.
        nothing = np.broadcast_to(np.nan, values.shape)
        return (nothing, values) if comma else (values, nothing)
    return None if contains(cells, "[.,]") else (values, values)


def _formatted(cells: Cells) -> tuple[Floats, Floats]:
    encoded = pc.dictionary_encode(cells)
    distinct = encoded.dictionary
    if contains(distinct, "[^ -~]"):
        distinct = pc.utf8_normalize(distinct, "NFKC")
    for pattern, replacement in _REWRITES:
        if contains(distinct, pattern):  # Far cheaper than replacing.
            distinct = pc.replace_substring_regex(distinct, pattern, replacement)

    def under(mark: str, groups: str) -> Floats:
        # Groups of two are the Indian 1,23,456.
        whole = rf"(\d+|[1-9]\d{{0,2}}([{groups}]\d{{2,3}})*[{groups}]\d{{3}})"
        number = rf"^-?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?|inf)$"
        text = pc.if_else(pc.match_substring_regex(distinct, number), distinct, None)
        for group in groups:
            text = pc.replace_substring(text, group, "")
        values = pc.cast(pc.replace_substring(text, ",", "."), pa.float64())
        return _floats(values.take(encoded.indices))

    return under(".", ", '’"), under(",", ". '’")


def _floats(cells: Cells) -> Floats:
    # Adding zero turns −0.0 into 0.0, which a spreadsheet would also have done.
    return np.asarray(pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False) + 0.0)
