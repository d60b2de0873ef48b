"""Counts of one plan on the same samples, with a step left out or the rounding changed."""

from dataclasses import replace
from typing import Any

from replhalf_core.measurement.count import Measurement, count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.workers import Tick

PAIRS = 20


def counted(settings: Settings, tick: Tick, **changes: Any) -> Measurement:
    """The plan is made for `settings`, and held fixed under the `changes`."""
    experiment = prepare(settings, tick)
    if changes:
        experiment = prepare(replace(experiment.pinned(), **changes), tick)
    return count_agreement(experiment, PAIRS, tick)
