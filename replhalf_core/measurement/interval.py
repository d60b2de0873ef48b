"""A 95% interval for a rate that was counted in clusters."""

from collections.abc import Sequence

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

#: A count that is left to itself wants an interval this tight, and never takes more pairs than so.
HALF_WIDTH, MOST_PAIRS = 0.02, 2000
# So few pairs may look alike by luck.
_FEWEST_PAIRS = 20


def rate_interval(successes: Sequence[int], trials_each: int) -> tuple[float, float]:
    """The interval for a rate, from each pair's successes in `trials_each` draws of ξ.

    Draws on one pair are not independent, so the pair is the unit. This is Clopper–Pearson on an
    effective number of trials (Korn and Graubard, 1998), which follows from how much the pairs
    differ. One imagined all-or-nothing pair is added to that variance, in case a few pairs look
    alike by luck. If nothing varied at all, each pair counts as a single trial.

    >>> [round(end, 3) for end in rate_interval([100] * 20, trials_each=100)]
    [0.832, 1.0]
    """
    rates = np.asarray(successes) / trials_each
    pairs, rate = len(rates), float(rates.mean())
    effective = float(pairs)
    if pairs > 1 and 0 < rate < 1:
        most = rate * (1 - rate)
        variance = (float(np.sum((rates - rate) ** 2)) + most) / (pairs * (pairs - 1))
        widening = float(ndtri(0.975) / stdtrit(pairs - 1, 0.975)) ** 2
        effective = float(np.clip(widening * most / variance, pairs, pairs * trials_each))
    hits, misses = rate * effective, (1 - rate) * effective
    low = float(betaincinv(hits, misses + 1, 0.025)) if rate > 0 else 0.0
    high = float(betaincinv(hits + 1, misses, 0.975)) if rate < 1 else 1.0
    return low, high


def half_width(successes: Sequence[int], trials_each: int) -> float:
    """How far the further end of the interval is from the rate."""
    low, high = rate_interval(successes, trials_each)
    rate = sum(successes) / (len(successes) * trials_each)
    return max(rate - low, high - rate)


def is_precise(successes: Sequence[int], trials_each: int, within: float = HALF_WIDTH) -> bool:
    """Whether a count may stop, as far as its interval goes."""
    return len(successes) >= _FEWEST_PAIRS and half_width(successes, trials_each) <= within
