"""The samples that each learner needs to keep the promise, counted on a ladder of sizes."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from replhalf_core.features.compare.computing.timing import Timing, time_runs
from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.measurement import estimates
from replhalf_core.measurement.count import Measurement, stream_measurement
from replhalf_core.measurement.estimates import Estimate
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import Settings, without_overrides
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import Tick

#: Small enough for every learner to keep the promise, or to fail it, within seconds.
OPENING = Settings(d=4, tau=0.6, eps=0.05, rho=0.2)
#: The most samples a run that a count may use.
BUDGETS = (100_000, 1_000_000, 10_000_000)
#: Six sizes to each power of ten.
RUNGS = tuple(step * 10**power for power in range(10) for step in (10, 15, 20, 30, 50, 70))
# The longest stride is a factor of ten.
_FIRST_RUNG, _STRIDE = RUNGS.index(20), 6
# A budget in samples is also one in time: the predicted cost of a run, for each sample allowed.
_SECONDS_A_SAMPLE = 5e-7
# The most that counting a plain solver at one size may be predicted to cost.
_PLAIN_SECONDS = 5.0
_PLAIN_PAIRS = 8


@dataclass(frozen=True)
class Count:
    """One learner at one size. Intervals are 95%, with the pair as their unit."""

    samples: int
    pairs: int
    agreement: Estimate
    error: Estimate
    share_within_eps: Estimate
    keeps_promise: bool


@dataclass(frozen=True)
class Standing:
    """What is known of one learner so far."""

    learner: str
    #: By rising size.
    counts: tuple[Count, ...] = ()
    is_final: bool = False
    #: Why it ran at no size, or why the count ended before the budget did.
    obstacle: str | None = None
    #: Of a run at the size it needs.
    timing: Timing | None = None

    @property
    def needed(self) -> Count | None:
        """The smallest size at which the promise was counted as kept."""
        return next((count for count in self.counts if count.keeps_promise), None)

    @property
    def verdict(self) -> str:
        if not self.is_final:
            return "counting…"
        if self.needed:
            return big_number(self.needed.samples) if self.needed.samples else "none"
        if not self.counts:
            return "did not run"
        largest = self.counts[-1].samples
        return f"more than {big_number(largest)}" if largest else "never: it ignores the data"


def entered(settings: Settings, learner: str) -> Settings:
    """The same problem, for a learner that is left to tune itself."""
    rounding = settings.rounding if learner in AVERAGING else Settings.rounding
    return replace(without_overrides(settings), learner=learner, rounding=rounding)


def compare(
    settings: Settings, learners: Iterable[str], budget: int, tick: Tick
) -> Iterator[dict[str, Standing]]:
    """Every learner's standing after each count. They take turns, so all get points early."""
    standings = {name: Standing(name) for name in learners}
    climbs = {name: climb(entered(settings, name), budget, tick) for name in standings}
    while waiting := [name for name, standing in standings.items() if not standing.is_final]:
        for name in waiting:
            standings = standings | {name: next(climbs[name])}
            yield standings


def climb(settings: Settings, budget: int, tick: Tick) -> Iterator[Standing]:
    """Count ever larger runs, until a rung that keeps the promise stands on one that does not."""
    standing = Standing(settings.learner)
    try:
        planned = prepare(settings, tick)
    except InputError as error:
        yield replace(standing, is_final=True, obstacle=str(error))
        return
    if not planned.plan.samples:
        yield replace(standing, counts=(count_size(planned, tick),), is_final=True)
        return
    counted: dict[int, Count] = {}
    experiments: dict[int, Experiment] = {}
    # What is sought lies strictly between these rungs, or is `above` itself.
    below, above = _FIRST_RUNG - 1, bisect_right(RUNGS, budget)
    obstacle = None
    while above - below > 1:
        rung = _next_rung(counted, below, above, settings.rho)
        try:
            experiments[rung] = _affordable(replace(settings, samples=RUNGS[rung]), budget, tick)
            counted[rung] = count_size(experiments[rung], tick)
        except InputError as error:
            if RUNGS[rung] < planned.plan.smallest_run:
                below = rung
            else:
                above, obstacle = rung, str(error)
            continue
        below, above = (below, rung) if counted[rung].keeps_promise else (rung, above)
        # Two rungs may hold the same number of whole batches.
        by_size = {counted[each].samples: counted[each] for each in sorted(counted)}
        standing = replace(standing, counts=tuple(by_size.values()))
        yield standing
    if standing.needed:
        rung = min(each for each, count in counted.items() if count.keeps_promise)
        yield replace(standing, is_final=True, timing=time_runs(experiments[rung], tick))
    else:
        yield replace(standing, is_final=True, obstacle=obstacle)


@cached(megabytes=4)
def count_size(experiment: Experiment, tick: Tick) -> Count:
    with closing(stream_measurement(experiment, tick=tick)) as stream:
        for so_far in stream:
            if so_far.verdict != "undecided":
                break
            if so_far.pairs >= _PLAIN_PAIRS and _is_too_slow_to_judge(so_far):
                raise InputError(
                    f"With {big_number(experiment.plan.samples)} samples, its two models were "
                    f"within the solver's tolerance in {so_far.agreement:.0%} of "
                    f"{so_far.pairs} pairs. It may replicate there, but judging that takes "
                    "hundreds of pairs: use replhalf measure."
                )
    return Count(
        samples=experiment.plan.samples,
        pairs=so_far.pairs,
        agreement=estimates.agreement(so_far),
        error=estimates.mean_error(so_far),
        share_within_eps=estimates.share_within_eps(so_far),
        keeps_promise=so_far.verdict == "kept",
    )


def _is_too_slow_to_judge(measurement: Measurement) -> bool:
    """A plain solver has no ξ to draw again, so each pair is a single trial."""
    learner, plan = measurement.experiment.learner, measurement.experiment.plan
    return bool(learner.tolerance) and 2 * measurement.pairs * plan.seconds > _PLAIN_SECONDS


def _next_rung(counted: dict[int, Count], below: int, above: int, rho: float) -> int:
    """Where to count next. Only this choice uses the law that disagreement falls like 1/√n."""
    nearest = counted.get(above) or counted.get(below)
    if nearest is None:
        return below + 1
    agreement = nearest.agreement.value
    if above not in counted and agreement >= 1 - rho:
        guess = below + _STRIDE // 2  # It is the error that fails.
    else:
        shortfall = math.log(max(agreement, 1e-9)) / math.log(1 - rho)
        guess = bisect_right(RUNGS, nearest.samples * shortfall**2) - 1
    return max(below + 1, min(guess, below + _STRIDE, above - 1))


def _affordable(settings: Settings, budget: int, tick: Tick) -> Experiment:
    experiment = prepare(settings, tick)
    if experiment.plan.seconds > budget * _SECONDS_A_SAMPLE:
        raise InputError(
            f"With {big_number(experiment.plan.samples)} samples, counting {settings.learner} is "
            "predicted to take longer than this budget allows. Raise the budget."
        )
    return experiment
