"""A small run with a fixed seed of its own, so that a plan depends on the settings alone."""

from dataclasses import dataclass

from replhalf_core.algorithm import solve_and_average
from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.spread import Spread
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.batches import Recorder
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, on_pool
from replhalf_core.solvers import Solver

# The cost model, for one core of an ordinary laptop: each is for one number of one point.
_DRAW_SECONDS, _PASS_SECONDS = 4e-9, 0.3e-9
_USUAL_SECONDS, _LONGEST_SECONDS = 0.03, 0.5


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


@cached(megabytes=16)
def run_pilot(population: Population, solver: Solver, m: int, tick: Tick) -> Pilot:
    key, d, tau = key_of("pilot", m), population.d, population.tau
    few = numbered(key, max(1, min(8, 50_000 // (m * d))))
    each = run_seconds(m, d, on_pool(lambda: solver.passes(population.draw(few, m), tau), tick))
    count = int(max(4, min(64, _LONGEST_SECONDS / each), min(4000, _USUAL_SECONDS / each)))
    recorder = Recorder(keep=count)
    batches = population.batches(key, count, m, lambda _: tick(0), recorder)
    mean = solve_and_average(batches, solver, tau)
    return Pilot(m, mean, Spread.of(recorder.solutions), each, each * count)
