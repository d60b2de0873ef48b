"""A chart of two panels over one axis, so that agreement is never seen without error.

It is described once. `panels` draws it for the player, and `charts.two_panel_figure` with Plotly.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace

from replhalf_core.measurement.estimates import Estimate
from replhalf_core.player.deck import Axis, Panel, Span
from replhalf_core.player.marks import Boxes, Line, Mark, Points, Segments, Shape
from replhalf_core.player.palette import Role
from replhalf_core.runtime.formatting import big_number, percent

#: The share of the height that the upper panel takes.
UPPER_SHARE = 0.62


@dataclass(frozen=True)
class Scale:
    title: str
    span: Span
    ticks: Mapping[float, str]
    log: bool = False


@dataclass(frozen=True)
class Series:
    """A line, markers of a `shape`, or both. Estimates get error bars."""

    xs: Sequence[float]
    ys: Sequence[float | Estimate]
    role: Role
    #: For the legend. Series of one name share an entry.
    name: str = ""
    _: KW_ONLY
    shape: Shape | None = None
    hollow: bool = False
    dashed: bool = False
    joined: bool = True
    size: float = 1
    hover: Sequence[str] = ()

    @property
    def values(self) -> list[float]:
        return [y.value if isinstance(y, Estimate) else y for y in self.ys]

    @property
    def bars(self) -> list[Estimate]:
        return [y for y in self.ys if isinstance(y, Estimate)]


@dataclass(frozen=True)
class TwoPanels:
    x: Scale
    upper: tuple[Scale, Sequence[Series]]
    lower: tuple[Scale, Sequence[Series]]
    #: A stretch of x to shade, with its name.
    band: tuple[Span, str] | None = None

    def panels(self) -> list[Panel]:
        upper, lower = (chart_panel(self.x, *each, self.band) for each in (self.upper, self.lower))
        return [
            replace(upper, box=(0, 0, 1, UPPER_SHARE), x_axis=Axis(log=self.x.log, ticks={})),
            replace(lower, box=(0, UPPER_SHARE, 1, 1 - UPPER_SHARE)),
        ]


def chart_panel(
    x: Scale, y: Scale, every: Sequence[Series], band: tuple[Span, str] | None = None
) -> Panel:
    marks: list[Mark] = []
    if band:
        (start, end), name = band
        marks.append(Boxes("band", (start, y.span[0]), (end, y.span[1]), role="good", legend=name))
    for at, series in enumerate(every):
        marks += _marks(f"{y.title} {at}", series)
    across, up = (Axis(each.title, log=each.log, ticks=each.ticks) for each in (x, y))
    return Panel(f"{x.title} {y.title}", marks, x.span, y.span, x_axis=across, y_axis=up)


def _marks(id: str, series: Series) -> Iterator[Mark]:
    at, role, size = list(zip(series.xs, series.values, strict=True)), series.role, series.size
    if series.bars:
        bars = list(zip(series.xs, series.bars, strict=True))
        lows, highs = [(x, y.low) for x, y in bars], [(x, y.high) for x, y in bars]
        yield Segments(f"{id} bars", lows, highs, role=role, size=0.6)
    if at and series.joined:
        name = "" if series.shape else series.name
        yield Line(f"{id} line", at, role=role, size=size, dashed=series.dashed, legend=name)
    if at and (shape := series.shape):
        hollow, name = series.hollow, series.name
        yield Points(id, at, role=role, shape=shape, hollow=hollow, size=1.4 * size, legend=name)


def target(x: Scale, level: float, name: str) -> Series:
    """A dashed line across a panel."""
    return Series(x.span, (level, level), "muted", name, dashed=True, size=0.6)


def log_scale(
    title: str, values: Sequence[float], spell: Callable[[float], str] = big_number, ticks: int = 5
) -> Scale:
    """Holds `values`, with about so many round ticks."""
    pad = max(1.12, (max(values) / min(values)) ** 0.05)
    low, high = min(values) / pad, max(values) * pad
    decades = math.log10(high / low)
    leads = (1, 2, 5) if decades < 0.4 * ticks else (1, 3) if decades < 0.52 * ticks else (1,)
    powers = range(math.floor(math.log10(low)), 30, math.ceil(decades / ticks))
    places = (lead * 10.0**power for power in powers for lead in leads)
    return Scale(title, (low, high), {at: spell(at) for at in places if low <= at <= high}, True)


def share_scale(title: str, most: float = 1) -> Scale:
    """From 0% to a round share that is at least `most`."""
    top = next(each for each in (0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 1) if each >= min(most, 1))
    ticks = {share: percent(share) if share < 1 else "100%" for share in (0, top / 2, top)}
    return Scale(title, (-0.07 * top, 1.07 * top), ticks)
