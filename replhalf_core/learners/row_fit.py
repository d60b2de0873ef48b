"""The algorithm on rows that are in hand, each used at most once."""

import math
from dataclasses import dataclass

from replhalf_core.algorithm import solve_and_average
from replhalf_core.learners.averaging.spread import Spread
from replhalf_core.learners.recipe import Recipe
from replhalf_core.mechanisms.streams import named, permutation, shared_randomness
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.batches import Batches, Recorder
from replhalf_core.runtime.workers import Tick, no_tick

MIN_BATCHES_TO_PREDICT = 10
_SPREAD_NUMBERS = 2_000_000


@dataclass(frozen=True)
class RowFit:
    vertex: Ints
    #: A unit vector: one weight a feature, then the intercept's if there is one.
    weights: Floats
    n_batches: int
    #: NaN with too few batches to tell.
    predicted_agreement: float


def average_rows(
    signed: Floats, order: Ints, recipe: Recipe, tick: Tick, recorder: Recorder | None = None
) -> Floats:
    """Cut the rows in `order` into batches. Too few for one batch make a single short one."""
    m = min(recipe.batch_size, len(order))

    def draw(start: int, count: int) -> Floats:
        return signed.take(order[start * m : (start + count) * m].reshape(count, m), axis=0)

    batches = Batches(draw, len(order) // m, m, recipe.d, tick, recorder)
    return solve_and_average(batches, recipe.solver, recipe.tau)


def fit_rows(signed: Floats, recipe: Recipe, seed: int, tick: Tick = no_tick) -> RowFit:
    """Fit signed points y·x. They are shuffled first, because files are often sorted by label."""
    xi = shared_randomness(seed)
    order = permutation(int(named(xi, "row order")[0]), len(signed))
    recorder = Recorder(keep=max(100, _SPREAD_NUMBERS // recipe.d))
    decision = recipe.decide(average_rows(signed, order, recipe, tick, recorder), xi)
    n_batches, agreement = max(1, len(signed) // recipe.batch_size), math.nan
    if n_batches >= MIN_BATCHES_TO_PREDICT:
        spread = Spread.of(recorder.solutions)
        agreement = spread.agreement(n_batches, recipe.rounding, recipe.k)
    return RowFit(decision.vertex[0], decision.weights[0], n_batches, agreement)
