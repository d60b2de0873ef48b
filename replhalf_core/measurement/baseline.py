"""A run that lacks a step, or whose assumptions are broken, beside the run that does not."""

from dataclasses import replace

import numpy as np

from replhalf_core.data.altered import turned
from replhalf_core.measurement.count import Measurement, count_agreement
from replhalf_core.measurement.estimates import Estimate, student_reach
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.interval import HALF_WIDTH
from replhalf_core.measurement.settings import PAIR, Settings
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.workers import Tick, no_tick

_FEWEST_PAIRS = 8
# The mean of sixteen labs is known four times as well as any one lab's average.
_EDGE_PAIRS = 8
_EDGE_SECONDS = 0.25
# The matrix saves coordinates only where the margin lets k be far below d.
_FAR_ABOVE_K = Settings(d=400, tau=0.6)


def baseline_of(settings: Settings) -> Settings | None:
    """The same with the step put back, or else with no noise or drift. None if nothing is amiss."""
    if settings.without:
        return replace(settings, without=None)
    return None if settings.is_promised else replace(settings, noise=0.0, drift=0.0)


def count_baseline(counted: Measurement, tick: Tick = no_tick) -> Measurement | None:
    """On the same pairs of samples, and no more of them than a precise figure takes."""
    if (settings := baseline_of(counted.experiment.settings)) is None:
        return None
    experiment = prepare(settings, tick)
    return count_agreement(experiment, tick=tick, at_most=counted.pairs, needs_verdict=False)


def gain(counted: Measurement, baseline: Measurement) -> Estimate:
    """How much more often the baseline's labs agree: Student's interval, over the common pairs."""
    pairs = min(counted.pairs, baseline.pairs)
    ours, theirs = (
        np.array([pair.matches for pair in each.results[:pairs]]) / each.draws_per_pair
        for each in (counted, baseline)
    )
    mean = float(np.mean(theirs - ours))
    if pairs < _FEWEST_PAIRS:
        return Estimate(mean, -1.0, 1.0)
    reach = student_reach(theirs - ours)
    return Estimate(mean, mean - reach, mean + reach)


def step_helps(counted: Measurement, baseline: Measurement) -> bool | None:
    """Whether the step that was left out raises agreement here. None while that is not known."""
    found = gain(counted, baseline)
    return True if found.low > 0 else False if found.high < HALF_WIDTH else None


def where_it_helps(experiment: Experiment, tick: Tick = no_tick) -> Settings:
    """A setting at which the step that is left out matters, with that step still left out."""
    settings = experiment.settings
    if settings.without == "randomness":
        if (degrees := edge_turn(experiment, tick)) is not None:
            return replace(settings, turn=degrees)
        return where_it_helps(prepare(Settings(without="randomness"), tick), tick)
    usual = _FAR_ABOVE_K if settings.without == "projection" else Settings()
    return replace(usual, without=settings.without)


def edge_turn(experiment: Experiment, tick: Tick = no_tick) -> float | None:
    """The least `turn` that puts the labs on an edge of the fixed grid's cells.

    It is found from labs that no count uses. None if the grid is so coarse that no turn does.
    """
    plan, planned = experiment.averaging, experiment.at_planned_size().averaging
    size = plan.n_batches
    if experiment.reuses_runs:  # The edge should still hold when the labs are given more batches.
        size = max(size, min(planned.n_batches, int(_EDGE_SECONDS * size / plan.seconds)))
    pairs = range(int(PAIR.high) + 1, int(PAIR.high) + 1 + _EDGE_PAIRS)
    labs = [
        experiment.turned_back(experiment.averages(pair, run, [size], tick)[0], run)
        for pair in pairs
        for run in (0, 1)
    ]
    mean = np.mean(labs, axis=0)

    def corner(degrees: float) -> Floats:
        cells: Floats = turned(mean, experiment.population, degrees) / plan.recipe.grid.L
        return cells.round()

    start, inside = corner(0.0), 0.0
    for step in (1.0, 0.1, 0.01, 0.001):
        while np.array_equal(corner(inside + step), start):
            inside += step
            if inside >= 179:
                return None
    return round(inside, 3)
