"""All the charts for one setting: planned first, then counted, cheapest first.

Costs are predicted seconds of one core, never timings, so every machine counts the same points.
"""

import copy
import math
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

from replhalf_core.features.tradeoffs.computing.points import Point
from replhalf_core.features.tradeoffs.computing.questions import (
    QUESTION_NAMES,
    Question,
    questions_for,
)
from replhalf_core.measurement.count import stream_measurement
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.prediction import deciding_seconds
from replhalf_core.measurement.settings import Settings, without_overrides
from replhalf_core.runtime.formatting import counted
from replhalf_core.runtime.jobs import doing, give_way
from replhalf_core.runtime.workers import Tick, no_tick

#: What is counted without being asked.
OPENING_SECONDS = 17.0
#: A costlier point is not offered at all.
LONGEST_POINT_SECONDS = 1200.0
# What the charts that hold one plan may count before the others are planned.
_HEAD_START_SECONDS = 7.0
# Every point gets this many pairs for its figure, and at most that many for its verdict.
_CURVE_PAIRS, _MOST_PAIRS = 30, 400
# A point is first shown at so many pairs: at five, its interval could be ±50%. Then it is
# brought up to date once in so many.
_FEWEST_PAIRS, _STRIDE = 20, 10


@dataclass(eq=False)
class Chart:
    question: Question
    points: list[Point] = field(default_factory=list)
    #: Why the chart, or a point of it, is missing.
    gaps: list[str] = field(default_factory=list)
    is_planned: bool = False
    #: Whether its costly points were asked for.
    is_asked: bool = False


@dataclass(frozen=True)
class Task:
    """Counting one point up to about so many pairs."""

    chart: Chart
    point: Point
    pairs: int

    @property
    def runs(self) -> Hashable:
        """Equal for points that round the same averages, which are then paid for once."""
        return self.point.experiment.run_key(0, 0)


class Study:
    def __init__(self, settings: Settings, opening_seconds: float = OPENING_SECONDS) -> None:
        self.settings = without_overrides(settings)
        self.charts = [Chart(question) for question in questions_for(settings.rounding)]
        self.base: Experiment | None = None
        self._opening_seconds = opening_seconds
        self._spent = 0.0
        self._pairs_averaged: Counter[Hashable] = Counter()

    @property
    def key(self) -> Hashable:
        progress = ((each.is_planned, each.is_asked) for each in self.charts)
        return self.settings, self._opening_seconds, self._spent, *progress

    def copy(self, earlier: "Study | None" = None, changed: Chart | None = None) -> "Study":
        """Given an `earlier` copy, only the chart that has `changed` is copied anew."""
        other = copy.copy(self)
        other._pairs_averaged = self._pairs_averaged.copy()
        other.charts = [
            earlier.charts[at]
            if earlier and chart is not changed
            else replace(chart, points=[replace(point) for point in chart.points])
            for at, chart in enumerate(self.charts)
        ]
        return other

    def asking_for(self, chart: Chart) -> "Study":
        """A copy that will count this chart's costly points, and no other's."""
        other = self.copy()
        for each in other.charts:
            each.is_asked = each.question is chart.question
        return other

    def plan(self, tick: Tick) -> Experiment:
        """The plan that the charts start from. Raises `InputError` if there is none."""
        doing("Planning on pilot samples")
        self.base = self.base or prepare(self.settings, tick)
        return self.base

    def run(self, tick: Tick) -> Iterator[Chart]:
        """Yield a chart whenever it changes."""
        base = self.plan(tick)
        # Holding one plan is cheap, so those charts are drawn and get their first points first.
        for replans, allowance in ((False, _HEAD_START_SECONDS), (True, math.inf)):
            for chart in self.charts:
                if chart.question.replans == replans and not chart.is_planned:
                    self._plan_chart(chart, base, tick)
                    yield chart
            yield from self._count(min(allowance, self._opening_seconds), tick)

    @property
    def has_counts(self) -> bool:
        return any(point.pairs for chart in self.charts for point in chart.points)

    @property
    def outcome(self) -> str:
        measured = sum(point.pairs > 0 for chart in self.charts for point in chart.points)
        return f"{counted(measured, 'point')} measured"

    @property
    def share_done(self) -> float:
        """Of the work that was asked for, or else of the opening's."""
        asked = sum(self.seconds(self.waiting(chart)) for chart in self.charts if chart.is_asked)
        return self._spent / max(self._spent + asked, self._opening_seconds, 1e-9)

    def waiting(self, chart: Chart) -> list[Task]:
        """The chart's unfinished points that are within reach."""
        return [task for task in _tasks(chart) if self.seconds([task]) <= LONGEST_POINT_SECONDS]

    def out_of_reach(self, chart: Chart) -> int:
        return len(_tasks(chart)) - len(self.waiting(chart))

    def seconds(self, tasks: list[Task]) -> float:
        """What these tasks still cost together."""
        averaging: dict[Hashable, float] = {}
        for task in tasks:
            averaging[task.runs] = max(averaging.get(task.runs, 0.0), self._averaging(task))
        return sum(averaging.values()) + sum(map(_deciding, tasks))

    def _averaging(self, task: Task) -> float:
        missing = max(0, task.pairs - self._pairs_averaged[task.runs])
        return missing * 2 * task.point.experiment.plan.seconds

    def _plan_chart(self, chart: Chart, base: Experiment, tick: Tick) -> None:
        """A chart gets its points all at once, so a stop never leaves half a curve."""
        doing("Planning on pilot samples", share=self.share_done)
        found = []
        for each in chart.question.planner(base, tick):
            found.append(each)
            tick(0)
        points = [each for each in found if isinstance(each, Point)]
        for point in points:
            point.measurement = next((twin.measurement for _, twin in self._twins(point)), None)
        chart.points = points
        chart.gaps = [each for each in found if isinstance(each, str)]
        chart.is_planned = True

    def _twins(self, point: Point) -> list[tuple[Chart, Point]]:
        """Several charts pass through the visitor's own setting, which is counted once."""
        own = point.experiment
        return [
            (chart, each)
            for chart in self.charts
            for each in chart.points
            if each.experiment.plan == own.plan and each.experiment.pinned() == own.pinned()
        ]

    def _next(self, allowance: float) -> Task | None:
        """The cheapest task that is wanted. Points that share averages share their cost."""
        tasks = [_first_step(task) for chart in self.charts for task in self.waiting(chart)]
        sharing = Counter(task.runs for task in tasks)
        wanted = [task for task in tasks if task.chart.is_asked] or [
            task for task in tasks if self._spent + self.seconds([task]) <= allowance
        ]
        return min(
            wanted,
            key=lambda task: self._averaging(task) / sharing[task.runs] + _deciding(task),
            default=None,
        )

    def _count(self, allowance: float, tick: Tick) -> Iterator[Chart]:
        while task := self._next(allowance):
            point, twins = task.point, self._twins(task.point)
            doing(f"Counting {task.chart.question.symbol} = {point.x:,.15g}", share=self.share_done)
            with closing(stream_measurement(point.experiment, task.pairs, tick=tick)) as stream:
                for so_far in stream:
                    if so_far.pairs < max(_FEWEST_PAIRS, point.pairs + _STRIDE):
                        continue
                    self._spent += self.seconds([replace(task, pairs=so_far.pairs)])
                    self._pairs_averaged |= {task.runs: so_far.pairs}
                    for _, twin in twins:
                        twin.measurement = so_far
                    yield from dict.fromkeys(chart for chart, _ in twins)
                    if not _pairs_wanted(task.chart, point):
                        break


