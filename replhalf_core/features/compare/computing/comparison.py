"""Several learners on one problem."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from replhalf_core.features.compare.computing.entries import ENTRIES, Group, entries_of
from replhalf_core.features.compare.computing.margins import MarginTimings, time_margins
from replhalf_core.features.compare.computing.search import BUDGETS, Result, search_sizes
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.cache import BoundedCache
from replhalf_core.runtime.jobs import doing
from replhalf_core.runtime.workers import Tick, no_tick

#: Small enough for every learner to keep the promise, or to miss it, within seconds.
OPENING = Settings(d=4, tau=0.6, eps=0.05, rho=0.2)

Row = TypeVar("Row", Result, MarginTimings)
# A comparison starts from these, so adding a learner or a rounding blanks no finished row.
_finished = BoundedCache(megabytes=2)


@dataclass(frozen=True)
class Comparison:
    #: The data and the targets.
    base: Experiment
    budget: int
    results: list[Result]
    timings: list[MarginTimings]


def stream_comparison(
    settings: Settings, learners: Iterable[str], budget: int, tick: Tick, *, is_timed: bool = True
) -> Iterator[Comparison]:
    """Yield what is already known, and then the whole after each count and each timing."""
    # The constant learner has nothing to plan, so this only resolves the data and the targets.
    base = prepare(ENTRIES["constant"].settings(settings), tick)
    # A key holds no rows, so an uploaded table does not outlive its visit here.
    problem = (base.key, budget)
    entries = entries_of(tuple(learners), settings.rounding)
    timed = [each for each in entries if is_timed and each.group != Group.BASELINE]
    results = [_known(Result(each), problem) for each in entries]
    timings = [_known(MarginTimings(each), problem) for each in timed]
    yield (comparison := Comparison(base, budget, results, timings))
    searches = [search_sizes(each, base.settings, budget, tick) for each in entries]
    for counted in _in_turns(results, searches, problem, "Counting pairs of labs"):
        yield (comparison := replace(comparison, results=counted))
    clocks = [time_margins(each, base.settings, tick) for each in timed]
    for clocked in _in_turns(timings, clocks, problem, "Timing thinner margins"):
        yield replace(comparison, timings=clocked)


def compare_all(
    settings: Settings,
    budget: int = BUDGETS[0],
    tick: Tick = no_tick,
    learners: Iterable[str] = ENTRIES,
) -> list[Result]:
    """The samples that are enough for each learner, counted to the end."""
    *_, last = stream_comparison(settings, learners, budget, tick, is_timed=False)
    return last.results


def _known(blank: Row, problem: Hashable) -> Row:
    return _finished.peek((problem, type(blank).__name__, blank.entry)) or blank


def _in_turns(
    rows: list[Row], streams: list[Iterator[Row]], problem: Hashable, work: str
) -> Iterator[list[Row]]:
    """Learners take turns, so that all get points early."""
    rows = rows.copy()
    while waiting := [at for at, row in enumerate(rows) if not row.is_final]:
        for at in waiting:
            doing(f"{work}: {rows[at].entry.title}", share=1 - len(waiting) / len(rows))
            row = rows[at] = next(streams[at])
            if row.is_final:
                _finished.put((problem, type(row).__name__, row.entry), row)
            yield rows.copy()
