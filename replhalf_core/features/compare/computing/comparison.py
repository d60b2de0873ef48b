"""Several learners on one problem."""

import copy
from collections import deque
from collections.abc import Hashable, Iterable, Iterator

from replhalf_core.features.compare.computing.entries import ENTRIES, Group, entries_of
from replhalf_core.features.compare.computing.margins import MarginTimings, time_next_margin
from replhalf_core.features.compare.computing.search import BUDGETS, Result, search_sizes
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.jobs import doing, give_way
from replhalf_core.runtime.workers import Tick, no_tick

#: Small enough for every learner to keep the promise, or to miss it, within seconds.
OPENING = Settings(d=4, tau=0.6, eps=0.05, rho=0.2)


class Comparison:
    def __init__(self, settings: Settings, learners: Iterable[str], budget: int) -> None:
        self.settings, self.learners, self.budget = settings, tuple(learners), budget
        entries = entries_of(self.learners, settings.rounding)
        self.results = [Result(entry) for entry in entries]
        self.timings = [MarginTimings(each) for each in entries if each.group != Group.BASELINE]
        #: The data and the targets, once they are resolved.
        self.base: Experiment | None = None

    @property
    def key(self) -> Hashable:
        return self.settings, self.learners, self.budget

    def copy(self) -> "Comparison":
        other = copy.copy(self)
        other.results, other.timings = [*self.results], [*self.timings]
        return other

    def count(self, tick: Tick) -> Iterator[None]:
        """Yield after each count. Learners take turns, so that all get points early."""
        searches = [
            search_sizes(result.entry, self.settings, self.budget, tick) for result in self.results
        ]
        while waiting := [at for at, result in enumerate(self.results) if not result.is_final]:
            for at in waiting:
                title = self.results[at].entry.title
                doing(f"Counting pairs of labs: {title}", share=self.share_done)
                self.results[at] = next(searches[at])
                yield

    def time(self, tick: Tick) -> Iterator[None]:
        """Yield after each timing."""
        while waiting := [at for at, timings in enumerate(self.timings) if not timings.is_final]:
            for at in waiting:
                title = self.timings[at].entry.title
                doing(f"Timing thinner margins: {title}", share=self.share_done)
                self.timings[at] = time_next_margin(self.timings[at], self.settings, tick)
                yield

    @property
    def has_counts(self) -> bool:
        return any(result.counts for result in self.results)

    @property
    def outcome(self) -> str:
        done = sum(result.is_final for result in self.results)
        return f"{done} of {len(self.results)} learners counted"

    @property
    def share_done(self) -> float:
        """Roughly: a search takes some five counts, and timing a learner about as long as one."""
        counts = sum(5 if each.is_final else min(len(each.counts), 4) for each in self.results)
        timed = sum(each.is_final for each in self.timings)
        whole = 5 * len(self.results) + len(self.timings)
        return (counts + timed) / whole if whole else 1.0


def run_comparison(start: Comparison, *, tick: Tick) -> Iterator[Comparison]:
    """The page's job: the comparison as it stands after each count and each timing."""
    comparison = start.copy()
    # The constant learner has nothing to plan, so this only resolves the data and the targets.
    comparison.base = prepare(ENTRIES["constant"].settings(start.settings), tick)
    yield comparison.copy()
    for steps in (comparison.count(tick), comparison.time(tick)):
        for _ in steps:
            yield comparison.copy()
            give_way()


def compare_all(
    settings: Settings,
    budget: int = BUDGETS[0],
    tick: Tick = no_tick,
    learners: Iterable[str] | None = None,
) -> list[Result]:
    """The samples that each learner needs, counted to the end."""
    comparison = Comparison(settings, ENTRIES if learners is None else learners, budget)
    deque(comparison.count(tick), maxlen=0)
    return comparison.results
