"""Which pair a preset opens on. Only the picture is chosen: the count takes every pair in turn."""

import numpy as np

from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.presets import Preset
from replhalf_core.measurement.trace import Trace, trace_pair
from replhalf_core.runtime.workers import Tick, no_tick

RULE = (
    "A preset opens on the first pair that ends as its lesson says, and whose averages are closer "
    "at the end than at any time in the first quarter of the batches. The count leaves no pair out."
)
_MOST_TRIED = 40


def opening_pair(preset: Preset, experiment: Experiment, tick: Tick = no_tick) -> int:
    tried = range(_MOST_TRIED)
    return next((i for i in tried if shows_lesson(preset, trace_pair(experiment, i, tick))), 0)


def shows_lesson(preset: Preset, trace: Trace) -> bool:
    first, second = (run.record for run in trace.runs)
    gaps = np.linalg.norm(first.running_means - second.running_means, axis=1)
    early = gaps[np.array(first.checkpoints) <= trace.n_batches / 4]
    is_accurate = trace.runs[0].error <= trace.experiment.error_target
    ends_so = (trace.agree, is_accurate) == (preset.labs_agree, preset.is_accurate)
    return ends_so and bool(np.all(gaps[-1] < early))
