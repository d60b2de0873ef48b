"""The calibrated planner: the batch size, k and rounding that need the fewest samples."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.choice import choice_of
from replhalf_core.learners.averaging.pilot import Pilot, quick_pilot, run_pilot
from replhalf_core.learners.averaging.tolerance import allowed_error, probe_of
from replhalf_core.learners.protocol import PlanRequest
from replhalf_core.mechanisms.rounding import Rounding
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, on_pool
from replhalf_core.solvers import Solver

#: Fewer batches would not show an average.
MIN_BATCHES = 12
_SEARCH_SECONDS = 1.5
_HARMLESS_ANGLE = 0.05


@dataclass(frozen=True)
class Calibration:
    pilot: Pilot
    n_batches: int
    k: int
    rounding: Rounding
    #: False if the pilot found no k and rounding that keep the error low.
    keeps_error: bool

    @property
    def samples(self) -> int:
        return self.n_batches * self.pilot.batch_size


def calibrate(
    population: Population, solver: Solver, request: PlanRequest, tick: Tick
) -> Calibration:
    """Try ever larger batches: small ones need fewer samples, until their bias costs accuracy."""
    sizes = choice_of(request.rounding).batch_sizes
    tried: list[Calibration] = []
    for m in [request.batch_size] if request.batch_size else sizes:
        tried.append(
            _calibration(population, quick_pilot(population, solver, m, tick), request, tick)
        )
        spent = sum(each.pilot.seconds for each in tried)
        if spent > _SEARCH_SECONDS or _has_gone_far_enough(_best(tried), tried[-1]):
            break
    # The winner may only have been lucky, so it must also win on a pilot that can be trusted.
    while not (best := _best(tried)).pilot.is_final:
        pilot = run_pilot(population, solver, best.pilot.batch_size, tick)
        tried = [
            _calibration(population, pilot, request, tick) if each is best else each
            for each in tried
        ]
    return best


def planned_agreement(rho: float, pilot: Pilot) -> float:
    """A count is noisy, so aim above 1 − ρ: the more so in few dimensions, where pairs differ."""
    return 1 - rho * (0.85 - 0.2 / pilot.spread.directions)


def _best(tried: list[Calibration]) -> Calibration:
    """Where none keeps the error low, the largest batches have the least bias."""
    sound = [each for each in tried if each.keeps_error]
    return min(sound, key=lambda each: each.samples, default=tried[-1])


def _calibration(
    population: Population, pilot: Pilot, request: PlanRequest, tick: Tick
) -> Calibration:
    def calibrated_on(mean: Floats) -> Calibration:
        wanted = (request.eps, request.rounding, request.k, request.blocks)
        k, rounding, keeps_error = on_pool(partial(_choose, population, mean, *wanted), tick)
        aim = planned_agreement(request.rho, pilot)
        needed = pilot.spread.at_most().batches_for(aim, rounding, k)
        return Calibration(pilot, max(MIN_BATCHES, needed), k, rounding, keeps_error)

    found = calibrated_on(pilot.mean)
    stray = math.sqrt(pilot.spread.variance / found.n_batches)
    is_noticeable = stray > _HARMLESS_ANGLE * pilot.spread.length
    if is_noticeable and choice_of(request.rounding).needs_few_samples:
        return calibrated_on(pilot.averages(min(found.n_batches, 1000), count=128))
    return found


@cached(megabytes=4)
def _choose(
    population: Population, mean: Floats, eps: float, name: str, k: int | None, blocks: int | None
) -> tuple[int, Rounding, bool]:
    """k and the rounding, and whether they keep the error low for w̄, or for several as rows."""
    choice, d = choice_of(name), population.d
    turns = probe_of(population, eps).bearable_turns(mean, allowed_error(population, eps))
    length = float(np.linalg.norm(np.atleast_2d(mean).mean(axis=0)))
    best = choice.best(turns, length, d, k, blocks, slow=True)
    return *(best or choice.fallback(d, population.tau, eps, k, blocks)), bool(best)


def _has_gone_far_enough(best: Calibration, latest: Calibration) -> bool:
    if not best.keeps_error:
        return False
    choice, samples = choice_of(best.rounding.name), (best.samples, latest.samples)
    is_smallest = latest.n_batches == MIN_BATCHES
    return is_smallest or choice.has_gone_far_enough(best.rounding, latest.rounding, samples)
