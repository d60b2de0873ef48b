"""What a table says about two real labs: its own rows, each used once, with no resampling."""

import math
from dataclasses import dataclass, replace

import numpy as np

from replhalf_core.data.table import Table
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.learners.recipe import Recipe
from replhalf_core.learners.row_checks import first_copies
from replhalf_core.learners.row_fit import average_rows
from replhalf_core.learners.tuning.frontier import Point, find_frontier
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.streams import key_of, permutation, shared_randomness
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, no_tick

#: A third of these is the least pilot worth having.
FEWEST_ROWS_TO_CHECK = 90
_MOST_PILOT_ROWS, _MOST_SPLITS, _DRAWS = 2000, 20, 100
# Predicted costs: of all the splits together, and of one number of a projection.
_SPLITS_SECONDS, _PROJECTION_SECONDS = 2.0, 2e-8
_TEST_NUMBERS, _CHECK_NUMBERS = 250_000, 20_000_000


@dataclass(frozen=True)
class Halves:
    """Agreement counted between disjoint halves of some rows.

    The splits reuse the same rows, so they are not independent samples, and there is no interval.
    """

    rows_each: int
    draws_per_split: int
    #: For each split, under how many draws of ξ the two halves gave the same model.
    matches: tuple[int, ...]
    #: The mean error of one half's model on the other half.
    error: float

    @property
    def agreement(self) -> float:
        return sum(self.matches) / (len(self.matches) * self.draws_per_split)


@dataclass(frozen=True)
class Check:
    """A prediction from some rows, and the count on halves of the others."""

    pilot_rows: int
    predicted: Point
    counted: Halves


@cached(megabytes=4)
def check_by_counting(
    settings: Settings, rounding: str | None, error: float, tick: Tick = no_tick
) -> Check | None:
    """Plan afresh on a part of the table, for about this error. None if it has too few rows."""
    table = _table_of(settings)
    rows = first_copies(table.features)
    if len(rows) < FEWEST_ROWS_TO_CHECK:
        return None
    rows = rows[permutation(key_of("check", settings.data_seed), len(rows))]
    pilot, rest = np.split(rows, [min(len(rows) // 3, _MOST_PILOT_ROWS)])
    goal = (len(rest) // 2, settings.eps, settings.rho, rounding)
    frontier = find_frontier(table.features[pilot], table.labels[pilot], *goal, tick)
    point = min(frontier.points, key=lambda each: abs(each.error - error))
    signed = point.spec(settings.seed).signed(table.features[rest], table.labels[rest])
    work = signed.size + _DRAWS * point.recipe.k * point.recipe.d
    splits = int(np.clip(_CHECK_NUMBERS / work, 1, _MOST_SPLITS))
    return Check(len(pilot), point, _halves(signed, point.recipe, settings, splits, _DRAWS, tick))


def count_halves(experiment: Experiment, tick: Tick = no_tick) -> Halves:
    """On the whole table, with the experiment's own plan."""
    population, plan = experiment.population, experiment.averaging
    assert isinstance(population, TablePopulation)
    signed, recipe, draws = population.geometry.signed, plan.recipe, plan.draws_per_pair
    projecting = _PROJECTION_SECONDS * draws * recipe.k * recipe.d
    seconds = len(signed) * plan.seconds / plan.samples + projecting
    splits = int(np.clip(_SPLITS_SECONDS / seconds, 1, _MOST_SPLITS))
    return _halves(signed, recipe, experiment.settings, splits, draws, tick)


def rows_needed(experiment: Experiment, tick: Tick = no_tick) -> int:
    """The rows that each lab is predicted to need for 1 − ρ, with the experiment's rounding."""
    plan = prepare(replace(experiment.settings, samples=None, batches=None), tick).averaging
    recipe = plan.recipe
    # The plan's B is for the suggested rounding. Agreement depends on B times a cell's width².
    suggested, chosen = (
        math.log(rounding.predicted_agreement(1e-7, recipe.k))
        for rounding in (plan.suggested, recipe.rounding)
    )
    return recipe.batch_size * max(1, round(plan.n_batches * (chosen / suggested) ** 2))


def _table_of(settings: Settings) -> Table:
    assert settings.table is not None
    return settings.table


def _halves(
    signed: Floats, recipe: Recipe, settings: Settings, splits: int, draws: int, tick: Tick
) -> Halves:
    def error(weights: Floats, others: Floats) -> float:
        return float(np.mean(others @ weights.T.astype(np.float32) <= 0))

    matches, errors, half = [], [], len(signed) // 2
    tested = min(half, max(500, _TEST_NUMBERS // recipe.d))
    for split in range(splits):
        order = permutation(key_of("halves", settings.data_seed, split), len(signed))
        sides, xi = (order[:half], order[-half:]), shared_randomness(settings.seed, split, draws)
        means = (average_rows(signed, side, recipe, tick) for side in sides)
        first, second = (recipe.decide(mean, xi) for mean in means)
        matches.append(int((first.vertex == second.vertex).all(axis=1).sum()))
        errors.append(error(first.weights, signed[sides[1][:tested]]))
        errors.append(error(second.weights, signed[sides[0][:tested]]))
    return Halves(half, draws, tuple(matches), float(np.mean(errors)))
