"""How fine or coarse the rounding may be, for both targets to hold. All of it is predicted."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.learners.averaging import tolerance
from replhalf_core.learners.averaging.codebook_choice import affordable_sizes, simulated_cosines
from replhalf_core.learners.averaging.learner import AveragingPlan
from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.prediction import pilot_of
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.rounding import Rounding
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import cached

_GRID_LENGTHS = [
    round(step * tolerance.GRID_STEP, 2) for step in range(1, tolerance.MAX_GRID_STEPS + 1)
]


def predicted_range(experiment: Experiment) -> tuple[float, float] | None:
    """The least and the greatest L, or codebook size. None if no value meets both targets."""
    plan, pilot, settings = experiment.averaging, pilot_of(experiment), experiment.settings
    rounding, d, k = plan.recipe.rounding, plan.recipe.d, plan.recipe.k
    turns = _turns(experiment.population, pilot.mean, settings.eps)

    def agrees(other: Rounding) -> bool:
        return pilot.spread.agreement(plan.n_batches, other, k) >= 1 - settings.rho

    if isinstance(rounding, Codebook):

        def book(size: float) -> Codebook:
            return replace(rounding, codebook_size=int(size))

        def is_accurate(size: float) -> bool:
            return tolerance.is_bearable(turns, simulated_cosines(book(size), d, k), failures=DELTA)

        return _between(codebook_sizes(plan), is_accurate, lambda size: agrees(book(size)))
    kind, length = type(plan.recipe.grid), float(np.linalg.norm(pilot.mean))
    coarsest = tolerance.coarsest_grid(turns, length, d, k, kind, failures=DELTA) or 0.0
    return _between(_GRID_LENGTHS, lambda L: agrees(kind(L)), lambda L: coarsest >= L)


def codebook_sizes(plan: AveragingPlan) -> list[int]:
    """The sizes to offer: the quick ones, unless the planner itself had to go beyond them."""
    k, suggested = plan.recipe.k, plan.suggested.parameters["codebook_size"]
    return affordable_sizes(k, slow=suggested > affordable_sizes(k)[-1])


def _between(
    values: Sequence[float],
    is_large_enough: Callable[[float], bool],
    is_small_enough: Callable[[float], bool],
) -> tuple[float, float] | None:
    first = bisect_left(values, True, key=is_large_enough)
    end = bisect_left(values, True, key=lambda value: not is_small_enough(value))
    return (values[first], values[end - 1]) if first < end else None


@cached(megabytes=4)
def _turns(population: Population, mean: Floats, eps: float) -> Floats:
    allowed = tolerance.allowed_error(population, eps)
    return tolerance.probe_of(population, eps).bearable_turns(mean, allowed)
