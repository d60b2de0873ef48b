"""The step γ and the grid L with which boosting needs the fewest samples, found on a pilot.

The pilot boosts on fresh points, and measures the variance of each round's weighted mean and mean
weight. Two runs' estimates differ like 1/√n, and they replicate if no cut falls in any such gap.
"""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.pilot import run_seconds
from replhalf_core.learners.boosting.rounds import Booster, Boosting, weighted_means, weighted_sums
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.rounding import Box, GridRounding, Rounding
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.formatting import significant
from replhalf_core.runtime.workers import Tick, on_pool

#: The analysis takes γ = τ/4. Bolder steps end in fewer rounds, and the stopping rule stays sound.
_STEPS_IN_TAU = (0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0)
_BOLDEST_STEPS = (0.9, 0.99, 0.9999)
#: The length of the rounding's noise, in units of τ.
_NOISES = (0.125, 0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0)
_START = (3, 3)
_DRAWS = 48
_MOST_ROUNDS, _ROUNDS_WITHOUT_MARGIN = 1000, 20
# Between two independent standard normal numbers.
_MEAN_GAP = 2 / math.sqrt(math.pi)
# Counted, not timed: what one trial may cost, and the search as a whole.
_TRIAL_SECONDS, _SEARCH_SECONDS = 1.0, 2.5
_TASK_SECONDS = 0.03


def weighing_seconds(samples: int, d: int, draws: int) -> float:
    """The predicted time to draw so many points, and to weigh them under each draw of ξ."""
    return run_seconds(samples, d) + samples * draws * (2e-9 + d * 1e-10)


def round_seconds(d: int, draws: int, rounding: Rounding) -> float:
    """The predicted time of a round, apart from its points."""
    return 1.5e-4 + draws * rounding.cost(d) * 1e-9


@dataclass(frozen=True)
class Trial:
    """What the pilot saw of one choice of γ and L."""

    booster: Booster
    #: The expected number of cuts between two runs, at one point a round: (rounds, draws of ξ).
    cuts: Floats
    #: Whether the rule stopped the runs, and their error was low.
    keeps_error: bool
    error: float
    seconds: float

    @property
    def rounds(self) -> int:
        return len(self.cuts)

    @property
    def shares(self) -> Floats:
        """Each round's share of the samples."""
        needs = _needs(self.cuts)
        # A round that the pilot's runs seldom reached must not be starved.
        floored: Floats = np.maximum(needs, 0.1 * needs.mean()) + 1e-12
        return floored / float(floored.sum())

    def agreement(self, samples: float) -> float:
        return float(np.mean(np.exp(-((samples * self.shares) ** -0.5) @ self.cuts)))

    def samples_for(self, agreement: float) -> int:
        if self.agreement(1) >= agreement:
            return 1
        from scipy.optimize import brentq  # Half a second, which every start would pay.

        return math.ceil(math.exp(brentq(lambda n: self.agreement(math.exp(n)) - agreement, 0, 80)))

    @property
    def rank(self) -> tuple[bool, float]:
        """Lower is better. The order is the same at any number of samples."""
        return (False, float(_needs(self.cuts).sum())) if self.keeps_error else (True, self.error)


def _needs(cuts: Floats) -> Floats:
    """Σ c/√n is least when a round's n is ∝ c^(2/3). The samples in all are ∝ their sum, cubed."""
    needs: Floats = cuts.mean(axis=-1) ** (2 / 3)
    return needs


@cached(megabytes=4)
def tune(
    population: Population, kind: type[GridRounding], eps: float, L: float | None, tick: Tick
) -> Trial:
    """Walk over the table of steps and noises, until no neighbour of the best is better."""
    tau, noise_per_length = population.tau, math.sqrt(population.d * kind.variance)
    steps = [significant(each * tau) for each in _STEPS_IN_TAU if each * tau < 0.85]
    steps += _BOLDEST_STEPS
    lengths = [L] if L else [significant(n * tau / noise_per_length) for n in _NOISES]
    tolerance = significant(eps / 3)
    places = list(itertools.product(range(len(steps)), range(len(lengths))))
    trials: dict[tuple[int, int], Trial] = {}
    centre, best = _START, None
    while places and sum(trial.seconds for trial in trials.values()) < _SEARCH_SECONDS:
        place = min(places, key=lambda each: math.dist(each, centre))
        if best and best.keeps_error and math.dist(place, centre) > 1.5:
            break
        places.remove(place)
        step, length = steps[place[0]], lengths[place[1]]
        booster = Booster(kind(length), step, tolerance, population.best_error)
        trials[place] = _trial(population, booster, eps, best, tick)
        centre, best = min(trials.items(), key=lambda item: item[1].rank)
    assert best is not None
    return best


