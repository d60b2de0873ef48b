"""How large a talk's runs are. Costs are predicted, so every machine builds the same talk."""

import math
from dataclasses import dataclass, replace

from replhalf_core.learners.averaging.learner import AveragingPlan
from replhalf_core.measurement.count import Measurement, count_agreement
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.grid_lengths import count_each_grid_length, grid_lengths
from replhalf_core.measurement.prediction import deciding_seconds
from replhalf_core.measurement.settings import Setting
from replhalf_core.runtime.workers import Tick

BUDGET = Setting("budget", float, "Budget", "Seconds of one core for each experiment.", 0.1, 36_000)
USUAL_BUDGET = 120.0
_FEWEST_PAIRS, _MOST_PAIRS = 8, 150
# A smaller run leaves room for about so many pairs.
_USUAL_PAIRS = 40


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
        return count_agreement(self.experiment, tick=tick, at_most=self._affordable_pairs())

    def count_each_length(self, tick: Tick) -> list[Measurement]:
        return count_each_grid_length(self.experiment, self._affordable_pairs(), tick)

    def _affordable_pairs(self) -> int:
        experiment = self.experiment
        seconds = 2 * experiment.plan.seconds
        if isinstance(experiment.plan, AveragingPlan):
            lengths = len(grid_lengths(experiment)) if has_grid(experiment) else 1
            seconds += lengths * deciding_seconds(experiment)
        return max(_FEWEST_PAIRS, min(_MOST_PAIRS, int(self.budget / max(seconds, 1e-9))))


def has_grid(experiment: Experiment) -> bool:
    return isinstance(experiment.plan, AveragingPlan) and "L" in experiment.plan.parameters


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
