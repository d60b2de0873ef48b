"""How long one run takes on one core, by the clock."""

import statistics
import time
from dataclasses import dataclass

from replhalf_core.measurement.experiment import Experiment
from replhalf_core.mechanisms.streams import key_of
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, on_pool, stopping_tick

# A search's length is a matter of luck, so a quick run is repeated more often.
_FEWEST_RUNS, _MOST_RUNS, _ENOUGH_SECONDS = 3, 15, 0.1


@dataclass(frozen=True)
class Timing:
    tau: float
    samples: int
    #: Of each run: drawing its sample and learning under one ξ. Planning is left out.
    seconds: tuple[float, ...]

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


@cached(megabytes=2)
def time_runs(experiment: Experiment, tick: Tick) -> Timing:
    """Time a few runs. They call the learner directly, so no cache can shorten them."""
    seconds: list[float] = []
    while len(seconds) < _FEWEST_RUNS or (
        len(seconds) < _MOST_RUNS and sum(seconds) < _ENOUGH_SECONDS
    ):
        seconds.append(_time_one(experiment, len(seconds), tick))
    return Timing(experiment.settings.tau, experiment.plan.samples, tuple(seconds))


def _time_one(experiment: Experiment, number: int, tick: Tick) -> float:
    population, learner, plan = experiment.population, experiment.learner, experiment.plan
    sample_key, xi = key_of("timed", experiment.settings.data_seed, number), experiment.xi(number)

    def run() -> float:
        started = time.perf_counter()
        summary = learner.summarise(population, plan, sample_key, stop)
        learner.decide(population, plan, summary, xi, stop)
        return time.perf_counter() - started

    # One task, so one core. `tick` belongs to the caller's thread, so the task gets its own.
    with stopping_tick() as stop:
        return on_pool(run, tick)
