"""Slopes and windows read off the points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from replhalf_core.features.tradeoffs.computing.points import Point
from replhalf_core.learners.protocol import DELTA

#: Disagreement cannot pass 1, so its curve bends away from the power law above about this.
STRAIGHT_BELOW = 0.3
_FEWEST_POINTS, _FEWEST_PAIRS = 3, 10


@dataclass(frozen=True)
class PowerLaw:
    """y = factor · x^exponent, by least squares on log axes."""

    exponent: float
    factor: float
    xs: tuple[float, ...]
    #: Half the exponent's 95% interval, where the points were measured.
    half_width: float | None = None

    def at(self, x: float) -> float:
        return float(self.factor * x**self.exponent)


def power_law(xs: Sequence[float], ys: Sequence[float]) -> PowerLaw | None:
    if len(xs) < _FEWEST_POINTS or min(ys) <= 0:
        return None
    exponent, log_factor = np.polyfit(np.log(xs), np.log(ys), 1)
    return PowerLaw(float(exponent), math.exp(log_factor), tuple(xs))


def disagreement_law(points: Sequence[Point]) -> PowerLaw | None:
    """Through the measured disagreement, with a jackknife's interval.

    Pair i of every point shares its first batches and its ξ, so the points are not independent.
    The jackknife leaves out pair i of all of them at once.
    """
    misses = {
        point.x: np.array([1 - p.matches / counted.draws_per_pair for p in counted.results])
        for point in points
        if (counted := point.measurement)
        and counted.pairs >= _FEWEST_PAIRS
        and 1 - point.predicted_agreement <= STRAIGHT_BELOW
    }
    misses = {x: rates for x, rates in misses.items() if np.count_nonzero(rates) > 1}
    law = power_law(list(misses), [rates.mean() for rates in misses.values()])
    if law is None:
        return None
    pairs = max(map(len, misses.values()))
    without = [
        [rates[np.arange(len(rates)) != pair].mean() for pair in range(pairs)]
        for rates in misses.values()
    ]
    slopes = np.polyfit(np.log(law.xs), np.log(without), 1)[0]
    half_width = stdtrit(pairs - 1, 0.975) * math.sqrt((pairs - 1) * slopes.var())
    return PowerLaw(law.exponent, law.factor, law.xs, float(half_width))


def predicted_window(points: Sequence[Point]) -> tuple[float, float] | None:
    """The widest stretch of x where the predicted curves meet both targets."""
    predicted = [(p, p.predicted_error) for p in points if p.predicted_error]
    if len(predicted) < 2:
        return None
    known = np.log([point.x for point, _ in predicted])
    fine = np.union1d(np.linspace(known[0], known[-1], 2000), known)
    agreement = np.interp(fine, known, [point.predicted_agreement for point, _ in predicted])
    within = np.interp(fine, known, [error.share_within_eps for _, error in predicted])
    holds = (agreement >= 1 - points[0].experiment.settings.rho) & (within >= 1 - DELTA)
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2)
    if not len(edges):
        return None
    start, end = max(edges, key=lambda edge: edge[1] - edge[0])
    return math.exp(fine[start]), math.exp(fine[end - 1])
