"""What a plan's error and cost should be, before any pair is counted."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.learners.averaging.learner import AveragingLearner
from replhalf_core.learners.averaging.pilot import Pilot, run_pilot, run_seconds
from replhalf_core.learners.averaging.tolerance import points_to_test
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.mechanisms.rounding import ROUNDINGS
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.cache import BoundedCache
from replhalf_core.runtime.workers import Tick, no_tick

_MOST_DRAWS = 300
# For one core of an ordinary laptop, like the planner's own cost model.
_PAIR_SECONDS, _NUMBER_SECONDS, _PRODUCT_SECONDS = 2e-3, 4e-9, 5e-11

_predictions = BoundedCache(megabytes=4)


@dataclass(frozen=True)
class ErrorPrediction:
    mean: float
    share_within_eps: float


def pilot_of(experiment: Experiment, tick: Tick = no_tick) -> Pilot:
    learner, batch_size = experiment.learner, experiment.plan.batch_size
    assert isinstance(learner, AveragingLearner)
    assert batch_size is not None
    return run_pilot(experiment.population, learner.solver, batch_size, tick)


def predict_error(experiment: Experiment) -> ErrorPrediction:
    """Project and round the pilot's average under draws of ξ that no count uses."""
    population, learner, plan = experiment.population, experiment.learner, experiment.plan
    eps = experiment.settings.eps

    def compute() -> ErrorPrediction:
        xi = numbered(key_of("pilot", "xi"), min(_MOST_DRAWS, 3 * plan.draws_per_pair))
        models = learner.decide(population, plan, pilot_of(experiment).mean, xi, no_tick)
        errors = population.errors(models.weights, key_of("pilot", "errors"), points_to_test(eps))
        within = np.mean(errors <= experiment.error_target)
        return ErrorPrediction(float(errors.mean()), float(within))

    grid = (plan.batch_size, plan.k, plan.L, plan.rounding, plan.draws_per_pair)
    return _predictions.get((population.key, learner.name, eps, *grid), compute)


def deciding_seconds(experiment: Experiment) -> float:
    """What a pair costs once its averages are known: projecting, rounding and testing."""
    plan, d = experiment.plan, experiment.population.d
    assert plan.k is not None
    assert plan.rounding is not None
    tested = points_to_test(experiment.settings.eps)
    numbers = 4 * plan.k * (d - plan.k / 2) + 2 * ROUNDINGS[plan.rounding].cost(plan.k)
    each_draw = numbers * _NUMBER_SECONDS + tested * (d + 30) * _PRODUCT_SECONDS
    return _PAIR_SECONDS + run_seconds(tested, d) + plan.draws_per_pair * each_draw
