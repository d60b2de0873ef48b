"""Several learners on one problem. A comparison keeps what it has when a tick stops it."""

from collections import deque
from collections.abc import Iterable, Iterator

from replhalf_core.features.compare.computing.entries import ENTRIES, Group, entries_of
from replhalf_core.features.compare.computing.margins import MarginTimings, time_next_margin
from replhalf_core.features.compare.computing.search import BUDGETS, Result, search_sizes
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.workers import Tick, no_tick

#: Small enough for every learner to keep the promise, or to miss it, within seconds.
OPENING = Settings(d=4, tau=0.6, eps=0.05, rho=0.2)


class Comparison:
    def __init__(self, settings: Settings, learners: Iterable[str], budget: int) -> None:
        self.settings, self.learners, self.budget = settings, tuple(learners), budget
        entries = entries_of(self.learners, settings.rounding)
        self.results = [Result(entry) for entry in entries]
        self.timings = [MarginTimings(each) for each in entries if each.group != Group.BASELINE]
        self.is_stopped = False
        self.doing = "Starting"

    def count(self, tick: Tick) -> Iterator[None]:
        """Yield after each count. Learners take turns, so that all get points early."""
        searches = {
            result.entry: search_sizes(result.entry, self.settings, self.budget, tick)
            for result in self.results
        }
        while waiting := [at for at, result in enumerate(self.results) if not result.is_final]:
            for at in waiting:
                known = self.results[at]
                self.doing = f"Counting pairs of labs: {known.entry.title}"
                found = next(searches[known.entry])
                # After a stop, a search first goes over its cached counts again.
                if found.is_final or len(found.counts) > len(known.counts):
                    self.results[at] = found
                    yield

    def time(self, tick: Tick) -> Iterator[None]:
        """Yield after each timing."""
        while waiting := [at for at, timings in enumerate(self.timings) if not timings.is_final]:
            for at in waiting:
                self.doing = f"Timing thinner margins: {self.timings[at].entry.title}"
                self.timings[at] = time_next_margin(self.timings[at], self.settings, tick)
                yield

    def run(self, tick: Tick) -> Iterator[None]:
        yield from self.count(tick)
        yield from self.time(tick)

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

    @property
    def is_finished(self) -> bool:
        return self.share_done == 1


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
