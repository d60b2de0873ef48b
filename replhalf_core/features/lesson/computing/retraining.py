"""Train twice on fresh samples in the plane, many times over."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.data.population import Sample
from replhalf_core.measurement.count import PairResult, count_pair
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.streams import numbered
from replhalf_core.runtime.arrays import Bools, Floats
from replhalf_core.runtime.workers import Tick, no_tick, on_pool

PAIRS = 100


@dataclass(frozen=True)
class Retraining:
    """Each pair is tried under one draw of ξ, so that the count is the tiles' count."""

    experiment: Experiment
    results: tuple[PairResult, ...]

    @property
    def identical(self) -> Bools:
        """To the last bit. The count's allowance for a plain solver would call close the same."""
        return np.array([pair.angle_degrees == 0 for pair in self.results])

    @property
    def agreed(self) -> int:
        return int(self.identical.sum())

    @property
    def error(self) -> float:
        return sum(pair.mean_error for pair in self.results) / len(self.results)

    def sample(self, pair: int, run: int) -> Sample:
        """The very points that this run was trained on."""
        experiment, sizes = self.experiment, self.experiment.plan.parameters
        key, labelled = experiment.sample_key(pair, run), experiment.population.labelled
        if "n_batches" in sizes:
            return labelled(numbered(key, sizes["n_batches"]), sizes["batch_size"])
        return labelled(np.array([key], dtype=np.uint64), experiment.plan.samples)

    def weights(self, pair: int, run: int) -> Floats:
        experiment = self.experiment
        summary, xi = experiment.summary(pair, run, no_tick), experiment.xi(pair)
        models = experiment.learner.decide(
            experiment.population, experiment.plan, summary, xi, no_tick
        )
        weights: Floats = models.weights[0]
        return weights


def retrain(settings: Settings, tick: Tick = no_tick) -> Retraining:
    experiment = prepare(settings, tick)
    results = on_pool(lambda: [count_pair(experiment, i, draws=1) for i in range(PAIRS)], tick)
    return Retraining(experiment, tuple(results))
