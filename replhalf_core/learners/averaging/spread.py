"""How widely batch solutions scatter, and the agreement that follows from it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import gammaincinv

from replhalf_core.mechanisms.rounding import Rounding
from replhalf_core.runtime.arrays import Floats

_QUANTILES = (np.arange(24) + 0.5) / 24
_SHAPE_SOLUTIONS = 256


@dataclass(frozen=True)
class Spread:
    #: σ², the total variance of one batch's solution.
    variance: float
    #: The standard error of that estimate.
    variance_error: float
    #: Over how many directions, in effect, the variance is shared.
    directions: float
    #: The length of the solutions' mean.
    length: float

    @classmethod
    def of(cls, solutions: Floats) -> "Spread":
        """Estimate it from at least two solutions, (count, d)."""
        count, d = solutions.shape
        mean = solutions.mean(axis=0, dtype=np.float64)
        centred = solutions - mean
        squares = np.einsum("ij,ij->i", centred, centred) * count / (count - 1)
        # For independent solutions, the mean square of an inner product is tr Σ².
        some = centred[:_SHAPE_SOLUTIONS]
        products = (some @ some.T)[np.triu_indices(len(some), 1)]
        directions = squares[:_SHAPE_SOLUTIONS].mean() ** 2 / max(np.mean(products**2), 1e-300)
        error = squares.std() / math.sqrt(count)
        values = (squares.mean(), error, np.clip(directions, 1, d), np.linalg.norm(mean))
        return cls(*map(float, values))

    def at_most(self) -> "Spread":
        """The spread to plan for: one standard error above the estimate."""
        return replace(self, variance=self.variance + self.variance_error, variance_error=0.0)

    @cached_property
    def _gaps(self) -> list[float]:
        """Quantiles of the distance between two solutions, if they were normal."""
        shape = self.directions / 2
        return list(np.sqrt(2 * self.variance * gammaincinv(shape, _QUANTILES) / shape))

    def agreement(self, n_batches: int, rounding: Rounding, k: int) -> float:
        """The predicted chance that two averages of `n_batches` round to one vertex."""
        gaps = (gap / math.sqrt(n_batches) for gap in self._gaps)
        chances = [rounding.predicted_agreement(gap, k, self.length) for gap in gaps]
        return float(sum(chances) / len(chances))

    def batches_for(self, agreement: float, rounding: Rounding, k: int) -> int:
        """The fewest batches that are predicted to reach `agreement`."""
        too_few, enough = 0, 1
        while self.agreement(enough, rounding, k) < agreement:
            too_few, enough = enough, 8 * enough
        while enough - too_few > max(1, enough // 1000):
            middle = (too_few + enough) // 2
            if self.agreement(middle, rounding, k) >= agreement:
                enough = middle
            else:
                too_few = middle
        return enough
