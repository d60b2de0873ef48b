"""A small run with a fixed seed of its own, so that a plan depends on the settings alone."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.algorithm import solve_and_average
from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.spread import Spread
from replhalf_core.mechanisms.streams import key_of, numbered, uniform
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.batches import Recorder
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, on_pool
from replhalf_core.solvers import Solver

# The cost model, for one core of an ordinary laptop: each is for one number of one point.
_DRAW_SECONDS, _PASS_SECONDS = 4e-9, 0.3e-9
_USUAL_SECONDS, _LONGEST_SECONDS = 0.03, 0.5
# A pilot that may have missed rare batches grows up to these limits.
_MOST_BATCHES, _MOST_SECONDS = 4000, 3.0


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
    #: Whether more batches are not needed, or not affordable.
    is_final: bool
    #: The first few hundred.
    solutions: Floats

    def averages(self, n_batches: int, count: int) -> Floats:
        """What so many labs' averages might be, by drawing from the solutions again."""
        picks = uniform(numbered(key_of("pilot", "averages"), count), n_batches)
        scatter = self.solutions - self.solutions.mean(axis=0)
        rows = (picks * len(scatter)).astype(np.intp)
        strays: Floats = np.array([scatter[each].mean(axis=0) for each in rows])
        return self.mean + strays


@cached(megabytes=16)
def quick_pilot(population: Population, solver: Solver, m: int, tick: Tick) -> Pilot:
    """Enough to compare batch sizes."""
    d, tau = population.d, population.tau
    few = numbered(key_of("pilot", m), max(1, min(8, 50_000 // (m * d))))
    each = run_seconds(m, d, on_pool(lambda: solver.passes(population.draw(few, m), tau), tick))
    count = max(4, min(64, _LONGEST_SECONDS / each), min(_MOST_BATCHES, _USUAL_SECONDS / each))
    return _pilot(population, solver, m, int(count), each, tick)


@cached(megabytes=16)
def run_pilot(population: Population, solver: Solver, m: int, tick: Tick) -> Pilot:
    """The quick pilot, grown until its variance can be trusted."""
    pilot = quick_pilot(population, solver, m, tick)
    while not pilot.is_final:
        count = min(4 * round(pilot.seconds / pilot.batch_seconds), _most(pilot.batch_seconds))
        pilot = _pilot(population, solver, m, count, pilot.batch_seconds, tick)
    return pilot


def _most(batch_seconds: float) -> int:
    return int(min(_MOST_BATCHES, _MOST_SECONDS / batch_seconds))


def _pilot(
    population: Population, solver: Solver, m: int, count: int, each: float, tick: Tick
) -> Pilot:
    recorder = Recorder(keep=count)
    batches = population.batches(key_of("pilot", m), count, m, lambda _: tick(0), recorder)
    mean = solve_and_average(batches, solver, population.tau)
    spread = Spread.of(recorder.solutions)
    # On a small table, the few batches that miss a key row can carry most of the variance. One
    # unseen batch that lands 0.5 away must add little to it, and so must the seen ones' luck.
    is_trusted = (
        0.5**2 / count <= 0.15 * spread.variance and spread.variance_error <= 0.1 * spread.variance
    )
    is_final = is_trusted or count >= _most(each)
    return Pilot(m, mean, spread, each, each * count, is_final, recorder.solutions[:500].copy())
