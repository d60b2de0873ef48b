"""How much is run unasked. It follows from predicted costs, so every machine shows the same."""

from dataclasses import replace

import numpy as np

from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.prediction import deciding_seconds, pilot_of

#: A plan is run unasked, or on request, if one pair of it takes at most this long on two cores.
UNASKED_SECONDS, FEASIBLE_SECONDS = 5.0, 300.0
_COUNT_SECONDS, _COUNT_PAIRS = 120.0, 400
# Each size of an undersized run is counted roughly, so that the whole curve comes soon.
_SIZE_SECONDS, _SIZE_PAIRS = 10.0, 24
_CURVE_POINTS = 40


def size_to_show(asked: Experiment, in_full: bool) -> Experiment:
    limit = FEASIBLE_SECONDS if in_full else UNASKED_SECONDS
    return asked if asked.plan.seconds <= limit else asked.live()


def most_pairs(experiment: Experiment) -> int:
    """Where a count stops if it has no verdict yet."""
    is_rough = experiment.is_undersized
    seconds, pairs = (_SIZE_SECONDS, _SIZE_PAIRS) if is_rough else (_COUNT_SECONDS, _COUNT_PAIRS)
    return int(
        np.clip(seconds / (experiment.plan.seconds + deciding_seconds(experiment)), 6, pairs)
    )


def other_sizes(shown: Experiment) -> list[Experiment]:
    """Runs smaller and larger than this one by powers of four, up to the plan, if affordable."""
    own, most = shown.averaging.n_batches, shown.at_planned_size().averaging.n_batches
    affordable = own * UNASKED_SECONDS / shown.plan.seconds
    counts = {min(most, int(own * 4.0**power)) for power in range(-2, 12)} - {0, own}
    return [
        prepare(replace(shown.settings, batches=count, samples=None))
        for count in sorted(counts)
        if count <= affordable
    ]


def predicted_curve(smallest: Experiment) -> list[tuple[int, float]]:
    """Samples and predicted agreement, from this run's size up to the plan's."""
    plan, spread = smallest.averaging, pilot_of(smallest).spread
    recipe, most = plan.recipe, smallest.at_planned_size().averaging.n_batches
    counts = sorted({round(count) for count in np.geomspace(plan.n_batches, most, _CURVE_POINTS)})
    return [
        (count * recipe.batch_size, spread.agreement(count, recipe.rounding, recipe.k))
        for count in counts
    ]
