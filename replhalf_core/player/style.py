"""What the stages share: the look of the two runs, and the panels' places."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from replhalf_core.player.deck import Span
from replhalf_core.player.marks import Points, Shape
from replhalf_core.player.palette import Role
from replhalf_core.runtime.arrays import Floats

MAIN = (0.0, 0.0, 0.6, 1.0)
SIDE = (0.6, 0.0, 0.4, 1.0)
SIDE_TOP = (0.6, 0.0, 0.4, 0.55)
SIDE_BOTTOM = (0.6, 0.55, 0.4, 0.45)
#: Past this many markers in a row, outlines and stems cannot be seen and only slow the drawing.
CROWD = 200


@dataclass(frozen=True)
class RunStyle:
    name: str
    role: Role
    shape: Shape
    subscript: str
    #: Run 2's lines are dashed and its large markers hollow, so that where the runs coincide,
    #: run 1 still shows.
    on_top: bool

    def points(self, id: str, at: ArrayLike, **style: Any) -> Points:
        style = {"role": self.role, "shape": self.shape, "legend": self.name, **style}
        return Points(f"{id} {self.name}", at, **style)

    def marker(self, id: str, at: ArrayLike, size: float = 1.9, **style: Any) -> Points:
        """Markers that can be told apart even when both runs' lie on the same spot."""
        size *= 1.35 if self.on_top else 0.85
        return self.points(id, at, size=size, hollow=self.on_top, **style)


RUNS = (
    RunStyle("lab A", "run1", "circle", "₁", on_top=False),
    RunStyle("lab B", "run2", "triangle", "₂", on_top=True),
)


def paired_markers(id: str, places: Sequence[Floats], size: float, **style: Any) -> list[Points]:
    """Many markers for each run, mostly on the same spots: run 1's dots lie in run 2's outlines."""
    markers = [run.marker(id, at, size, **style) for run, at in zip(RUNS, places, strict=True)]
    if len(places[0]) > CROWD:
        markers = [replace(marker, hollow=False) for marker in markers]
    return markers[::-1]


def both(texts: Iterable[str]) -> str:
    first, second = texts
    return first if first == second else f"{first} and {second}"


def class_name(name: str) -> str:
    """A user's name for a class, short enough for a picture."""
    name = " ".join(name.split())
    return name if len(name) <= 14 else f"{name[:13]}…"


def span_of(values: ArrayLike, pad: float = 0.08) -> Span:
    low, high = float(np.min(values)), float(np.max(values))
    margin = max(pad * (high - low), 1e-6)
    return low - margin, high + margin


def cube_around(points: Floats, spare: float) -> tuple[Floats, float]:
    """The centre and half-width of a view that holds the points `spare` times over."""
    low, high = points.min(axis=0), points.max(axis=0)
    return (low + high) / 2, max(spare * float((high - low).max()) / 2, 1e-6)


def whole_ticks(last: int, first: int = 1) -> dict[float, str]:
    """Ticks for an axis that counts things."""
    every = range(first, last + 1) if last - first < 4 else (first, (first + last) // 2, last)
    return {float(count): f"{count:,}" for count in every}
