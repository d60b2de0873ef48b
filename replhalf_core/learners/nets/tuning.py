"""The free parameters of the two net learners, and their agreement as predicted from the pilot."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import bdtr

from replhalf_core.learners.nets.landscape import Landscape
from replhalf_core.mechanisms.streams import key_of
from replhalf_core.runtime.formatting import significant

_THRESHOLDS = (np.arange(12) + 0.5) / 12
_SIMULATED_PAIRS, _BEST_VECTORS = 2000, 16
# A larger sample than this is treated as this one: its counts are as good as exact.
_MOST_SAMPLES = 10**9


@dataclass(frozen=True)
class Forecast:
    agreement: float
    #: The share of runs whose error is above the target.
    failures: float


@dataclass(frozen=True)
class Choice:
    """One setting of a net learner's free parameters."""

    #: How many vectors a run tries, on average.
    guesses: float
    tuning: dict[str, float]
    #: For so many samples. Two runs' mistakes on each vector are taken as independent binomials.
    forecast: Callable[[int], Forecast]


def _threshold_choice(landscape: Landscape, best_error: float, eps: float, top: float) -> Choice:
    """The threshold is uniform from a third of `top` to `top`, above the best error."""
    errors, shares = landscape.errors, landscape.shares
    low, high = (significant(best_error + share * top) for share in (1 / 3, 1))
    thresholds = low + (high - low) * _THRESHOLDS

    def forecast(samples: int) -> Forecast:
        n = min(samples, _MOST_SAMPLES)
        passes = bdtr(np.floor(thresholds * n)[:, np.newaxis], n, errors)
        one, both = np.maximum(passes @ shares, 1e-300), passes**2 @ shares
        # The runs agree if the first vector to pass in either passes in both.
        agreement = np.mean(both / (2 * one - both))
        failures = np.mean(passes @ (shares * (errors > best_error + eps)) / one)
        return Forecast(float(agreement), float(failures))

    waits = [1 / max(landscape.share_within(each), 1e-300) for each in thresholds]
    size = _round_up(max(4096, 20 * waits[0]))
    tuning = {"threshold_low": low, "threshold_high": high, "net_size": size}
    return Choice(float(np.mean(waits)), tuning, forecast)


class SimulatedNets:
    """Many nets that hold about `accurate` accurate vectors each.

    A net is reduced to its few best vectors, and one champion for each wide band of the others.
    """

    def __init__(self, landscape: Landscape, target: float, accurate: float) -> None:
        self.size = _round_up(accurate / max(landscape.share_within(target), 1e-300))
        generator = np.random.default_rng(key_of("pilot", "nets"))
        # How many of a net's vectors are expected up to each error. The best arrive as a Poisson
        # process on that scale.
        ranks = np.minimum(float(self.size) * np.cumsum(landscape.shares), 1e15)
        best = generator.exponential(size=(_SIMULATED_PAIRS, _BEST_VECTORS)).cumsum(axis=1)
        tops = np.maximum(ranks[1::2], best[:, -1:])
        others = generator.poisson(np.diff(tops, axis=1, prepend=best[:, -1:]))
        errors = np.empty((_SIMULATED_PAIRS, _BEST_VECTORS + others.shape[1]), dtype=np.float32)
        errors[:, :_BEST_VECTORS] = np.interp(best, ranks, landscape.errors, right=1.0)
        errors[:, _BEST_VECTORS:] = landscape.errors[:-1:2]
        self._errors, self._is_poor = errors, errors > target
        self._noise = np.asarray(generator.gumbel(size=errors.shape), dtype=np.float32)
        # The largest of c Gumbel numbers is ln c plus one of them.
        self._noise[:, _BEST_VECTORS:] += np.where(others, np.log(np.maximum(others, 1)), -np.inf)
        normals = generator.standard_normal((2, *errors.shape), dtype=np.float32)
        self._deviations = normals * np.sqrt(errors * (1 - errors))

    def forecast(self, beta: float, samples: int) -> Forecast:
        """Each vector's error on two samples comes from the normal approximation."""
        seen = np.maximum(self._errors + self._deviations / np.float32(math.sqrt(samples)), 0)
        first, second = (self._noise - beta * seen).argmax(axis=-1)
        failures = np.mean(self._is_poor[np.arange(len(first)), first])
        return Forecast(float(np.mean(first == second)), float(failures))


def threshold_choices(landscape: Landscape, best_error: float, eps: float) -> list[Choice]:
    """The analysis takes [ε/4, 3ε/4]. Lower thresholds trade more guesses for fewer samples."""
    tops = (0.03, 0.1, 0.25, 0.5, 0.75, 0.9)
    return [_threshold_choice(landscape, best_error, eps, top * eps) for top in tops]


def mechanism_choices(landscape: Landscape, best_error: float, eps: float) -> list[Choice]:
    nets = [SimulatedNets(landscape, best_error + eps, accurate) for accurate in (5, 10, 20, 50)]
    return [
        Choice(each.size, {"beta": beta, "net_size": each.size}, partial(each.forecast, beta))
        for each in nets
        for beta in (significant(scale / eps) for scale in (3, 5, 8, 13, 25, 50))
    ]


def _round_up(value: float) -> int:
    """To two digits, so that no machine's last bit is likely to move it."""
    magnitude = 10 ** max(0, math.floor(math.log10(value)) - 1)
    return int(math.ceil(value / magnitude) * magnitude)
