"""The picture that most chapters share: unit vectors in the plane."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from replhalf_core.data.population import Sample
from replhalf_core.player.deck import Panel
from replhalf_core.player.marks import Area, Line, Mark, Points, Shape
from replhalf_core.player.palette import Role
from replhalf_core.runtime.arrays import Floats

ORIGIN = (0.0, 0.0)
_REACH = 1.15
_CLASSES: tuple[tuple[int, str, Role, Shape], ...] = (
    (-1, "class −1", "negative", "square"),
    (1, "class +1", "positive", "circle"),
)


def arc(start: float, end: float, count: int = 73) -> Floats:
    angles = np.linspace(start, end, count)
    return np.column_stack([np.cos(angles), np.sin(angles)])


_CIRCLE = Line("circle", arc(0, 2 * math.pi), role="muted", size=0.4)


def plane(id: str, marks: Sequence[Mark], title: str, *, abreast: bool = False) -> Panel:
    """The marks over the unit circle."""
    span = (-_REACH, _REACH)
    return Panel(id, [_CIRCLE, *marks], span, span, equal=True, title=title, abreast=abreast)


def labelled(sample: Sample) -> list[Mark]:
    return [
        Points(name, sample.points[sample.labels == label], role=role, shape=shape, size=1.2,
               legend=name)
        for label, name, role, shape in _CLASSES
    ]  # fmt: skip


def halfspace(w: ArrayLike, role: Role) -> list[Mark]:
    """The boundary of the classifier `w`, with its +1 side shaded."""
    x, y = np.asarray(w)
    angle = math.atan2(y, x)
    side = arc(angle - math.pi / 2, angle + math.pi / 2, 37)
    return [
        Area("side", side, role="positive", fill=0.12, legend="classified +1"),
        Line("boundary", _REACH * side[[0, -1]], role=role, size=1.4),
    ]


def safe_wedge(tau: float) -> Area:
    """The arrows within arcsin τ of w*: they get every point with margin τ right."""
    turn = math.asin(tau)
    corners = np.vstack([ORIGIN, arc(-turn, turn, 25)])
    return Area("wedge", corners, role="good", fill=0.22, legend="arrows that are always safe")


def signed(value: float, decimals: int = 3) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")
