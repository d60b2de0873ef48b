"""A count's figures, each with its 95% interval."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from replhalf_core.measurement.count import Measurement


@dataclass(frozen=True)
class Estimate:
    """A measured value with its 95% interval."""

    value: float
    low: float
    high: float


def agreement(counted: Measurement) -> Estimate:
    return Estimate(counted.agreement, *counted.interval)


def disagreement(counted: Measurement) -> Estimate:
    low, high = counted.interval
    return Estimate(1 - counted.agreement, 1 - high, 1 - low)


def share_within_eps(counted: Measurement) -> Estimate:
    return Estimate(counted.share_within_eps, *counted.within_eps_interval)


def mean_error(counted: Measurement) -> Estimate:
    """Student's interval over the pairs. One pair says nothing of the spread."""
    if counted.pairs < 2:
        return Estimate(counted.error, 0.0, 1.0)
    spread = float(np.std([pair.mean_error for pair in counted.results], ddof=1))
    reach = float(stdtrit(counted.pairs - 1, 0.975)) * spread / math.sqrt(counted.pairs)
    return Estimate(counted.error, max(0.0, counted.error - reach), min(1.0, counted.error + reach))
