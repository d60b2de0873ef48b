"""How long one run takes on one core, by the clock."""

import statistics
import threading
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass

from replhalf_core.measurement.experiment import Experiment
from replhalf_core.mechanisms.streams import key_of
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, on_pool

# A search's length is a matter of luck, so a quick run is repeated more often.
_FEWEST_RUNS, _MOST_RUNS, _ENOUGH_SECONDS = 3, 15, 0.1


@dataclass(frozen=True)
class Timing:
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
    return Timing(tuple(seconds))


def _time_one(experiment: Experiment, number: int, tick: Tick) -> float:
    population, learner, plan = experiment.population, experiment.learner, experiment.plan
    sample_key, xi = key_of("timed", experiment.settings.data_seed, number), experiment.xi(number)
    abandoned = threading.Event()

    def stop_if_abandoned(samples: int) -> None:
        if abandoned.is_set():
            raise CancelledError

    def run() -> float:
        started = time.perf_counter()
        summary = learner.summarise(population, plan, sample_key, stop_if_abandoned)
        learner.decide(population, plan, summary, xi, stop_if_abandoned)
        return time.perf_counter() - started

    try:
        # One task, so one core. `tick` belongs to the caller's thread, so a flag stops the task.
        return on_pool(run, tick)
    finally:
        abandoned.set()
