"""Agreement and error, counted over independent pairs of samples."""

import math
from collections import deque
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement import interval
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.pairs import PairResult as PairResult
from replhalf_core.measurement.pairs import angle_between as angle_between
from replhalf_core.measurement.pairs import count_pair as count_pair
from replhalf_core.measurement.verdict import Verdict as Verdict
from replhalf_core.measurement.verdict import judge, progress_to_kept
from replhalf_core.runtime.workers import Tick, no_tick, ordered_map

# A pair whose runs cost less than this is one task. A larger one is spread over the cores.
_ONE_TASK_SECONDS = 0.1
# What a count may cost on one core, what a pair costs beside its runs, and the pairs it always has.
_COUNT_SECONDS, _DECIDING_SECONDS, _LOWEST_CAP = 150.0, 0.03, 50


@dataclass(frozen=True)
class Measurement:
    """What has been counted so far."""

    experiment: Experiment
    results: tuple[PairResult, ...]

    @property
    def pairs(self) -> int:
        return len(self.results)

    @property
    def draws_per_pair(self) -> int:
        return self.experiment.plan.draws_per_pair

    @cached_property
    def _matches(self) -> tuple[list[int], int]:
        return [pair.matches for pair in self.results], self.draws_per_pair

    @cached_property
    def _accurate(self) -> tuple[list[int], int]:
        return [pair.accurate for pair in self.results], 2 * self.draws_per_pair

    @property
    def agreement(self) -> float:
        return sum(pair.matches for pair in self.results) / (self.pairs * self.draws_per_pair)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the agreement."""
        return interval.rate_interval(*self._matches)

    @cached_property
    def half_width(self) -> float:
        return interval.half_width(*self._matches)

    @property
    def error(self) -> float:
        return sum(pair.mean_error for pair in self.results) / self.pairs

    @property
    def share_within_eps(self) -> float:
        return sum(pair.accurate for pair in self.results) / (2 * self.pairs * self.draws_per_pair)

    @cached_property
    def within_eps_interval(self) -> tuple[float, float]:
        return interval.rate_interval(*self._accurate)

    @property
    def keeps_agreement(self) -> bool:
        """By the figure alone, which earns no ✓."""
        return self.agreement >= 1 - self.experiment.settings.rho

    @property
    def keeps_error(self) -> bool:
        """By the figure alone, which earns no ✓."""
        return self.share_within_eps >= 1 - DELTA

    @cached_property
    def agreement_verdict(self) -> Verdict | None:
        return self._judge(self._matches, 1 - self.experiment.settings.rho)

    @cached_property
    def error_verdict(self) -> Verdict | None:
        return self._judge(self._accurate, 1 - DELTA)

    def _judge(self, counts: tuple[list[int], int], target: float) -> Verdict | None:
        return judge(*counts, target) if self.experiment.settings.is_promised else None

    @property
    def verdict(self) -> Verdict | None:
        """On the whole promise, or None where none is made. It holds after any number of pairs."""
        both = {self.agreement_verdict, self.error_verdict}
        return both.pop() if len(both) == 1 else "missed" if "missed" in both else "undecided"

    @property
    def wanted_half_width(self) -> float:
        """±0.02, or ±ρ where that is smaller: a wider interval could not tell ρ from nothing."""
        return min(interval.HALF_WIDTH, self.experiment.settings.rho)

    @property
    def is_precise(self) -> bool:
        return interval.is_precise(*self._matches, self.wanted_half_width)

    @property
    def is_settled(self) -> bool:
        return self.is_precise and self.verdict != "undecided"

    @property
    def is_finished(self) -> bool:
        """The stopping rule: a precise figure and a verdict, or else the cap."""
        return self.is_settled or self.pairs >= most_pairs(self.experiment)

    @property
    def expected_pairs(self) -> int:
        """A guess at where the count will finish, for a progress bar."""
        if self.is_finished:
            return self.pairs
        done = self.wanted_half_width / self.half_width
        if self.verdict == "undecided":
            agreement = progress_to_kept(*self._matches, 1 - self.experiment.settings.rho)
            done = min(done, agreement, progress_to_kept(*self._accurate, 1 - DELTA))
        guess = max(self.pairs + 1, math.ceil(self.pairs / max(done, 1e-9)))
        return min(guess, most_pairs(self.experiment))

    def first(self, pairs: int) -> "Measurement":
        """The measurement as it stood after so many pairs."""
        return Measurement(self.experiment, self.results[:pairs])


def most_pairs(experiment: Experiment) -> int:
    """The cap on a count that is left to itself: fewer pairs where they cost more."""
    affordable = _COUNT_SECONDS / (2 * experiment.plan.seconds + _DECIDING_SECONDS)
    # In fifties, so that the last bits of a cost cannot change a count.
    return min(interval.MOST_PAIRS, max(_LOWEST_CAP, 50 * int(affordable / 50)))


def stream_measurement(
    experiment: Experiment,
    pairs: int | None = None,
    tick: Tick = no_tick,
    at_most: int | None = None,
    *,
    needs_verdict: bool = True,
) -> Generator[Measurement, None, None]:
    """Yield the measurement after each pair: for `pairs`, or else until it is finished.

    `at_most` pairs are counted. Where only the figure is needed, a precise one ends the count.
    `tick` stops the work, and follows a large pair.
    """
    indices = range(pairs or most_pairs(experiment))[:at_most]
    is_cached = pairs is not None and experiment.only_needs_rounding(pairs)
    if is_cached or experiment.plan.seconds < _ONE_TASK_SECONDS:
        counted = ordered_map(lambda index: count_pair(experiment, index), indices, tick)
    else:
        counted = (count_pair(experiment, index, tick) for index in indices)
    results: tuple[PairResult, ...] = ()
    with closing(counted):
        for result in counted:
            results += (result,)
            so_far = Measurement(experiment, results)
            tick(0)
            yield so_far
            if pairs is None and (so_far.is_finished if needs_verdict else so_far.is_precise):
                return


def count_agreement(
    experiment: Experiment,
    pairs: int | None = None,
    tick: Tick = no_tick,
    at_most: int | None = None,
    *,
    needs_verdict: bool = True,
) -> Measurement:
    """The last measurement of `stream_measurement`."""
    stream = stream_measurement(experiment, pairs, tick, at_most, needs_verdict=needs_verdict)
    (last,) = deque(stream, maxlen=1)
    return last
