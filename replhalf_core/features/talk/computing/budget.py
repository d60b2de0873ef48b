"""How large a talk's runs are. Costs are predicted, so every machine builds the same talk."""

import math
from dataclasses import dataclass, replace

from replhalf_core.measurement.count import Measurement, count_agreement
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.ladder import Scope, ladder_of
from replhalf_core.measurement.prediction import deciding_seconds
from replhalf_core.measurement.settings import Setting
from replhalf_core.runtime.workers import Tick

BUDGET = Setting("budget", float, "Budget", "Seconds of one core for each experiment.", 0.1, 36_000)
USUAL_BUDGET = 120.0
_FEWEST_PAIRS, _MOST_PAIRS = 8, 400
# A smaller run leaves room for about so many pairs.
_USUAL_PAIRS = 40
# What a slider's stops, or the map's cells, may take of the budget, and their most pairs.
_NEIGHBOURS_SHARE = 0.25
_NEIGHBOURS_PAIRS = {"cross": 40, "map": 20}


@dataclass(frozen=True)
class Sized:
    """An experiment as planned, and as it is run: the same, or with fewer samples."""

    planned: Experiment
    experiment: Experiment
    budget: float

    @property
    def is_smaller(self) -> bool:
        return self.experiment is not self.planned

    @property
    def budget_needed(self) -> int:
        """For the full plan."""
        return math.ceil(2 * _FEWEST_PAIRS * self.planned.plan.seconds)

    def count(self, tick: Tick) -> Measurement:
        seconds = 2 * self.experiment.plan.seconds + deciding_seconds(self.experiment)
        most = max(_FEWEST_PAIRS, min(_MOST_PAIRS, int(self.budget / seconds)))
        return count_agreement(self.experiment, tick=tick, at_most=most)

    def pairs_for(self, scope: Scope) -> int:
        """At the other sizes and values that a slider or the map can be moved to."""
        experiment, ladder = self.experiment, ladder_of(self.experiment)
        seconds = 2 * experiment.at(ladder.sizes[-1]).plan.seconds
        seconds += len(ladder.cells(scope)) * deciding_seconds(experiment)
        affordable = int(_NEIGHBOURS_SHARE * self.budget / seconds)
        return max(_FEWEST_PAIRS // 2, min(_NEIGHBOURS_PAIRS[scope], _MOST_PAIRS, affordable))


def sized(planned: Experiment, budget: float, tick: Tick) -> Sized:
    """The full plan wherever the fewest pairs that make a count fit the budget."""
    full, plan = Sized(planned, planned, budget), planned.plan
    if 2 * _FEWEST_PAIRS * plan.seconds <= budget:
        return full
    affordable = plan.samples * budget / (2 * _USUAL_PAIRS * plan.seconds)
    samples = max(int(float(f"{affordable:.0e}")), plan.smallest_run)
    if samples >= plan.samples:
        return full
    smaller = prepare(replace(planned.settings, samples=samples, batches=None), tick)
    return Sized(planned, smaller, budget)
