"""Whether a counted rate meets its target, by a test that may be consulted after every pair.

A 95% interval that is consulted again and again clears a false target far more often than one time
in twenty. This is a test by betting instead (after Waudby-Smith and Ramdas). A gambler starts with
1, and stakes part of it on each pair beating the target. If the true rate is at most the target,
the game is at best fair, so the chance of ever holding 20 is at most 1 in 20 (Ville's inequality).
That is so however the pairs differ, and whenever the count stops.
"""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from replhalf_core.measurement.interval import rate_interval
from replhalf_core.runtime.arrays import Floats

Verdict: TypeAlias = Literal["kept", "missed", "undecided"]

# A promise is kept only if both its targets are, but missed if either is: hence 1 in 40 for each.
_TO_KEEP, _TO_MISS = 20, 40
# Stands in for earlier pairs, so that the first stake is a half.
_IMAGINED_GAIN, _IMAGINED_SQUARE = 0.025, 0.05


def judge(successes: Sequence[int], trials_each: int, target: float) -> Verdict:
    """From each pair's successes, in the order of counting. The 95% interval must concur.

    >>> [judge([95] * pairs, 100, target=0.9) for pairs in (20, 60)], judge([50] * 20, 100, 0.9)
    (['undecided', 'kept'], 'missed')
    """
    low, high = rate_interval(successes, trials_each)
    if low >= target and progress_to_kept(successes, trials_each, target) >= 1:
        return "kept"
    shortfalls = (target - np.asarray(successes) / trials_each) / (1 - target)
    if high < target and _most_log_wealth(shortfalls, trials_each) >= math.log(_TO_MISS):
        return "missed"
    return "undecided"


def progress_to_kept(successes: Sequence[int], trials_each: int, target: float) -> float:
    """The share of the evidence for "kept" that is in. It grows about evenly with the pairs."""
    gains = np.asarray(successes) / trials_each / target - 1
    return _most_log_wealth(gains, trials_each) / math.log(_TO_KEEP)


def _most_log_wealth(gains: Floats, trials_each: int) -> float:
    """Each gain is at least −1. Each stake is the one that would have done best on earlier ones."""
    earlier = np.concatenate([[0.0], gains[:-1]])
    best = (np.cumsum(earlier) + _IMAGINED_GAIN) / (np.cumsum(earlier**2) + _IMAGINED_SQUARE)
    # The fewer the trials, the likelier a pair that loses the whole stake.
    stakes = np.clip(best, 0, 1 - 0.5 / trials_each)
    return max(0.0, float(np.cumsum(np.log1p(stakes * gains)).max()))
