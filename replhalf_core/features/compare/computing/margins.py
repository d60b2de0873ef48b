"""The seconds of one planned run as the margin shrinks, on the data that is hardest to guess."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from replhalf_core.features.compare.computing.ladder import entered
from replhalf_core.features.compare.computing.timing import Timing, time_runs
from replhalf_core.learners.averaging.pilot import run_seconds
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import Tick

#: The most in which foams can run. In fewer, guessing is too easy to show its cost.
DIMENSIONS = 16
MARGINS = (0.8, 0.6, 0.45, 0.33, 0.25)
_LONGEST_SECONDS = 0.5


@dataclass(frozen=True)
class TimedRun:
    tau: float
    samples: int
    timing: Timing


@dataclass(frozen=True)
class MarginTimings:
    """One learner's runs, from the widest margin down."""

    learner: str
    runs: tuple[TimedRun, ...] = ()
    #: Why it went no further.
    obstacle: str | None = None


def time_against_margin(
    settings: Settings, learners: Iterable[str], tick: Tick
) -> Iterator[dict[str, MarginTimings]]:
    """All the timings after each new one. Of `settings`, the data, d and τ are not used."""
    problem = replace(settings, data="near-margin", d=DIMENSIONS, classes=None, table=None)
    so_far = {name: MarginTimings(name) for name in learners}
    for tau in MARGINS:
        for name, timings in so_far.items():
            if timings.obstacle is None:
                at_tau = entered(replace(problem, tau=tau), name)
                so_far = so_far | {name: _descend(timings, at_tau, tick)}
                yield so_far


def _descend(timings: MarginTimings, settings: Settings, tick: Tick) -> MarginTimings:
    try:
        experiment = prepare(settings, tick)
    except InputError as error:
        return replace(timings, obstacle=f"Refused at τ = {settings.tau:g}. {error}")
    plan, samples = experiment.plan, experiment.plan.samples
    if max(run_seconds(samples, DIMENSIONS), plan.seconds / plan.draws_per_pair) > _LONGEST_SECONDS:
        obstacle = (
            f"Not timed from τ = {settings.tau:g}: a run on {big_number(samples)} samples is "
            f"predicted to take more than {_LONGEST_SECONDS:g} s."
        )
        return replace(timings, obstacle=obstacle)
    run = TimedRun(settings.tau, samples, time_runs(experiment, tick))
    return replace(timings, runs=(*timings.runs, run))
