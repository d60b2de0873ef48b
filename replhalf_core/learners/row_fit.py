"""The algorithm on rows that are in hand, each used at most once."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from replhalf_core.algorithm import solve_and_average
from replhalf_core.learners.averaging.spread import Spread
from replhalf_core.learners.features import Features, dense_rows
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
    signed: Floats | Callable[[Ints], Floats],
    order: Ints,
    recipe: Recipe,
    tick: Tick,
    recorder: Recorder | None = None,
) -> Floats:
    """Cut the rows in `order` into batches. Too few for one batch make a single short one.

    `signed` holds y·x for every row, or gives that for the rows with these numbers.
    """
    m = min(recipe.batch_size, len(order))

    def draw(start: int, count: int) -> Floats:
        rows = order[start * m : (start + count) * m]
        points = signed(rows) if callable(signed) else signed.take(rows, axis=0)
        return points.reshape(count, m, recipe.d)

    batches = Batches(draw, len(order) // m, m, recipe.d, tick, recorder)
    return solve_and_average(batches, recipe.solver, recipe.tau)


def fit_rows(
    spec: ModelSpec, columns: Columns, features: Features, signs: Ints, tick: Tick = no_tick
) -> RowFit:
    """The rows are shuffled first, because files are often sorted by label."""
    recipe, xi, count = spec.recipe, shared_randomness(spec.seed), len(signs)
    order = permutation(int(named(xi, "row order")[0]), count)
    recorder = Recorder(keep=max(100, _SPREAD_NUMBERS // recipe.d))

    def signed_part(rows: Ints) -> Floats:
        return spec.signed(dense_rows(features, rows), signs[rows])

    signed = spec.signed(features, signs) if isinstance(features, np.ndarray) else signed_part
    average = average_rows(signed, order, recipe, tick, recorder)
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
