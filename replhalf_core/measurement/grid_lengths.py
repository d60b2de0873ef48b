"""Agreement and error, counted for several grid lengths on the same pairs of samples."""

from dataclasses import replace

from replhalf_core.measurement.count import Measurement, count_agreement
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.runtime.workers import Tick, no_tick

_FACTORS = (1 / 16, 1 / 4, 1 / 2, 1, 2, 4)


def grid_lengths(experiment: Experiment) -> list[float]:
    """Its own L, among values from far too fine to far too coarse."""
    plan, allowed = experiment.averaging, SETTINGS["L"]
    around = (round(plan.suggested.parameters["L"] * factor, 2) for factor in _FACTORS)
    within = (float(min(max(L, allowed.low), allowed.high)) for L in around)
    return sorted({plan.recipe.grid.L, *within})


def count_each_grid_length(
    experiment: Experiment, most_pairs: int, tick: Tick = no_tick
) -> list[Measurement]:
    """One count for each of `grid_lengths`. Only the rounding is done again.

    It takes as many pairs as the experiment's own count needs, up to `most_pairs`.
    """
    own = count_agreement(experiment, tick=tick, at_most=most_pairs)
    return [
        own
        if L == experiment.averaging.recipe.grid.L
        else count_agreement(prepare(replace(experiment.settings, L=L), tick), own.pairs, tick=tick)
        for L in grid_lengths(experiment)
    ]
