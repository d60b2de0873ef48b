"""What the stages share: the look of the two labs and the two classes, and the panels' places."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from replhalf_core.player.deck import Span
from replhalf_core.player.marks import Anchor, Arrow, Mark, Points, Shape, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.arrays import Floats, Ints

MAIN = (0.0, 0.0, 0.6, 1.0)
SIDE = (0.6, 0.0, 0.4, 1.0)
#: Past this many markers in a row, outlines and stems cannot be seen and only slow the drawing.
CROWD = 200


@dataclass(frozen=True)
class RunStyle:
    name: str
    role: Role
    shape: Shape
    #: Lab B's lines are dashed and its large markers hollow, so that where the labs coincide,
    #: lab A still shows.
    on_top: bool

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    def points(self, id: str, at: ArrayLike, **style: Any) -> Points:
        style = {"role": self.role, "shape": self.shape, "legend": self.name, **style}
        return Points(f"{id} {self.name}", at, **style)

    def marker(self, id: str, at: ArrayLike, size: float = 1.9, **style: Any) -> Points:
        """Markers that can be told apart even when both labs' lie on the same spot."""
        size *= 1.35 if self.on_top else 0.85
        return self.points(id, at, size=size, hollow=self.on_top, **style)


RUNS = (
    RunStyle("lab A", "run1", "circle", on_top=False),
    RunStyle("lab B", "run2", "triangle", on_top=True),
)


def paired_markers(id: str, places: Sequence[Floats], size: float, **style: Any) -> list[Points]:
    """Many markers for each lab, mostly on the same spots: lab A's dots lie in lab B's outlines."""
    markers = [run.marker(id, at, size, **style) for run, at in zip(RUNS, places, strict=True)]
    if len(places[0]) > CROWD:
        markers = [replace(marker, hollow=False) for marker in markers]
    return markers[::-1]


def lab_markers(at: Floats, named: bool = True, size: float = 2.2) -> list[Mark]:
    """Each lab's one point, with its name on the side away from the other's."""
    across = at[:, -2]  # A space is seen down its first axis.
    sides: tuple[Anchor, Anchor] = (
        ("left", "right") if across[0] <= across[1] else ("right", "left")
    )
    marks: list[Mark] = []
    for run, point, side in zip(RUNS, at, sides, strict=True):
        marks.append(run.marker("point", point, size, legend=""))
        name = Text(
            f"name {run.name}", point, run.name, role=run.role, anchor=side, bold=True, clear=0.9
        )
        marks += [name] * named
    return marks


def snap_marks(starts: Floats, ends: Floats) -> list[Mark]:
    """Each lab's point after rounding, with an arrow from where it was."""
    marks: list[Mark] = []
    for run, start, end in zip(RUNS, starts, ends, strict=True):
        marks += [
            Arrow(f"snap {run.name}", start, end, role=run.role, dashed=run.on_top, grow=True),
            run.marker("was", start, 1.3, opacity=0.7),
        ]
    met = np.array_equal(*ends)
    side: Anchor = "above" if ends[0, 1] >= starts[0, 1] - 1e-9 else "below"
    together = Text("met", ends[0], "both labs", anchor=side, bold=True, clear=0.9)
    return [*marks, *lab_markers(ends, named=not met), *[together] * met]


def both(texts: Iterable[str]) -> str:
    first, second = texts
    return first if first == second else f"{first} and {second}"


def class_legend(name: str) -> str:
    """A user's name for a class, short enough for a picture. "0" or "A" alone would say little."""
    name = " ".join(name.split())
    name = name if len(name) <= 14 else f"{name[:13]}…"
    return name if sum(map(str.isalpha, name)) > 1 else f"class {name}"


def class_points(
    id: str, at: Floats, labels: Ints, names: Sequence[str] = ("", ""), **style: Any
) -> list[Points]:
    """Points in their class's colour and shape. `names` are those of −1 and +1, for the legend."""
    looks: tuple[tuple[int, Role, Shape], ...] = (
        (-1, "negative", "square"),
        (1, "positive", "circle"),
    )
    return [
        Points(
            f"{id} {label}",
            at[labels == label],
            role=role,
            shape=shape,
            legend=name and class_legend(name),
            **style,
        )
        for (label, role, shape), name in zip(looks, names, strict=True)
    ]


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
