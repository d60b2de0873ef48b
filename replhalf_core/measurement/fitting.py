"""A plan for settings whose overrides may have been made for another problem."""

from dataclasses import replace
from itertools import chain, combinations
from typing import Any

from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import PLAN_VALUES, Settings
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick


def prepare_what_fits(settings: Settings, tick: Tick) -> tuple[Experiment, list[str]]:
    """Drop as few overrides as possible, such as a k above d. Also returns what to say of that."""
    given = [name for name in PLAN_VALUES if getattr(settings, name) is not None]
    refusals: list[InputError] = []
    for dropped in chain(*(combinations(given, size) for size in range(len(given) + 1))):
        released: dict[str, Any] = dict.fromkeys(dropped)
        try:
            experiment = prepare(replace(settings, **released), tick)
        except InputError as error:
            refusals.append(error)
        else:
            return experiment, [
                f"{each} The planned value is used instead." for each in refusals[:1]
            ]
    raise refusals[-1]
