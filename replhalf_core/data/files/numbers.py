"""Cells to numbers: decimal marks, thousands separators, signs and missing values."""

from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from replhalf_core.runtime.arrays import Bools, Floats

# An Arrow array of strings: a fifth of the memory of Python's, and searched in compiled code.
Cells: TypeAlias = Any
DecimalMark: TypeAlias = Literal["point", "comma"]

MARKS = ("point", "comma")
MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "nd"}
    | {"n.d.", "?", "-", "--", "–", "—", ".", "..", "\\n", "#n/a", "#na", "#nv", "#null!", "#num!"}
    | {"#div/0!", "#value!", "#ref!", "#name?"}
)
_REWRITES = (
    (r"[−–]", "-"),
    (r"^'|^\+|\s?[$€£¥₹]\s?", ""),
    (r"^\(([^-+].*)\)$|^([^-+].*)-$", r"-\1\2"),
    (r"\s?%$", "e-2"),
    (r"^(-?)(∞|infinity)$", r"\1inf"),
    (r"^(true|yes)$", "1"),
    (r"^(false|no)$", "0"),
)


class Numbers(NamedTuple):
    """A column read with each decimal mark. The two differ only in cells such as 1,234."""

    point: Floats  # NaN where a cell is no number
    comma: Floats
    missing: Bools
    mark: str  # what the other cells show: "point", "comma", "point and comma" or ""


def contains(cells: Cells, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def read_numbers(cells: Cells) -> Numbers:
    text = pc.ascii_lower(cells)
    missing = pc.is_in(text, pa.array(MISSING)).to_numpy(zero_copy_only=False)
    if contains(text.filter(~missing), r"[^-\d.,e]|-$"):  # Most columns need no rewriting.
        text = pc.utf8_normalize(text, "NFKC")
        for pattern, replacement in (each for each in _REWRITES if contains(text, each[0])):
            text = pc.replace_substring_regex(text, pattern, replacement)
    point, comma = _read_with(text, ".", ", '’"), _read_with(text, ",", ". '’")
    no_point, no_comma = np.isnan(point), np.isnan(comma)
    only = {"point": no_comma & ~no_point, "comma": no_point & ~no_comma}
    point, comma = np.where(no_point, comma, point), np.where(no_comma, point, comma)
    return Numbers(point, comma, missing, " and ".join(mark for mark in only if only[mark].any()))


def _read_with(text: Cells, mark: str, groups: str) -> Floats:
    # Groups of two are the Indian 1,23,456.
    whole = rf"(\d+|[1-9]\d{{0,2}}([{groups}]\d{{2,3}})*[{groups}]\d{{3}})"
    number = rf"^[-+]?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?|inf)$"
    text = pc.if_else(pc.match_substring_regex(text, number), text, None)
    if contains(text, f"[{groups}]"):
        text = pc.replace_substring_regex(text, f"[{groups}]", "")
    values = pc.replace_substring(text, ",", ".").cast(pa.float64())
    # Adding zero turns −0.0 into 0.0, which a spreadsheet would also have done.
    return np.asarray(values.to_numpy(zero_copy_only=False) + 0.0)


def usual_mark(doubtful: Cells, present: int, separator: str) -> str | None:
    """For cells that nothing settles. Beside 950 or between semicolons, 1.234 may be thousands."""
    is_alone = len(doubtful) == present and separator != ";"
    return "point" if not contains(doubtful, ",") and (is_alone or separator == ",") else None