def _trial(
    population: Population, booster: Booster, eps: float, rival: Trial | None, tick: Tick
) -> Trial:
    """Boost on pilot points, and give up as soon as the `rival` cannot be beaten."""
    d = population.d
    count = max(600, math.ceil(40 / eps))
    # Boxes of the same variance stand in for foams, which would cost 2^d draws a round.
    box = Box(booster.rounding.L * math.sqrt(booster.rounding.variance / Box.variance))
    each = weighing_seconds(count, d, 3 * _DRAWS) + round_seconds(d, _DRAWS, box)
    runs = Boosting(
        replace(booster, rounding=box), d, numbered(key_of("pilot", "boosting"), _DRAWS)
    )
    to_beat = rival.rank[1] if rival and rival.keeps_error else math.inf
    cap = _MOST_ROUNDS if population.has_margin else _ROUNDS_WITHOUT_MARGIN
    most_rounds = max(3, min(cap, int(_TRIAL_SECONDS / each)))
    cuts = np.zeros((most_rounds, _DRAWS))

    def goes_on() -> bool:
        # One straggler may be cut short: waiting for it would cost every run more samples.
        is_hopeless = _needs(cuts[: runs.round]).sum() > to_beat
        return len(runs.active) > 1 and runs.round < most_rounds and not is_hopeless

    def some_rounds() -> None:
        for _ in range(max(1, int(_TASK_SECONDS / each))):
            if goes_on():
                points = population.signed_points(key_of("pilot", "round", runs.round), count)
                number, active, weights = runs.round, runs.active, runs.weights(points)
                sums = weighted_sums(weights, points)
                runs.advance(sums, count)
                of_grid, of_rule = _cuts(booster, points, weights, sums)
                cuts[number, active] = of_rule + of_grid * np.isin(active, runs.active)

    while goes_on():
        on_pool(some_rounds, tick)
        tick(0)
    errors = on_pool(
        lambda: population.errors(unit(runs.votes), key_of("pilot", "test"), count), tick
    )
    failures = np.count_nonzero(errors > booster.best_error + eps)
    # Without a margin the weights of the hopeless points never fall, so the rule may never fire.
    has_ended = len(runs.active) <= 1 or (not population.has_margin and runs.round == most_rounds)
    keeps_error = bool(has_ended and failures <= 1)
    return Trial(booster, cuts[: runs.round], keeps_error, float(errors.mean()), each * runs.round)


def _cuts(booster: Booster, points: Floats, weights: Floats, sums: Floats) -> tuple[Floats, Floats]:
    """The cuts of the grid and of the stopping rule to expect between two runs, times √n."""
    count, d = points.shape
    mean, mean_weight = weighted_means(sums), sums[:, -1] / count
    squares = np.square(np.maximum(weights, 1e-12))
    firsts, seconds = weighted_sums(squares, points) / count, squares @ np.square(points) / count
    # The variance of a ratio of means: E[μ²(y·x − mean)²] / E[μ]², for each coordinate.
    scatter = np.maximum(0, seconds - 2 * mean * firsts[:, :-1] + mean**2 * firsts[:, -1:])
    deviations = (
        np.sqrt(scatter) / np.maximum(mean_weight, 1e-9)[:, np.newaxis] / booster.rounding.L
    )
    if isinstance(booster.rounding, Box):
        of_grid = _MEAN_GAP * deviations.sum(axis=1)
    else:
        slope = (1 - replace(booster.rounding, L=1).predicted_agreement(1e-4, d)) / 1e-4
        of_grid = slope * _MEAN_GAP * np.linalg.norm(deviations, axis=1)
    # The rule's one cut is uniform over a cell's width around its level.
    width = booster.mean.cell_width
    is_near = np.abs(mean_weight - booster.stop_level) < width / 2
    deviation = np.sqrt(np.maximum(0, firsts[:, -1] - mean_weight**2))
    return of_grid, is_near * _MEAN_GAP * deviation / width
