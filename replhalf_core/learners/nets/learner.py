"""The net learner, and the learner from differential privacy, after Kalavasis et al. (2024)."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtri

from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.pilot import run_seconds
from replhalf_core.learners.nets.landscape import Landscape, landscape_of
from replhalf_core.learners.nets.search import Picks, exponential_mechanism, first_accurate
from replhalf_core.learners.nets.tuning import (
    Choice,
    Forecast,
    mechanism_choices,
    threshold_choices,
)
from replhalf_core.learners.overrides import (
    MAX_BATCH_NUMBERS,
    between,
    check_fits_in_memory,
    check_k,
    read_tuning,
    spell_tuning,
)
from replhalf_core.learners.protocol import DELTA, Learner, Models, Plan, PlanRequest
from replhalf_core.mechanisms.projection import lift, unit
from replhalf_core.runtime.arrays import Floats, Keys
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import significant
from replhalf_core.runtime.workers import Tick, on_pool

#: The limit of both learners: the vectors that one run is expected to try.
MAX_GUESSES = 10_000_000
# Fewer samples are not bought with more than this many times the least search, unless it is quick.
_PATIENCE, _QUICK_GUESSES = 4, 500
_SIZES = sorted({int(significant(size, 2)) for size in np.geomspace(10, 10**7, 145)})
_DRAWS_SECONDS = 0.05

_READERS = {
    "threshold_low": between(float, 0, 1),
    "threshold_high": between(float, 0, 1),
    "beta": between(float, 0, 1e9),
    "net_size": between(int, 1, 10**10),
}


@dataclass(frozen=True, kw_only=True)
class NetPlan(Plan):
    k: int
    #: The size of the net, with the thresholds or β: what the search takes, by name.
    tuned: tuple[tuple[str, float], ...]

    @property
    def parameters(self) -> dict[str, Any]:
        return {"k": self.k, **dict(self.tuned)}

    @property
    def pinned(self) -> dict[str, Any]:
        return super().pinned | {"k": self.k, "tuning": spell_tuning(dict(self.tuned))}


@dataclass(eq=False)
class NetLearner(Learner[NetPlan]):
    """Projects the sample with the shared A, picks a vector of the net, and lifts it back."""

    name: str
    label: str
    #: From the landscape, the best error and ε, the settings that the pilot compares.
    choices: Callable[[Landscape, float, float], list[Choice]]
    #: Searches the net under each draw of ξ.
    search: Callable[..., Picks]
    overrides = ("k", "tuning")

    def pick(self, points: Floats, plan: NetPlan, xi: Keys, tick: Tick) -> Picks:
        return self.search(points, xi, **dict(plan.tuned), tick=tick)

    def plan(self, population: Population, request: PlanRequest, tick: Tick) -> NetPlan:
        check_k(request.k, population.d)
        check_fits_in_memory(self.name, request.samples, population.d)
        return on_pool(partial(self._plan, population, request), tick)

    @cached(megabytes=4)
    def _plan(self, population: Population, request: PlanRequest) -> NetPlan:
        landscape = landscape_of(population, request.eps)
        d, most = population.d, MAX_BATCH_NUMBERS // population.d
        choices = self._affordable(self.choices(landscape, population.best_error, request.eps))
        samples = request.samples or _fewest_samples(choices, request.rho, most)
        choice, forecast = _best_at(choices, samples)
        readers = {name: _READERS[name] for name in choice.tuning}
        tuned = choice.tuning | read_tuning(request.tuning, **readers)
        warnings: tuple[str, ...] = ()
        if request.samples is None and not _keeps_promise(forecast, request.rho):
            warnings += (
                f"{self.name} holds its whole sample in memory, so it takes {samples:,} samples, "
                "and the pilot predicts that these are too few. Raise ρ or ε, or lower d.",
            )
        suggested = _components(d, population.tau, request.eps)
        k, guesses = request.k or suggested, choice.guesses
        is_predicted = k >= suggested and tuned == choice.tuning
        if not is_predicted:
            guesses = tuned["net_size"]
        if k < suggested:
            warnings += (
                f"Below k = {suggested} the projection may leave no accurate vector. The search "
                f"then ends after {guesses:,} vectors, with a poor one. Raise k.",
            )
        # Most vectors are dropped after a hundred points or so. A few see them all.
        tried = guesses * min(samples, 100 + 2000 * population.best_error) + 10 * samples
        each = guesses * k * 4e-9 + tried * (k + 15) * 1.5e-10 + 4e-5
        if k < d:
            each += (samples + 20 * k) * k * d * 5e-11
        draws = int(np.clip(_DRAWS_SECONDS / each, 10, 50))
        return NetPlan(
            samples=samples,
            seconds=run_seconds(samples, d) + draws * each,
            draws_per_pair=draws,
            k=k,
            predicted_agreement=forecast.agreement if is_predicted else None,
            tuned=tuple(tuned.items()),
            warnings=warnings,
        )

    def _affordable(self, choices: list[Choice]) -> list[Choice]:
        least = min(choice.guesses for choice in choices)
        if least > MAX_GUESSES:
            needed = f"about 10^{math.log10(least):.0f}" if least < 1e30 else "more than 10^30"
            raise InputError(
                f"{self.name} guesses directions, in time exponential in 1/τ². It stops at "
                f"{MAX_GUESSES:,} guesses a run, and the pilot predicts {needed} here. Widen the "
                "margin τ, raise ε or lower d."
            )
        most = min(MAX_GUESSES, max(_QUICK_GUESSES, _PATIENCE * least))
        return [choice for choice in choices if choice.guesses <= most]

    def summarise(
        self, population: Population, plan: NetPlan, sample_key: int, tick: Tick
    ) -> Floats:
        points = on_pool(partial(population.signed_points, sample_key, plan.samples), tick)
        tick(plan.samples)
        return points

    def decide(
        self, population: Population, plan: NetPlan, summary: Floats, xi: Keys, tick: Tick
    ) -> Models:
        d, k = population.d, plan.k
        if k == d:  # A would be a rotation, and a rotated random net is just another random net.
            picks = self.pick(summary, plan, xi, tick)
            return Models(picks.index[:, np.newaxis], unit(picks.vectors.astype(np.float64)))

        def projected(draw: Keys) -> tuple[Floats, Floats]:
            matrix = lift(draw, np.eye(k)[np.newaxis], d)[0]
            return matrix, summary @ matrix.T.astype(np.float32)

        indices, weights = [], []
        for draw in xi[:, np.newaxis]:
            matrix, points = on_pool(partial(projected, draw), tick)
            picks = self.pick(points, plan, draw, tick)
            indices.append(picks.index)
            weights.append(picks.vectors[0] @ matrix)
        return Models(np.array(indices), unit(np.array(weights)))


def _components(d: int, tau: float, eps: float) -> int:
    """Projecting makes each guess cheaper and none likelier to hit, so keep ample coordinates."""
    return min(d, math.ceil((3 * float(ndtri(1 - eps / 4)) / tau) ** 2))


def _keeps_promise(forecast: Forecast, rho: float) -> bool:
    """With slack: a count is noisy, and so is the pilot."""
    return forecast.agreement >= 1 - 0.75 * rho and forecast.failures <= DELTA / 2


def _best_at(choices: list[Choice], samples: int) -> tuple[Choice, Forecast]:
    """The most agreement among the choices that keep the error low, or else the fewest failures."""
    forecasts = [(choice, choice.forecast(samples)) for choice in choices]
    return min(forecasts, key=lambda each: (max(each[1].failures, DELTA / 2), -each[1].agreement))


def _fewest_samples(choices: list[Choice], rho: float, most: int) -> int:
    sizes = [size for size in _SIZES if size < most]
    place = bisect_left(sizes, True, key=lambda n: _keeps_promise(_best_at(choices, n)[1], rho))
    return [*sizes, most][place]


NET = NetLearner("net", "Net", threshold_choices, first_accurate)
#: The exponential mechanism over the net, made replicable by correlated sampling.
PRIVATE = NetLearner(
    "private", "From differential privacy", mechanism_choices, exponential_mechanism
)
