"""The seconds of one planned run as the margin shrinks, on the data that is hardest to guess."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from replhalf_core.features.compare.computing.entries import Entry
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
class MarginTimings:
    """One learner's runs, from the widest margin down."""

    entry: Entry
    runs: tuple[Timing, ...] = ()
    #: Why it went no further.
    obstacle: str | None = None

    @property
    def is_final(self) -> bool:
        return self.obstacle is not None or len(self.runs) == len(MARGINS)


def time_margins(entry: Entry, settings: Settings, tick: Tick) -> Iterator[MarginTimings]:
    """Of `settings`, the data, d and τ are not used."""
    timings = MarginTimings(entry)
    problem = replace(settings, data="near-margin", d=DIMENSIONS, classes=None, table=None)
    for tau in MARGINS:
        try:
            experiment = prepare(entry.settings(replace(problem, tau=tau)), tick)
        except InputError as error:
            cause = entry.cause(error)
        else:
            plan, samples = experiment.plan, experiment.plan.samples
            seconds = max(run_seconds(samples, DIMENSIONS), plan.seconds / plan.draws_per_pair)
            if seconds <= _LONGEST_SECONDS:
                yield (
                    timings := replace(timings, runs=(*timings.runs, time_runs(experiment, tick)))
                )
                continue
            cause = f"A run on {big_number(samples)} samples is predicted to take too long."
        yield replace(timings, obstacle=f"Not timed from τ = {tau:g}. {cause}")
        return
