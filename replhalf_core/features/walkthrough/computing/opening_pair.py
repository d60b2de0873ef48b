"""Which pair a preset opens on. Only the picture is chosen: the count takes every pair in turn."""

from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.pairs import count_pair
from replhalf_core.measurement.presets import Preset
from replhalf_core.runtime.workers import Tick, no_tick

RULE = "A preset opens on the first pair that ends as its lesson says. The count leaves none out."
_MOST_TRIED = 40


def opening_pair(preset: Preset, experiment: Experiment, tick: Tick = no_tick) -> int:
    def shows_lesson(pair: int) -> bool:
        result = count_pair(experiment, pair, tick)
        is_accurate = result.errors[0] <= experiment.error_target
        return (result.agree, is_accurate) == (preset.labs_agree, preset.is_accurate)

    return next(filter(shows_lesson, range(_MOST_TRIED)), 0)
