"""One point of a chart: a plan, what the pilot predicts for it, and what has been counted."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from replhalf_core.learners.averaging.search import MIN_BATCHES
from replhalf_core.measurement.count import PROMISE_HALF_WIDTH, Measurement
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.prediction import ErrorPrediction

#: "counted" is too few pairs to say whether the plan keeps the promise.
Verdict: TypeAlias = Literal["plan", "counted", "confirmed", "missed"]


@dataclass(eq=False)
class Point:
    x: float
    experiment: Experiment
    #: Which curve it is on, in a chart that has several.
    series: str = ""
    predicted_error: ErrorPrediction | None = None
    #: False for a point that only smooths the predicted curve.
    is_countable: bool = True
    measurement: Measurement | None = None

    @property
    def pairs(self) -> int:
        return self.measurement.pairs if self.measurement else 0

    @property
    def predicted_agreement(self) -> float:
        predicted = self.experiment.plan.predicted_agreement
        assert predicted is not None
        return predicted

    @property
    def is_on_floor(self) -> bool:
        """Whether the plan has the fewest batches that any plan may, and not what it needs."""
        return self.experiment.plan.n_batches == MIN_BATCHES

    @property
    def deciding_half_width(self) -> float:
        """The promise's ±0.02, or less where that could not tell ρ from nothing."""
        return min(PROMISE_HALF_WIDTH, self.experiment.settings.rho)

    @property
    def verdict(self) -> Verdict:
        counted = self.measurement
        if counted is None:
            return "plan"
        if not counted.is_within(self.deciding_half_width):
            return "counted"
        return "confirmed" if counted.keeps_promise else "missed"
