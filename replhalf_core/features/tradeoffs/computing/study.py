"""All the charts for one setting: planned first, then counted, cheapest first.

A study keeps whatever it has when a tick stops it, and goes on from there when run again. Costs
are predicted seconds of one core, never timings, so every machine counts the same points.
"""

from collections import Counter, deque
from collections.abc import Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

from replhalf_core.features.tradeoffs.computing.points import Point
from replhalf_core.features.tradeoffs.computing.questions import (
    COMPONENTS,
    KNOBS,
    QUESTION_NAMES,
    Question,
    questions_for,
)
from replhalf_core.measurement.count import stream_measurement
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.prediction import deciding_seconds
from replhalf_core.measurement.settings import Settings, without_overrides
from replhalf_core.runtime.formatting import counted
from replhalf_core.runtime.workers import Tick, no_tick

#: What is counted without being asked.
OPENING_SECONDS = 17.0
#: A costlier point is not offered at all.
LONGEST_POINT_SECONDS = 1200.0
# What the first chart may count before the others are planned.
_HEAD_START_SECONDS = 1.5
_CURVE_PAIRS = 30
# Points that round the same averages advance together, so that a whole curve shows early.
_PREVIEW_PAIRS = (5, 15)
# A verdict usually takes about so many pairs, and may take no more than so many.
_USUAL_VERDICT_PAIRS, _MOST_VERDICT_PAIRS = 45, 1000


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
class Job:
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
        self.is_stopped = False
        #: The job at work, or None while planning.
        self.job: Job | None = None
        self._opening_seconds = opening_seconds
        self._spent = 0.0
        self._pairs_averaged: Counter[Hashable] = Counter()

    def plan(self, tick: Tick) -> Experiment:
        """The plan that the charts start from. Raises `InputError` if there is none."""
        self.base = self.base or prepare(self.settings, tick)
        return self.base

    def run(self, tick: Tick) -> Iterator[Chart]:
        """Yield a chart whenever it changes."""
        base = self.plan(tick)
        # Holding one plan is cheap, so those charts are drawn and get their first points first.
        for chart in sorted(self.charts, key=lambda chart: chart.question.replans):
            if not chart.is_planned:
                self._plan_chart(chart, base, tick)
                yield chart
                yield from self._count(min(_HEAD_START_SECONDS, self._opening_seconds), tick)
        yield from self._count(self._opening_seconds, tick)

    def ask(self, chart: Chart) -> None:
        """Count its costly points, and not those of a chart that was stopped."""
        for each in self.charts:
            each.is_asked = each is chart or (each.is_asked and not self.is_stopped)
        self.is_stopped = False

    @property
    def doing(self) -> str:
        if self.job is None:
            return "Planning on pilot samples"
        symbol, point = self.job.chart.question.symbol, self.job.point
        return f"Counting {symbol} = {point.x:,.15g}, pair {point.pairs + 1}"

    @property
    def outcome(self) -> str:
        measured = sum(point.pairs > 0 for chart in self.charts for point in chart.points)
        return f"{counted(measured, 'point')} measured"

    @property
    def is_planned(self) -> bool:
        return all(chart.is_planned for chart in self.charts)

    @property
    def is_finished(self) -> bool:
        return self.is_planned and self._next(self._opening_seconds) is None

    @property
    def share_done(self) -> float:
        """Of the work that was asked for, or else of the opening's."""
        asked = sum(self.seconds(self.waiting(chart)) for chart in self.charts if chart.is_asked)
        return self._spent / max(self._spent + asked, self._opening_seconds, 1e-9)

    def waiting(self, chart: Chart) -> list[Job]:
        """The chart's unfinished points that are within reach."""
        return [job for job in _jobs(chart) if self.seconds([job]) <= LONGEST_POINT_SECONDS]

    def out_of_reach(self, chart: Chart) -> int:
        return len(_jobs(chart)) - len(self.waiting(chart))

    def seconds(self, jobs: list[Job]) -> float:
        """What these jobs still cost together."""
        averaging: dict[Hashable, float] = {}
        for job in jobs:
            averaging[job.runs] = max(averaging.get(job.runs, 0.0), self._averaging(job))
        return sum(averaging.values()) + sum(map(_deciding, jobs))

    def _averaging(self, job: Job) -> float:
        missing = max(0, job.pairs - self._pairs_averaged[job.runs])
        return missing * 2 * job.point.experiment.plan.seconds

    def _plan_chart(self, chart: Chart, base: Experiment, tick: Tick) -> None:
        """A chart gets its points all at once, so a stop never leaves half a curve."""
        self.job, found = None, []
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

    def _next(self, allowance: float) -> Job | None:
        """The cheapest job that is wanted. Points that share averages share their cost."""
        jobs = [_first_step(job) for chart in self.charts for job in self.waiting(chart)]
        sharing = Counter(job.runs for job in jobs)
        wanted = [job for job in jobs if job.chart.is_asked] or [
            job for job in jobs if self._spent + self.seconds([job]) <= allowance
        ]
        return min(
            wanted,
            key=lambda job: self._averaging(job) / sharing[job.runs] + _deciding(job),
            default=None,
        )

    def _count(self, allowance: float, tick: Tick) -> Iterator[Chart]:
        while job := self._next(allowance):
            self.job, point = job, job.point
            twins = self._twins(point)
            pairs = _MOST_VERDICT_PAIRS if job.chart.question.replans else job.pairs
            with closing(stream_measurement(point.experiment, pairs, tick=tick)) as stream:
                for so_far in stream:
                    if so_far.pairs <= point.pairs:
                        continue
                    self._spent += self.seconds([replace(job, pairs=so_far.pairs)])
                    self._pairs_averaged |= {job.runs: so_far.pairs}
                    for _, twin in twins:
                        twin.measurement = so_far
                    yield from dict.fromkeys(chart for chart, _ in twins)
                    # A verdict can take many more pairs than usual.
                    is_over = self._spent > allowance and not job.chart.is_asked
                    if is_over or not _pairs_wanted(job.chart, point):
                        break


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
    if not chart.question.replans and point.pairs < _CURVE_PAIRS:
        return _CURVE_PAIRS
    is_judged = point.verdict in ("kept", "missed") or point.pairs >= _MOST_VERDICT_PAIRS
    if is_judged or not chart.question.has_verdicts:
        return 0
    return max(_USUAL_VERDICT_PAIRS, point.pairs + 10)


def _jobs(chart: Chart) -> list[Job]:
    jobs = (Job(chart, point, _pairs_wanted(chart, point)) for point in chart.points)
    return [job for job in jobs if job.pairs]


def _first_step(job: Job) -> Job:
    if job.chart.question not in (*KNOBS, COMPONENTS):
        return job
    return replace(job, pairs=next((n for n in _PREVIEW_PAIRS if n > job.point.pairs), job.pairs))


def _deciding(job: Job) -> float:
    return (job.pairs - job.point.pairs) * deciding_seconds(job.point.experiment)
