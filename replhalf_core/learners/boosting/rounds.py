"""Smooth boosting of a rounded, weighted class mean, for many draws of ξ at once."""

import hashlib
import math
from dataclasses import dataclass

import numpy as np

from replhalf_core.mechanisms.mean import ReplicableMean
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.rounding import GridRounding
from replhalf_core.mechanisms.streams import named
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.jit import kernel

# Weights stop at e^−60: smaller ones add nothing, and subnormal numbers are slow.
_LOWEST_EXPONENT = -60.0


@dataclass(frozen=True)
class Booster:
    """Everything but ξ that two runs share."""

    rounding: GridRounding
    #: The step: a point's weight is μ = min(1, (1 − γ)^(g/2)), where g is its lead so far.
    gamma: float
    #: How closely the stopping rule knows the mean weight: ε/3.
    tolerance: float
    #: The error that no halfspace can avoid.
    best_error: float = 0.0

    @property
    def theta(self) -> float:
        """The margin that a round must give a point for its lead to grow."""
        return self.gamma / (2 + self.gamma)

    @property
    def mean(self) -> ReplicableMean:
        """Estimates E[μ]. Its ρ is a round's small share of the whole, so its cells are widest."""
        return ReplicableMean(self.tolerance, rho=0.0)

    @property
    def stop_level(self) -> float:
        """A point that the vote gets wrong has weight 1, so E[μ] bounds the error."""
        return self.best_error + 2 * self.tolerance


class Boosting:
    """Runs in progress, one for each draw of ξ.

    A round takes the `weighted_sums` of fresh points, in any number of pieces, and then `advance`.
    """

    def __init__(self, booster: Booster, d: int, xi: Keys) -> None:
        self.booster, self._xi = booster, xi
        self.round = 0
        #: Σh for each draw.
        self.votes = np.zeros((len(xi), d))
        #: The draws that the rule has not stopped.
        self.active: Ints = np.arange(len(xi))
        self._histories = [hashlib.blake2b(digest_size=16) for _ in xi]

    def weights(self, signed: Floats) -> Floats:
        """μ for each active draw and each point."""
        decay = math.log1p(-self.booster.gamma) / 2
        weights: Floats = (decay * self.votes[self.active]).astype(np.float32) @ signed.T
        _capped_exp(weights.reshape(-1), np.float32(decay * self.round * self.booster.theta))
        return weights

    def advance(self, sums: Floats, count: int) -> None:
        """Stop the runs whose mean weight is low, and add a weak hypothesis to the others."""
        booster, mean = self.booster, self.booster.mean
        xi = named(self._xi[self.active], f"round {self.round}")
        if self.round:  # Before the first vote, every weight is 1.
            goes_on = mean.round(sums[:, -1] / count, mean.offsets(xi)) > booster.stop_level
            self.active, xi, sums = self.active[goes_on], xi[goes_on], sums[goes_on]
        vertices, rounded = booster.rounding.round(xi, weighted_means(sums))
        self.votes[self.active] += unit(rounded)
        for draw, vertex in zip(self.active, vertices.astype("<i8"), strict=True):
            self._histories[draw].update(vertex.tobytes())
        self.round += 1

    def identity(self) -> Ints:
        """A digest of every round's vertex, for each draw."""
        digests = b"".join(history.digest() for history in self._histories)
        return np.frombuffer(digests, dtype="<i8").reshape(len(self._xi), -1)


def weighted_sums(weights: Floats, signed: Floats) -> Floats:
    """For each row of weights, Σ μ·y·x and, in a last column, Σ μ."""
    totals = weights @ np.ones(len(signed), dtype=np.float32)
    return np.column_stack([weights @ signed, totals]).astype(np.float64)


def weighted_means(sums: Floats) -> Floats:
    """The mean of y·x under μ, from its `weighted_sums`."""
    return sums[:, :-1] / sums[:, -1:]


@kernel(exact=True)
def _capped_exp(values: Floats, shift: np.float32) -> None:
    """min(1, exp(value − shift)) in place, as (e^(x/256))^256, which always vectorises."""
    f32 = np.float32
    for i in range(len(values)):
        x = min(max(values[i] - shift, f32(_LOWEST_EXPONENT)), f32(0)) * f32(1 / 256)
        power = f32(1) + x * (f32(1) + x * (f32(1 / 2) + x * (f32(1 / 6) + x * f32(1 / 24))))
        for _ in range(8):
            power *= power
        values[i] = power
