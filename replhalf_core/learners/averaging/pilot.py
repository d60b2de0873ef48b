"""A small run with a fixed seed of its own, so that a plan depends on the settings alone."""

from dataclasses import dataclass

from replhalf_core.algorithm import average_batches
from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.spread import Spread
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import BoundedCache
from replhalf_core.runtime.workers import Tick, on_pool
from replhalf_core.solvers import Solver

# The cost model, for one core of an ordinary laptop: each is for one number of one point.
_DRAW_SECONDS, _PASS_SECONDS = 4e-9, 0.3e-9
_USUAL_SECONDS, _LONGEST_SECONDS = 0.03, 0.5

_pilots = BoundedCache(megabytes=16)


def run_seconds(samples: int, d: int, passes: float = 0.0) -> float:
    """The predicted time to draw so many points, and to touch each one `passes` times."""
    return samples * ((d + 10) * _DRAW_SECONDS + passes * (d + 100) * _PASS_SECONDS)


@dataclass(frozen=True)
class Pilot:
    batch_size: int
    mean: Floats
    spread: Spread
    batch_seconds: float
    #: What the pilot itself cost.
    seconds: float


def run_pilot(population: Population, solver: Solver, m: int, tick: Tick) -> Pilot:
    key, d, tau = key_of("pilot", m), population.d, population.tau

    def batches(start: int, count: int) -> Floats:
        return population.draw(numbered(key, count, start), m)

    def compute() -> Pilot:
        few = max(1, min(8, 50_000 // (m * d)))
        each = run_seconds(m, d, on_pool(lambda: solver.passes(batches(0, few), tau), tick))
        count = int(max(4, min(64, _LONGEST_SECONDS / each), min(4000, _USUAL_SECONDS / each)))
        average = average_batches(batches, (count, m, d), solver, tau, lambda _: tick(0), count)
        return Pilot(m, average.mean, Spread.of(average.solutions), each, each * count)

    return _pilots.get((population.key, solver.name, m), compute)
