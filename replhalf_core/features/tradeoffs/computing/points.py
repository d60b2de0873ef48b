"""One point of a chart: a plan, what the pilot predicts for it, and what has been counted."""

from dataclasses import dataclass

from replhalf_core.learners.averaging.search import MIN_BATCHES
from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement.count import Measurement, Verdict
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.prediction import ErrorPrediction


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
    def should_keep_promise(self) -> bool:
        """As predicted."""
        error, rho = self.predicted_error, self.experiment.settings.rho
        is_accurate = error is not None and error.share_within_eps >= 1 - DELTA
        return is_accurate and self.predicted_agreement >= 1 - rho

    @property
    def is_on_floor(self) -> bool:
        """Whether the plan has the fewest batches that any plan may, and not what it needs."""
        return self.experiment.averaging.n_batches == MIN_BATCHES

    @property
    def verdict(self) -> Verdict | None:
        """None until it is counted."""
        return self.measurement.verdict if self.measurement else None
