"""Numbers that stand for a missing value, such as −9 and 9999."""

import re
from itertools import takewhile

import numpy as np

from replhalf_core.runtime.arrays import Floats

_USUAL_CODE = re.compile(r"-[178]|-?9+[78]?(\.9+)?")


def guess_codes(values: Floats) -> tuple[float, ...]:
    """The usual codes at either end of a column that lie far outside its other values."""
    numbers = values[np.isfinite(values)]
    if not len(numbers) or not (_is_usual(numbers.min()) or _is_usual(numbers.max())):
        return ()
    distinct = np.unique(numbers)
    ends = {*takewhile(_is_usual, distinct), *takewhile(_is_usual, distinct[::-1])}
    others = distinct[~np.isin(distinct, list(ends))]
    if len(others) < 2:
        return ()
    return tuple(float(code) for code in sorted(ends) if _stands_apart(code, others, numbers))


def _is_usual(value: float) -> bool:
    return bool(_USUAL_CODE.fullmatch(f"{value:.15g}"))


def _stands_apart(code: float, others: Floats, numbers: Floats) -> bool:
    low, high = float(others[0]), float(others[-1])
    gap = max(low - code, code - high)
    if 0 < code < 100 and np.count_nonzero(numbers == code) < max(2, len(numbers) / 100):
        return False  # A rare 9 or 99 is what the tail of a count looks like.
    if code < 0 <= low and len(others) >= 5 and gap > 5 * np.median(np.diff(others)):
        return True  # Nothing else is negative.
    return gap > 2 * (high - low)
