"""The fewest samples with which a learner keeps the promise, found by counting at several sizes."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import takewhile

from replhalf_core.features.compare.computing.entries import Entry
from replhalf_core.features.compare.computing.timing import Timing, time_runs
from replhalf_core.measurement import estimates
from replhalf_core.measurement.count import Verdict, stream_measurement
from replhalf_core.measurement.estimates import Estimate
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number, short_time
from replhalf_core.runtime.workers import Tick

#: The most samples a run that a count may use.
BUDGETS = (100_000, 1_000_000, 10_000_000)
#: Six to each power of ten.
SIZES = tuple(step * 10**power for power in range(10) for step in (10, 15, 20, 30, 50, 70))
# As places in SIZES. The longest stride is a factor of ten.
_SMALLEST, _STRIDE = SIZES.index(20), 6
# A budget in samples is also one in time: the predicted cost of a run, for each sample allowed.
_SECONDS_A_SAMPLE = 5e-7
# A plain solver has no ξ to draw again, so a verdict can take hundreds of pairs. Its budget:
_PLAIN_SECONDS, _PLAIN_PAIRS = 5.0, 8
# A size that so many pairs cannot decide is a near tie, and the next is tried.
_MOST_PAIRS = 300
# A clear miss is known after four pairs, but its interval would be ±50%.
_FEWEST_PAIRS = 20


@dataclass(frozen=True)
class Count:
    """One learner at one size. Intervals are 95%, with the pair as their unit."""

    samples: int
    pairs: int
    agreement: Estimate
    error: Estimate
    share_within_eps: Estimate
    verdict: Verdict


@dataclass(frozen=True)
class Result:
    """What is known of one learner so far."""

    entry: Entry
    #: By rising size.
    counts: tuple[Count, ...] = ()
    is_final: bool = False
    #: Why it ran at no size, or why the count ended before the budget did.
    obstacle: str | None = None
    #: Of a run at the size that was enough.
    timing: Timing | None = None

    @property
    def enough(self) -> Count | None:
        """The smallest size at which the promise was kept. An undecided one below may do too."""
        return next((count for count in self.counts if count.verdict == "kept"), None)

    @property
    def too_few(self) -> Count | None:
        """The largest size below that at which the promise was missed."""
        below = takewhile(lambda count: count.verdict != "kept", self.counts)
        return next((count for count in [*below][::-1] if count.verdict == "missed"), None)

    @property
    def decisive(self) -> Count | None:
        return (self.enough or self.too_few) if self.is_final else None

    @property
    def samples_in_words(self) -> str:
        count = self.decisive
        if not self.is_final:
            return "not finished" if self.counts else "not started"
        if count is None:
            return "undecided" if self.counts else "did not run"
        if self.enough:
            return big_number(count.samples) if count.samples else "none"
        return f"more than {big_number(count.samples)}" if count.samples else "missed at any size"


def search_sizes(entry: Entry, problem: Settings, budget: int, tick: Tick) -> Iterator[Result]:
    """Count larger and smaller runs, until a size that is kept lies next above one that is not."""
    settings, result = entry.settings(problem), Result(entry)
    try:
        planned = prepare(settings, tick)
    except InputError as error:
        yield replace(result, is_final=True, obstacle=entry.cause(error))
        return
    if not planned.plan.samples:
        yield replace(result, counts=(count_size(planned, tick),), is_final=True)
        return

    def sized(place: int) -> Experiment:
        return prepare(replace(settings, samples=SIZES[place]), tick)

    counted: dict[int, Count] = {}
    # What is sought lies strictly between these places, or is `above` itself.
    below, above = _SMALLEST - 1, bisect_right(SIZES, budget)
    obstacle = None
    while above - below > 1:
        place = _next_place(counted, below, above, settings.rho)
        try:
            experiment = sized(place)
        except InputError as error:
            if SIZES[place] < planned.plan.smallest_run:
                below = place
            else:
                above, obstacle = place, entry.cause(error)
            continue
        if experiment.plan.seconds > budget * _SECONDS_A_SAMPLE:
            above, obstacle = place, _too_slow(SIZES[place], budget)
            continue
        count = counted[place] = count_size(experiment, tick)
        # A plain solver gets fewer pairs at a larger size, so that could decide nothing either.
        is_hopeless = count.verdict == "undecided" and planned.learner.tolerance
        below, above = (below, place) if is_hopeless or count.verdict == "kept" else (place, above)
        if is_hopeless:
            obstacle = _undecided(count)
        yield (result := _with_count(result, count))
    # Sizes that were too close to call leave a gap, so look below them for one that is too few.
    while below in counted and counted[below].verdict == "undecided":
        below -= 1
        if below not in counted and below >= _SMALLEST:
            try:
                experiment = sized(below)
            except InputError:  # It is less than this learner's smallest run.
                break
            counted[below] = count_size(experiment, tick)
            yield (result := _with_count(result, counted[below]))
    if kept := [place for place, count in counted.items() if count.verdict == "kept"]:
        yield replace(result, is_final=True, timing=time_runs(sized(min(kept)), tick))
    else:
        yield replace(result, is_final=True, obstacle=obstacle)


def _with_count(result: Result, count: Count) -> Result:
    """Two sizes may hold the same number of whole batches."""
    by_size = {each.samples: each for each in (*result.counts, count)}
    return replace(result, counts=tuple(by_size[size] for size in sorted(by_size)))


@cached(megabytes=4)
def count_size(experiment: Experiment, tick: Tick) -> Count:
    most = _MOST_PAIRS
    if experiment.learner.tolerance:
        most = max(_PLAIN_PAIRS, math.ceil(_PLAIN_SECONDS / (2 * experiment.plan.seconds)))
    with closing(stream_measurement(experiment, tick=tick, at_most=most)) as stream:
        for so_far in stream:
            if so_far.pairs >= _FEWEST_PAIRS and so_far.verdict != "undecided":
                break
    return Count(
        samples=experiment.plan.samples,
        pairs=so_far.pairs,
        agreement=estimates.agreement(so_far),
        error=estimates.mean_error(so_far),
        share_within_eps=estimates.share_within_eps(so_far),
        verdict=so_far.verdict or "undecided",
    )


def _next_place(counted: dict[int, Count], below: int, above: int, rho: float) -> int:
    """Where to count next. Only this choice uses the law that disagreement falls like 1/√n."""
    kept = counted[above] if above in counted and counted[above].verdict == "kept" else None
    nearest = kept or counted.get(below)
    if nearest is None:
        return below + 1
    agreement = nearest.agreement.value
    if nearest.verdict == "undecided":
        guess = below + 1
    elif kept is None and agreement >= 1 - rho:
        guess = below + _STRIDE // 2  # It is the error that fails.
    else:
        shortfall = math.log(max(agreement, 1e-9)) / math.log(1 - rho)
        guess = bisect_right(SIZES, nearest.samples * shortfall**2) - 1
    return max(below + 1, min(guess, below + _STRIDE, above - 1))


def _too_slow(samples: int, budget: int) -> str:
    advice = " A larger budget goes further." if budget < BUDGETS[-1] else ""
    return (
        f"Training on {big_number(samples)} samples is predicted to take over "
        f"{short_time(budget * _SECONDS_A_SAMPLE)}, this budget's limit in time.{advice}"
    )


def _undecided(count: Count) -> str:
    return (
        f"Undecided at {big_number(count.samples)} samples: its two models were within the "
        f"solver's tolerance in {count.agreement.value:.0%} of {count.pairs} pairs, and a verdict "
        "would take hundreds."
    )
