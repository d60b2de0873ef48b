"""The algorithm on rows that are in hand, each used at most once."""

import math
from dataclasses import dataclass, replace

from replhalf_core.algorithm import solve_and_average
from replhalf_core.learners.averaging.spread import Spread
from replhalf_core.learners.recipe import Recipe
from replhalf_core.learners.row_checks import first_copies, summarise
from replhalf_core.learners.saved.record import Columns, ModelSpec, Record
from replhalf_core.mechanisms.streams import named, permutation, shared_randomness
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.batches import Batches, Recorder
from replhalf_core.runtime.workers import Tick, no_tick

MIN_BATCHES_TO_PREDICT = 10
_SPREAD_NUMBERS = 2_000_000


@dataclass(frozen=True)
class RowFit:
    record: Record
    n_batches: int
    #: The rows that are not copies of others.
    independent_rows: int
    #: None with too few batches to tell.
    spread: Spread | None


def average_rows(
    signed: Floats, order: Ints, recipe: Recipe, tick: Tick, recorder: Recorder | None = None
) -> Floats:
    """Cut the rows in `order` into batches. Too few for one batch make a single short one."""
    m = min(recipe.batch_size, len(order))

    def draw(start: int, count: int) -> Floats:
        return signed.take(order[start * m : (start + count) * m].reshape(count, m), axis=0)

    batches = Batches(draw, len(order) // m, m, recipe.d, tick, recorder)
    return solve_and_average(batches, recipe.solver, recipe.tau)


def fit_rows(
    spec: ModelSpec, columns: Columns, features: Floats, signs: Ints, tick: Tick = no_tick
) -> RowFit:
    """The rows are shuffled first, because files are often sorted by label."""
    recipe, xi, count = spec.recipe, shared_randomness(spec.seed), len(signs)
    order = permutation(int(named(xi, "row order")[0]), count)
    recorder = Recorder(keep=max(100, _SPREAD_NUMBERS // recipe.d))
    average = average_rows(spec.signed(features, signs), order, recipe, tick, recorder)
    decision = recipe.decide(average, xi)
    vertex, weights = decision.vertex[0], decision.weights[0]

    n_batches, independent = max(1, count // recipe.batch_size), len(first_copies(features))
    spread, agreement = None, math.nan
    if n_batches >= MIN_BATCHES_TO_PREDICT:
        spread = Spread.of(recorder.solutions)
        # Copies add batches, but bring the average no closer to another lab's.
        widened = replace(spread, variance=spread.variance * count / independent)
        agreement = widened.agreement(n_batches, recipe.rounding, recipe.k)
    summary = summarise(spec, weights, features, signs)
    record = Record(spec, columns, vertex, weights, count, agreement, summary)
    return RowFit(record, n_batches, independent, spread)
