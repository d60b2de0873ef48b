"""A count's figures, each with its 95% interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from replhalf_core.measurement.count import Measurement
from replhalf_core.runtime.arrays import Floats


@dataclass(frozen=True)
class Estimate:
    """A measured value with its 95% interval."""

    value: float
    low: float
    high: float


def agreement(counted: Measurement) -> Estimate:
    return Estimate(counted.agreement, *counted.interval)


def share_within_eps(counted: Measurement) -> Estimate:
    return Estimate(counted.share_within_eps, *counted.within_eps_interval)


def mean_error(counted: Measurement) -> Estimate:
    return mean_share([pair.mean_error for pair in counted.results])


def mean_share(shares: Sequence[float]) -> Estimate:
    """Student's interval, from one share for each pair. One pair says nothing of the spread."""
    pairs, mean = len(shares), sum(shares) / len(shares)
    if pairs < 2:
        return Estimate(mean, 0.0, 1.0)
    reach = student_reach(shares)
    return Estimate(mean, max(0.0, mean - reach), min(1.0, mean + reach))


def student_reach(values: Sequence[float] | Floats) -> float:
    """How far the 95% interval of their mean reaches to either side."""
    count = len(values)
    return float(stdtrit(count - 1, 0.975) * np.std(values, ddof=1)) / math.sqrt(count)
