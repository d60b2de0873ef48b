"""How much projection and rounding the error can bear, found by simulation on a pilot.

The projection is a uniformly random rotation. So the output is w̄ turned by some angle θ toward a
uniformly random direction, and k and L decide only the law of θ. That splits the simulation in
two: how far w̄ may turn toward each direction, and how far each (k, L) turns it.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.rounding import GridRounding
from replhalf_core.mechanisms.streams import key_of, normal, numbered
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.jit import kernel

#: Grid lengths are whole hundredths up to 2, as on the slider.
GRID_STEP, MAX_GRID_STEPS = 0.01, 200
# Half of the failures that are promised: the simulation has noise of its own.
_PLANNED_FAILURES = 0.025
_DIRECTIONS = 256
TURNS = 1500


def points_to_test(eps: float) -> int:
    """Enough test points to tell an error of ε to within a tenth of it."""
    return max(4000, math.ceil(100 / eps))


@dataclass(frozen=True)
class Probe:
    """Pilot points, and their inner products with random directions."""

    points: Floats
    directions: Floats
    products: Floats

    def bearable_turns(self, mean: Floats, allowed_error: float) -> Floats:
        """For each direction, sorted, the tan θ at which the error passes `allowed_error`.

        Several averages, as rows, share the directions between them.
        """
        means = unit(np.atleast_2d(mean)).astype(np.float32)
        turns = np.empty((len(self.directions), 2))
        allowed, each = int(allowed_error * len(self.points)), len(turns) // len(means)
        for number, w in enumerate(means):
            its = slice(number * each, (number + 1) * each)
            along = self.directions[its] @ w
            lengths = np.linalg.norm(self.directions[its] - np.outer(along, w), axis=1)
            _bisect_turns(self.points @ w, self.products[its], along, lengths, allowed, turns[its])
        return np.sort(turns[: each * len(means)].ravel())


@cached(megabytes=64)
def probe_of(population: Population, eps: float) -> Probe:
    count = min(points_to_test(eps), max(2000, 5_000_000 // population.d))
    points = population.signed_points(key_of("pilot", "test"), count)
    directions = normal(numbered(key_of("pilot", "directions"), _DIRECTIONS), population.d)
    return Probe(points, directions, directions @ points.T)


def allowed_error(population: Population, eps: float) -> float:
    """The error target, or a little less where a small table's errors come in whole rows.

    Many models may then lie right on the target, and the luck of the test points would judge them.
    """
    target, step = population.best_error + eps, population.error_step
    noise = math.sqrt(target * abs(1 - target) / points_to_test(eps))
    if step <= noise:
        return target
    return min(target, (max(0, math.floor((target - 2 * noise) / step)) + 0.5) * step)


def is_bearable(turns: Floats, cosines: Floats) -> bool:
    """Whether failures are rare, if w̄ is turned by angles with these cosines."""
    cosines = np.clip(cosines, 1e-9, 1)
    tangents = np.sort(np.sqrt(1 - cosines**2) / cosines)
    return bool(
        np.searchsorted(turns, tangents, side="right").mean() / len(turns) <= _PLANNED_FAILURES
    )


def grid_cosines(rounding: GridRounding, length: float, d: int, k: int) -> Floats:
    """The cosine between a w̄ of this `length` and the output, for many draws of ξ."""
    kept, along, across = _simulated_draws(d, k)
    noise = rounding.L * math.sqrt(rounding.variance)
    forward = length * kept * math.sqrt(d / k) + noise * along
    cosines: Floats = kept * forward / np.hypot(forward, noise * across)
    return cosines


def coarsest_grid(
    turns: Floats, length: float, d: int, k: int, rounding: type[GridRounding]
) -> float | None:
    """The largest L that keeps failures rare for a w̄ of this `length`, or None if none does."""
    bearable, too_coarse = 0, MAX_GRID_STEPS + 1
    while too_coarse - bearable > 1:
        steps = 1 if too_coarse > MAX_GRID_STEPS and not bearable else (bearable + too_coarse) // 2
        cosines = grid_cosines(rounding(steps * GRID_STEP), length, d, k)
        if is_bearable(turns, cosines):
            bearable = steps
        else:
            too_coarse = steps
    return round(bearable * GRID_STEP, 2) if bearable else None


@lru_cache(maxsize=256)
def _simulated_draws(d: int, k: int) -> tuple[Floats, Floats, Floats]:
    """The share of w̄'s length that is kept, and the rounding noise along it and across it."""
    generator = np.random.default_rng(key_of("pilot", "turns"))
    along = generator.standard_normal(TURNS)
    across = np.sqrt(2 * generator.standard_gamma((k - 1) / 2, TURNS))
    inside = generator.standard_gamma(k / 2, TURNS)
    outside = generator.standard_gamma((d - k) / 2, TURNS)
    return np.sqrt(inside / (inside + outside)), along, across


@kernel()
def _bisect_turns(
    margins: Floats, products: Floats, along: Floats, lengths: Floats, allowed: int, turns: Floats
) -> None:
    for row in range(len(products)):
        for side in range(2):
            low, high = 0.0, math.pi / 2
            for _ in range(10):
                angle = (low + high) / 2
                across = np.float32((2 * side - 1) * math.tan(angle) / max(lengths[row], 1e-9))
                forward = np.float32(1) - across * along[row]
                wrong = np.int32(0)
                for j in range(len(margins)):
                    is_wrong = forward * margins[j] + across * products[row, j] <= 0
                    wrong = np.int32(wrong + np.int32(is_wrong))
                if wrong <= allowed:
                    low = angle
                else:
                    high = angle
            turns[row, side] = math.tan(low)
