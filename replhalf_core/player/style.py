"""The look of the two labs and of the two classes, in pictures made of marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from replhalf_core.player.deck import Span
from replhalf_core.player.marks import Points, Shape
from replhalf_core.player.palette import Role
from replhalf_core.runtime.arrays import Floats, Ints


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
