"""The counts behind each question. Every stream yields its whole curve so far.

Costs are predicted seconds of one core, never timings, so every machine counts the same points.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.tradeoffs.computing.questions import REPLANNED, halving, varied
from replhalf_core.features.walkthrough.computing.counts import Counts
from replhalf_core.features.walkthrough.computing.sizes import size_to_show
from replhalf_core.measurement.count import Measurement, count_agreement
from replhalf_core.measurement.dimensions import DimensionCounts, stream_dimensions
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.ladder import Scope, ladder_of
from replhalf_core.measurement.prediction import deciding_seconds
from replhalf_core.measurement.refusals import cause_of
from replhalf_core.measurement.settings import UNALTERED, Settings, without_overrides
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick

#: What a curve may cost unasked, and on request.
USUAL_SECONDS, MOST_SECONDS = 9.0, 1200.0
# With fewer pairs than the first, an interval would span most of the chart.
_FEWEST_PAIRS, _PAIRS = 6, 24


@dataclass(frozen=True)
class Point:
    x: float
    experiment: Experiment
    count: Measurement | None = None

    @property
    def meets_targets(self) -> bool:
        """By its counted figures, as the map's cells do."""
        return bool(self.count and self.count.keeps_agreement and self.count.keeps_error)


@dataclass(frozen=True)
class Curve:
    #: The setting that varies, and the plan that it varies from.
    name: str
    base: Experiment
    points: Sequence[Point] = ()
    #: Why the curve, or a point of it, is missing.
    gap: str = ""
    #: What it would cost to count the points that were left for a request.
    costly_seconds: float = 0
    dimensions: DimensionCounts | None = None


def base_of(settings: Settings, tick: Tick) -> Experiment:
    """The plan that the questions start from: the whole algorithm, left to plan itself."""
    return prepare(replace(without_overrides(settings), **UNALTERED), tick)


def stream_curve(question: str, base: Experiment, seconds: float, tick: Tick) -> Iterator[Curve]:
    """For "L" and "batches", only that column or row of the map is of use here."""
    if question in ("L", "batches"):
        counts = map_counts(base)
        for _ in counts.count(map_schedule(counts, seconds, ["cross"]), tick):
            yield through_map(counts)[question]
    elif question == "d":
        yield from _dimensions(base, seconds, tick)
    elif question == "k":
        yield from _components(size_to_show(base, in_full=False), seconds, tick)
    else:
        yield from _replanned(question, base, seconds, tick)


def map_counts(base: Experiment) -> Counts:
    """The walkthrough's map, with nothing counted yet."""
    experiment = size_to_show(base, in_full=False)
    return Counts(experiment, ladder_of(experiment))


def map_schedule(
    counts: Counts, seconds: float, scopes: Collection[Scope] = ("cell", "cross", "map")
) -> list[tuple[Scope, int | None]]:
    pairs = _pairs(counts.experiment, seconds)
    verdict = pairs if counts.experiment.is_undersized else None
    schedule: list[tuple[Scope, int | None]] = [
        ("cross", _FEWEST_PAIRS), ("map", 1), ("cross", pairs), ("cell", verdict), ("map", 6)
    ]  # fmt: skip
    return [step for step in schedule if step[0] in scopes]


def through_map(counts: Counts) -> dict[str, Curve]:
    """The map's column and row through its own cell. They hold its very counts."""
    base, (own_size, own_value) = counts.experiment, counts.ladder.own
    column, row = [], []
    for (size, value), count in sorted(counts.cells.items()):
        if size == own_size:
            column.append(Point(value, count.experiment, count))
        if value == own_value:
            row.append(Point(size, count.experiment, count))
    name = varied("L", base.settings)
    return {"L": Curve(name, base, column), "batches": Curve("batches", base, row)}


def _dimensions(base: Experiment, seconds: float, tick: Tick) -> Iterator[Curve]:
    try:
        for counts in stream_dimensions(base.settings, seconds, tick):
            both = (*counts.projected, *counts.unprojected)
            points = [Point(each.experiment.population.d, each.experiment, each) for each in both]
            largest = counts.projected[-1].experiment
            # A pair at every d costs about four runs at the largest.
            in_full = 4 * _PAIRS * largest.at_planned_size().plan.seconds
            is_offered = largest.plan.samples < largest.planned_samples and in_full <= MOST_SECONDS
            yield Curve("d", largest, points, "", in_full * is_offered, counts)
    except InputError as refusal:
        yield Curve("d", base, gap=str(refusal))


def _components(base: Experiment, seconds: float, tick: Tick) -> Iterator[Curve]:
    d, recipe = base.population.d, base.averaging.recipe
    lowest, highest = 1, min(d, recipe.rounding.max_k or d)
    if isinstance(book := recipe.rounding, Codebook):
        # A block needs two coordinates, and a long one makes the codebook too large to hold.
        lowest, highest = 2 * book.blocks, min(d, 2 * recipe.k)
    spaced = {int(k) for k in np.geomspace(lowest, highest, 9).round()}
    *_, curve = _planned(Curve("k", base), base.pinned(), _including([recipe.k], spaced), tick)
    for pairs in (_FEWEST_PAIRS, _pairs(base, seconds)):
        for at in range(len(curve.points)):
            yield (curve := _counted(curve, at, pairs, tick))


def _replanned(name: str, base: Experiment, seconds: float, tick: Tick) -> Iterator[Curve]:
    curve = Curve(name, base)
    if name == "tau" and base.settings.data not in DISTRIBUTIONS:
        gap = "A table's margin is measured from its rows, so it cannot be varied."
        yield replace(curve, gap=gap)
        return
    values = _including(halving(name, base.settings), REPLANNED[name])
    # The quick plans come first, and the last has every point.
    for curve in _planned(Curve(name, base), base.settings, values[::-1], tick):
        yield curve
    costs = [
        _PAIRS * (2 * point.experiment.plan.seconds + deciding_seconds(point.experiment))
        for point in curve.points
    ]
    spent = 0.0
    for at in np.argsort(costs, kind="stable"):
        spent += costs[at]
        if spent <= seconds:
            yield (curve := _counted(curve, at, _PAIRS, tick))
        elif spent <= MOST_SECONDS:
            curve = replace(curve, costly_seconds=curve.costly_seconds + costs[at])
    yield curve


def _planned(curve: Curve, held: Settings, values: Iterable[Any], tick: Tick) -> Iterator[Curve]:
    for value in values:
        try:
            point = Point(value, prepare(replace(held, **{curve.name: value}), tick))
            curve = replace(curve, points=sorted([*curve.points, point], key=lambda each: each.x))
        except InputError as refusal:
            curve = replace(curve, gap=curve.gap or f"No plan at {value:,g}: {cause_of(refusal)}")
        yield curve


def _counted(curve: Curve, at: int, pairs: int, tick: Tick) -> Curve:
    points = list(curve.points)
    points[at] = replace(points[at], count=count_agreement(points[at].experiment, pairs, tick))
    return replace(curve, points=points)


def _pairs(experiment: Experiment, seconds: float) -> int:
    return max(_FEWEST_PAIRS, min(_PAIRS, int(seconds / (2 * experiment.plan.seconds))))


def _including(wanted: Collection[Any], values: Iterable[Any]) -> list[Any]:
    """A wanted value takes the place of any inner one that it would crowd."""
    lowest, *inner, highest = sorted([*values, *wanted])
    apart = (each for each in inner if all(abs(each / other - 1) > 0.12 for other in wanted))
    return sorted({lowest, *wanted, highest, *apart})
