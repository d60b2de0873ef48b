"""How fine or coarse the rounding may be, for both targets to hold. All of it is predicted."""

from bisect import bisect_left

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.learners.averaging import tolerance
from replhalf_core.learners.averaging.choice import choice_of
from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.prediction import pilot_of
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import cached


def predicted_range(experiment: Experiment) -> tuple[float, float] | None:
    """The least and the greatest value of its parameter. None if no value meets both targets."""
    plan, pilot, settings = experiment.averaging, pilot_of(experiment), experiment.settings
    if not settings.is_promised:
        return None
    rounding, d, k = plan.recipe.rounding, plan.recipe.d, plan.recipe.k
    turns = _turns(experiment.population, pilot.mean, settings.eps)
    length = float(np.linalg.norm(pilot.mean))

    def agrees(value: float) -> bool:
        agreement = pilot.spread.agreement(plan.n_batches, rounding.with_value(value), k)
        return agreement >= 1 - settings.rho

    def errs(value: float) -> bool:
        cosines = choice_of(rounding.name).cosines(rounding.with_value(value), length, d, k)
        return not tolerance.is_bearable(turns, cosines, failures=DELTA)

    fine_to_coarse = plan.suggested.offered(k)[:: 1 if rounding.parameter.larger_is_coarser else -1]
    first, end = (bisect_left(fine_to_coarse, True, key=test) for test in (agrees, errs))
    working = fine_to_coarse[first:end]
    return (min(working), max(working)) if working else None


@cached(megabytes=4)
def _turns(population: Population, mean: Floats, eps: float) -> Floats:
    allowed = tolerance.allowed_error(population, eps)
    return tolerance.probe_of(population, eps).bearable_turns(mean, allowed)
