"""What a table says about two real labs: its own rows, each used once, with no resampling."""

import math
from dataclasses import dataclass, replace

import numpy as np

from replhalf_core.data.table_population import TablePopulation
from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.learners.averaging.pilot import run_pilot
from replhalf_core.learners.row_fit import average_rows, fit_rows
from replhalf_core.learners.saved.record import Columns, ModelSpec, Record
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.mechanisms.streams import key_of, permutation
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, no_tick

_MOST_SPLITS = 20
# Predicted costs: of all the splits together, and of one number of a projection.
_SPLITS_SECONDS, _PROJECTION_SECONDS = 2.0, 2e-8
_TEST_NUMBERS = 250_000


@dataclass(frozen=True)
class Halves:
    """Agreement counted between disjoint halves of a table.

    The splits reuse the same rows, so they are not independent samples, and there is no interval.
    """

    rows_each: int
    batches_each: int
    draws_per_split: int
    #: For each split, under how many draws of ξ the two halves gave the same model.
    matches: tuple[int, ...]
    #: The mean error of one half's model on the other half.
    error: float

    @property
    def agreement(self) -> float:
        return sum(self.matches) / (len(self.matches) * self.draws_per_split)


def has_recipe(experiment: Experiment) -> bool:
    """Only the paper's algorithm can be handed to another lab as a model file."""
    return experiment.learner.name in AVERAGING


def rows_to_split(experiment: Experiment) -> int:
    """How many rows `count_halves` solves: the whole table, once for each affordable split."""
    population, spec = _population_and_spec(experiment)
    count, plan, recipe = len(population.table.labels), experiment.plan, spec.recipe
    projecting = _PROJECTION_SECONDS * plan.draws_per_pair * recipe.k * recipe.d
    seconds = count * plan.seconds / plan.samples + projecting
    return count * int(np.clip(_SPLITS_SECONDS / seconds, 1, _MOST_SPLITS))


@cached(megabytes=4)
def count_halves(experiment: Experiment, tick: Tick = no_tick) -> Halves:
    population, spec = _population_and_spec(experiment)
    table, recipe = population.table, spec.recipe
    signed = population.geometry.signed
    count, draws = len(table.labels), experiment.plan.draws_per_pair
    half = count // 2
    splits = rows_to_split(experiment) // count

    def error(weights: Floats, others: Floats) -> float:
        return float(np.mean(others @ weights.T.astype(np.float32) <= 0))

    matches, errors = [], []
    tested = min(half, max(500, _TEST_NUMBERS // recipe.d))
    for split in range(splits):
        order = permutation(key_of("halves", experiment.settings.data_seed, split), count)
        sides, xi = (order[:half], order[-half:]), experiment.xi(split, draws)
        means = (average_rows(signed, side, recipe, tick) for side in sides)
        first, second = (recipe.decide(mean, xi) for mean in means)
        matches.append(int((first.vertex == second.vertex).all(axis=1).sum()))
        errors.append(error(first.weights, signed[sides[1][:tested]]))
        errors.append(error(second.weights, signed[sides[0][:tested]]))
    batches = max(1, half // recipe.batch_size)
    return Halves(half, batches, draws, tuple(matches), float(np.mean(errors)))


def rows_needed(experiment: Experiment, tick: Tick = no_tick) -> int:
    """The rows that each lab is predicted to need for an agreement of 1 − ρ on this grid."""
    planned = prepare(replace(experiment.settings, samples=None, batches=None), tick)
    plan = planned.averaging
    recipe = plan.recipe
    if recipe.rounding == plan.suggested:
        return plan.samples
    # The plan's B is for the suggested rounding. Agreement depends on B times a cell's width².
    suggested, chosen = (
        math.log(rounding.predicted_agreement(1e-9, recipe.k))
        for rounding in (plan.suggested, recipe.rounding)
    )
    return recipe.batch_size * max(1, round(plan.n_batches * (chosen / suggested) ** 2))


def agreement_by_size(experiment: Experiment, most_rows: int) -> dict[int, float]:
    """The predicted agreement of two labs, by the rows of each, from one batch upwards."""
    population, spec = _population_and_spec(experiment)
    recipe = spec.recipe
    spread = run_pilot(population, recipe.solver, recipe.batch_size, no_tick).spread
    counts = np.geomspace(1, max(2, most_rows / recipe.batch_size), 60).round()
    return {
        count * recipe.batch_size: spread.agreement(count, recipe.rounding, recipe.k)
        for count in map(int, counts)
    }


@cached(megabytes=16)
def model_of_table(
    experiment: Experiment, label: str | None, against_rest: bool, tick: Tick = no_tick
) -> Record:
    """The model that a lab holding exactly these rows would publish."""
    population, spec = _population_and_spec(experiment)
    table = population.table
    columns = Columns(table.feature_names, label, table.class_names, against_rest)
    return fit_rows(spec, columns, table.features, table.labels, tick).record


def _population_and_spec(experiment: Experiment) -> tuple[TablePopulation, ModelSpec]:
    population, recipe = experiment.population, experiment.averaging.recipe
    assert isinstance(population, TablePopulation)
    return population, ModelSpec(recipe, experiment.settings.seed, True, population.geometry.scaler)
