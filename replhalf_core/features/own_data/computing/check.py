"""A check of the prediction: a count on the table's own rows, each used once."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.features.own_data.computing.answer import Question
from replhalf_core.learners.row_checks import first_copies
from replhalf_core.learners.row_fit import average_rows
from replhalf_core.learners.tuning.frontier import find_frontier
from replhalf_core.mechanisms.streams import key_of, permutation, shared_randomness
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.workers import Tick, no_tick

#: A third of these is the least pilot worth having.
FEWEST_ROWS_TO_CHECK = 90
_MOST_PILOT_ROWS, _MOST_SPLITS, _DRAWS = 2000, 20, 100
_TEST_NUMBERS, _CHECK_NUMBERS = 250_000, 20_000_000


@dataclass(frozen=True)
class Check:
    """A prediction from some rows, and the count on disjoint halves of the others.

    The splits reuse the same rows, so they are not independent samples, and there is no interval.
    """

    pilot_rows: int
    predicted_agreement: float
    predicted_error: float
    rows_each: int
    agreement: float
    #: The mean error of one half's model on the other half.
    error: float
    splits: int
    draws_per_split: int
    #: For each split, under how many draws of ξ the two halves gave the same model.
    matches: list[int]


def check_by_counting(
    question: Question, error: float, seed: int, data_seed: int, tick: Tick = no_tick
) -> Check | None:
    """Plan afresh on a part of the table, for about this error. None if it has too few rows."""
    table = question.table
    rows = first_copies(table.features)
    if len(rows) < FEWEST_ROWS_TO_CHECK:
        return None
    rows = rows[permutation(key_of("check", data_seed), len(rows))]
    pilot, rest = np.split(rows, [min(len(rows) // 3, _MOST_PILOT_ROWS)])
    goal = (len(rest) // 2, question.eps, question.rho, question.rounding)
    frontier = find_frontier(table.features[pilot], table.labels[pilot], *goal, tick)
    point = min(frontier.points, key=lambda each: abs(each.error - error))
    signed = point.spec(seed).signed(table.features[rest], table.labels[rest])

    def error_of(weights: Floats, others: Floats) -> float:
        return float(np.mean(others @ weights.T.astype(np.float32) <= 0))

    matches, errors, half, recipe = [], [], len(signed) // 2, point.recipe
    tested = min(half, max(500, _TEST_NUMBERS // recipe.d))
    work = signed.size + _DRAWS * recipe.k * recipe.d
    for split in range(int(np.clip(_CHECK_NUMBERS / work, 1, _MOST_SPLITS))):
        order = permutation(key_of("halves", data_seed, split), len(signed))
        sides, xi = (order[:half], order[-half:]), shared_randomness(seed, split, _DRAWS)
        means = (average_rows(signed, side, recipe, tick) for side in sides)
        first, second = (recipe.decide(mean, xi) for mean in means)
        matches.append(int((first.vertex == second.vertex).all(axis=1).sum()))
        errors.append(error_of(first.weights, signed[sides[1][:tested]]))
        errors.append(error_of(second.weights, signed[sides[0][:tested]]))
    predicted, splits = (len(pilot), point.agreement, point.error), len(matches)
    agreement = sum(matches) / (splits * _DRAWS)
    return Check(*predicted, half, agreement, float(np.mean(errors)), splits, _DRAWS, matches)