def run_study(start: Study, *, tick: Tick) -> Iterator[Study]:
    """The page's job: the study as it stands whenever a chart has changed."""
    study = start.copy()
    shown = start if start.base else None
    for chart in study.run(tick):
        # The first counts follow at once, and drawing the bare predictions would hold them up.
        if study.has_counts or chart.question.replans:
            shown = study.copy(shown, chart)
            yield shown
        if study.has_counts:
            give_way()
    if shown is None:
        yield study


def counted_chart(
    settings: Settings, name: str, seconds: float = OPENING_SECONDS, tick: Tick = no_tick
) -> tuple[Chart, Experiment]:
    """One chart, counted as far as `seconds` allow, and the plan that it starts from.

    "L" names the chart of the rounding's own knob, whichever that is.
    """
    study = Study(settings, seconds)
    study.charts = [study.charts[QUESTION_NAMES.index(name)]]
    deque(study.run(tick), maxlen=0)
    return study.charts[0], study.plan(tick)


def _pairs_wanted(chart: Chart, point: Point) -> int:
    """About how many pairs the point needs in all, or 0 if it is done."""
    if not point.is_countable:
        return 0
    if point.pairs < _CURVE_PAIRS:
        return _CURVE_PAIRS
    if (
        not chart.question.has_verdicts
        or point.verdict != "undecided"
        or point.pairs >= _MOST_PAIRS
    ):
        return 0
    assert point.measurement is not None
    expected = max(point.measurement.expected_pairs, point.pairs + _STRIDE)
    return min(_MOST_PAIRS, -(-expected // _STRIDE) * _STRIDE)


def _tasks(chart: Chart) -> list[Task]:
    tasks = (Task(chart, point, _pairs_wanted(chart, point)) for point in chart.points)
    return [task for task in tasks if task.pairs]


def _first_step(task: Task) -> Task:
    """Every cheap point is shown before any is refined."""
    return task if task.point.pairs else replace(task, pairs=_FEWEST_PAIRS)


def _deciding(task: Task) -> float:
    return (task.pairs - task.point.pairs) * deciding_seconds(task.point.experiment)
