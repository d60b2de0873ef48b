"""What a plan's error and cost should be, before any pair is counted."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.pilot import Pilot, run_pilot, run_seconds
from replhalf_core.learners.averaging.tolerance import points_to_test
from replhalf_core.learners.recipe import Recipe
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, no_tick

_MOST_DRAWS = 300
# For one core of an ordinary laptop, like the planner's own cost model.
_PAIR_SECONDS, _NUMBER_SECONDS, _PRODUCT_SECONDS = 2e-3, 4e-9, 5e-11


@dataclass(frozen=True)
class ErrorPrediction:
    mean: float
    share_within_eps: float


def pilot_of(experiment: Experiment, tick: Tick = no_tick) -> Pilot:
    recipe = experiment.averaging.recipe
    return run_pilot(experiment.population, recipe.solver, recipe.batch_size, tick)


def predict_error(experiment: Experiment) -> ErrorPrediction:
    """Project and round the pilot's average under draws of ξ that no count uses."""
    draws = min(_MOST_DRAWS, 3 * experiment.plan.draws_per_pair)
    recipe, eps = experiment.averaging.recipe, experiment.settings.eps
    return _error_of(experiment.population, recipe, eps, draws)


@cached(megabytes=4)
def _error_of(population: Population, recipe: Recipe, eps: float, draws: int) -> ErrorPrediction:
    mean = run_pilot(population, recipe.solver, recipe.batch_size, no_tick).mean
    weights = recipe.decide(mean, numbered(key_of("pilot", "xi"), draws)).weights
    errors = population.errors(weights, key_of("pilot", "errors"), points_to_test(eps))
    within = np.mean(errors <= population.best_error + eps)
    return ErrorPrediction(float(errors.mean()), float(within))


def deciding_seconds(experiment: Experiment) -> float:
    """What a pair costs once its averages are known: projecting, rounding and testing."""
    plan = experiment.averaging
    d, k = plan.recipe.d, plan.recipe.k
    tested = points_to_test(experiment.settings.eps)
    numbers = 4 * k * (d - k / 2) + 2 * plan.recipe.rounding.cost(k)
    each_draw = numbers * _NUMBER_SECONDS + tested * (d + 30) * _PRODUCT_SECONDS
    return _PAIR_SECONDS + run_seconds(tested, d) + plan.draws_per_pair * each_draw
