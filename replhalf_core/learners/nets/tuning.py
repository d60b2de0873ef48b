"""The free parameters of the two net learners, and their agreement as predicted from the pilot."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from replhalf_core.learners.nets.landscape import Landscape
from replhalf_core.mechanisms.streams import key_of
from replhalf_core.runtime.arrays import Floats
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


class Choice(ABC):
    """One setting of a net learner's free parameters."""

    #: How many vectors a run tries, on average.
    guesses: float
    #: How many it may try at most.
    size: int
    tuning: dict[str, float]

    @abstractmethod
    def forecast(self, samples: int) -> Forecast:
        """Two runs' mistakes on each vector are taken as independent binomial counts."""


class ThresholdChoice(Choice):
    """The threshold is uniform from a third of `top` to `top`, above the best error."""

    def __init__(self, landscape: Landscape, best_error: float, eps: float, top: float) -> None:
        self._landscape, self._target = landscape, best_error + eps
        low, high = (significant(best_error + share * top) for share in (1 / 3, 1))
        self._thresholds = low + (high - low) * _THRESHOLDS
        waits = [1 / max(landscape.share_within(each), 1e-300) for each in self._thresholds]
        self.guesses = float(np.mean(waits))
        self.size = _round_up(max(4096, 20 * waits[0]))
        self.tuning = {"threshold_low": low, "threshold_high": high, "net_size": self.size}

    def forecast(self, samples: int) -> Forecast:
        errors, shares = self._landscape.errors, self._landscape.shares
        n = min(samples, _MOST_SAMPLES)
        passes = bdtr(np.floor(self._thresholds * n)[:, np.newaxis], n, errors)
        one, both = np.maximum(passes @ shares, 1e-300), passes**2 @ shares
        # The runs agree if the first vector to pass in either passes in both.
        agreement = np.mean(both / (2 * one - both))
        return Forecast(
            float(agreement), float(np.mean(passes @ (shares * (errors > self._target)) / one))
        )


class MechanismChoice(Choice):
    """The size of the net, and the exponential mechanism's β."""

    def __init__(self, nets: "SimulatedNets", beta: float) -> None:
        self._nets, self._beta = nets, significant(beta)
        self.guesses = self.size = nets.size
        self.tuning = {"beta": self._beta, "net_size": self.size}

    def forecast(self, samples: int) -> Forecast:
        nets = self._nets
        first, second = (nets.noise - self._beta * nets.sample_errors(samples)).argmax(axis=-1)
        failures = np.mean(nets.is_poor[np.arange(len(first)), first])
        return Forecast(float(np.mean(first == second)), float(failures))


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
        self._errors, self.is_poor = errors, errors > target
        self.noise = np.asarray(generator.gumbel(size=errors.shape), dtype=np.float32)
        # The largest of c Gumbel numbers is ln c plus one of them.
        self.noise[:, _BEST_VECTORS:] += np.where(others, np.log(np.maximum(others, 1)), -np.inf)
        normals = generator.standard_normal((2, *errors.shape), dtype=np.float32)
        self._deviations = normals * np.sqrt(errors * (1 - errors))

    def sample_errors(self, samples: int) -> Floats:
        """Each vector's error on two samples, by the normal approximation."""
        seen: Floats = self._errors + self._deviations / np.float32(math.sqrt(samples))
        return np.maximum(seen, 0)


def threshold_choices(landscape: Landscape, best_error: float, eps: float) -> list[Choice]:
    """The analysis takes [ε/4, 3ε/4]. Lower thresholds trade more guesses for fewer samples."""
    tops = (0.03, 0.1, 0.25, 0.5, 0.75, 0.9)
    return [ThresholdChoice(landscape, best_error, eps, top * eps) for top in tops]


def mechanism_choices(landscape: Landscape, best_error: float, eps: float) -> list[Choice]:
    nets = [SimulatedNets(landscape, best_error + eps, accurate) for accurate in (5, 10, 20, 50)]
    return [MechanismChoice(each, beta / eps) for each in nets for beta in (3, 5, 8, 13, 25, 50)]


def _round_up(value: float) -> int:
    """To two digits, so that no machine's last bit is likely to move it."""
    magnitude = 10 ** max(0, math.floor(math.log10(value)) - 1)
    return int(math.ceil(value / magnitude) * magnitude)
