"""Replicable boosting as a learner, with boxes or with foams."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.learners.boosting.rounds import Booster, Boosting, weighted_sums
from replhalf_core.learners.boosting.tuning import round_seconds, tune, weighing_seconds
from replhalf_core.learners.overrides import between, read_tuning, spell_tuning
from replhalf_core.learners.protocol import Learner, Models, Plan, PlanRequest
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.rounding import GridRounding
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.arrays import Floats, Keys
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import significant
from replhalf_core.runtime.workers import Tick, on_pool, ordered_map

# A piece of a round, with its weights, is about a megabyte, so that it stays in cache.
_PIECE_NUMBERS = 1 << 18
_PIECES_A_TASK = 8
_DRAWS = 50
# Foams in many dimensions make each draw of ξ costly, and then fewer are tried.
_ROUNDINGS_WORK = 3e8


@dataclass(frozen=True, kw_only=True)
class BoostingPlan(Plan):
    """`samples` is what a run must have in hand. One that stops early leaves some unused."""

    booster: Booster
    round_sizes: tuple[int, ...]

    @property
    def parameters(self) -> dict[str, Any]:
        booster = self.booster
        return {"L": booster.rounding.L, "rounds": len(self.round_sizes), "gamma": booster.gamma}

    @property
    def pinned(self) -> dict[str, Any]:
        tuned = {"L": self.booster.rounding.L, "gamma": self.booster.gamma}
        sizes = "/".join(map(str, self.round_sizes))
        return super().pinned | {"tuning": spell_tuning({**tuned, "round_sizes": sizes})}

    @property
    def rounding_name(self) -> str:
        return self.booster.rounding.name

    @property
    def smallest_run(self) -> int:
        return len(self.round_sizes)


class BoostingLearner(Learner[BoostingPlan]):
    """Each round rounds a weighted class mean in all d coordinates, and every round must agree."""

    overrides = ("L", "tuning")

    def __init__(self, rounding: type[GridRounding], label: str) -> None:
        self.rounding, self.name, self.label = rounding, f"boost-{rounding.name}", label

    def plan(self, population: Population, request: PlanRequest, tick: Tick) -> BoostingPlan:
        d, limit = population.d, self.rounding.max_k
        if limit is not None and d > limit:
            raise InputError(
                f"{self.name} takes 2^d draws in every round, so it stops at d = {limit}, and this "
                f"data has d = {d}. Lower d, or use boost-box."
            )
        trial = tune(population, self.rounding, request.eps, request.L, tick)
        given = read_tuning(
            request.tuning,
            L=between(float, 1e-9, 1e9),
            gamma=between(float, 1e-9, 0.9999),
            round_sizes=lambda text: tuple(map(between(int, 1, 10**15), text.split("/"))),
        )
        rounding = self.rounding(request.L or given.get("L", trial.booster.rounding.L))
        gamma, sizes = given.get("gamma", trial.booster.gamma), given.get("round_sizes", ())
        booster = replace(trial.booster, rounding=rounding, gamma=gamma)
        rounds = len(sizes) or trial.rounds
        # Above 1 − ρ, because a count is noisy; and enough points to see a mean weight of ε.
        needed = max(trial.samples_for(1 - 0.75 * request.rho), rounds * round(20 / request.eps))
        samples = request.samples or sum(sizes) or int(significant(needed))
        if samples < rounds:
            raise InputError(
                f"samples is {request.samples}, but {self.name} needs fresh points for each of its "
                f"{rounds} rounds. Raise it to at least {rounds}."
            )
        if sum(sizes) != samples:
            sizes = _divide(samples, np.divide(sizes, sum(sizes)) if sizes else trial.shares)
        is_predicted = booster == trial.booster and sizes == _divide(samples, trial.shares)
        draws = int(np.clip(_ROUNDINGS_WORK / (rounds * rounding.cost(d)), 10, _DRAWS))
        overhead = rounds * round_seconds(d, draws, rounding)
        return BoostingPlan(
            samples=samples,
            seconds=weighing_seconds(samples, d, draws) + overhead,
            draws_per_pair=draws,
            predicted_agreement=trial.agreement(samples) if is_predicted else None,
            warnings=() if trial.keeps_error else (_unfinished(rounds),),
            booster=booster,
            round_sizes=sizes,
        )

    def summarise(
        self, population: Population, plan: BoostingPlan, sample_key: int, tick: Tick
    ) -> int:
        """How a point is weighed depends on ξ, so the sample is drawn as `decide` needs it."""
        return sample_key

    def decide(
        self, population: Population, plan: BoostingPlan, summary: int, xi: Keys, tick: Tick
    ) -> Models:
        runs = Boosting(plan.booster, population.d, xi)
        for number, size in enumerate(plan.round_sizes):
            if len(runs.active):
                sums = _weigh_round(population, runs, key_of(summary, number), size, tick)
                on_pool(partial(runs.advance, sums, size), tick)
            else:
                tick(size)
        return Models(runs.identity(), unit(runs.votes))


def _divide(samples: int, shares: Floats) -> tuple[int, ...]:
    """Whole numbers in these shares, each at least 1, that add up to `samples`."""
    spare = samples - len(shares)
    ends = [min(spare, round(spare * float(end))) for end in np.cumsum(shares[:-1])]
    return tuple(1 + end - start for start, end in pairwise([0, *ends, spare]))


def _weigh_round(population: Population, runs: Boosting, key: int, size: int, tick: Tick) -> Floats:
    """Draw, weigh and drop a round's points in pieces, so that memory does not grow with them."""
    piece = _PIECE_NUMBERS // (population.d + _DRAWS)
    task = piece * _PIECES_A_TASK

    def weigh(first: int) -> tuple[Floats, int]:
        count = min(task, size - first)
        keys = numbered(key, -(-count // piece), first // piece)
        pieces = (
            population.signed_points(int(each), min(piece, count - number * piece))
            for number, each in enumerate(keys)
        )
        sums = [weighted_sums(runs.weights(points), points) for points in pieces]
        return np.sum(sums, axis=0), count

    total = np.zeros((len(runs.active), population.d + 1))
    for sums, count in ordered_map(weigh, range(0, size, task), tick):
        total += sums
        tick(count)
    return total


def _unfinished(rounds: int) -> str:
    return (
        f"The pilot found no step and grid with which boosting ends with a low error, so runs are "
        f"cut off after {rounds} rounds and the promise may fail. Raise τ or ε, or lower d or L."
    )
