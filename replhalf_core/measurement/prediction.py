"""What a count should cost, before any pair is counted."""

from replhalf_core.learners.averaging.pilot import run_seconds
from replhalf_core.learners.averaging.tolerance import points_to_test
from replhalf_core.measurement.experiment import Experiment

# For one core of an ordinary laptop, like the planner's own cost model.
_PAIR_SECONDS, _NUMBER_SECONDS, _PRODUCT_SECONDS = 2e-3, 4e-9, 5e-11


def deciding_seconds(experiment: Experiment) -> float:
    """What a pair costs once its averages are known: projecting, rounding and testing."""
    plan = experiment.averaging
    d, k = plan.recipe.d, plan.recipe.k
    tested = points_to_test(experiment.settings.eps)
    numbers = 4 * k * (d - k / 2) + 2 * plan.recipe.rounding.cost(k)
    each_draw = numbers * _NUMBER_SECONDS + tested * (d + 30) * _PRODUCT_SECONDS
    return _PAIR_SECONDS + run_seconds(tested, d) + plan.draws_per_pair * each_draw
