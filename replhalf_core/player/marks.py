"""What a panel can hold. Coordinates are the panel's own, two to a point.

A mark that keeps its `id`, its class and its number of points from one keyframe to the next moves
there. Any other fades out or in. All text is drawn as text.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from replhalf_core.player.palette import Role
from replhalf_core.runtime.arrays import Floats

Shape: TypeAlias = Literal["circle", "triangle", "square", "diamond", "cross", "plus", "star"]
Anchor: TypeAlias = Literal["centre", "left", "right", "above", "below", "auto"]


@dataclass(frozen=True, eq=False)
class Mark:
    """What all marks share.

    `size` multiplies the usual radius, line width or type size. A mark with a `legend` gets an
    entry under the picture.
    """

    id: str
    _: KW_ONLY
    role: Role = "ink"
    size: float = 1
    opacity: float = 1
    legend: str = ""

    def coordinates(self) -> Floats:
        """The points that place the mark, one to a row."""
        raise NotImplementedError


def _rows(points: ArrayLike) -> Floats:
    return np.atleast_2d(np.asarray(points, dtype=float))


def _paired(first: ArrayLike, second: ArrayLike) -> Floats:
    both = np.stack(np.broadcast_arrays(_rows(first), _rows(second)), axis=1)
    return both.reshape(-1, both.shape[-1])


@dataclass(frozen=True, eq=False)
class _Placed(Mark):
    at: ArrayLike

    def coordinates(self) -> Floats:
        return _rows(self.at)


@dataclass(frozen=True, eq=False)
class _Spanning(Mark):
    start: ArrayLike
    end: ArrayLike

    def coordinates(self) -> Floats:
        return _paired(self.start, self.end)


@dataclass(frozen=True, eq=False)
class Points(_Placed):
    """One marker or many. A `label` stands by the first, clear of other labels."""

    _: KW_ONLY
    shape: Shape = "circle"
    hollow: bool = False
    label: str = ""


@dataclass(frozen=True, eq=False)
class Line(_Placed):
    """A path through the points. A `label` stands by its end."""

    _: KW_ONLY
    dashed: bool = False
    label: str = ""


@dataclass(frozen=True, eq=False)
class Area(_Placed):
    """A filled polygon. `fill` is the opacity of its inside."""

    _: KW_ONLY
    fill: float = 0.18


@dataclass(frozen=True, eq=False)
class Text(_Placed):
    """Words by a point: `anchor` says on which side of it, and "auto" finds a free one."""

    text: str
    _: KW_ONLY
    anchor: Anchor = "centre"
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Segments(_Spanning):
    """Separate straight lines, each from a row of `start` to the same row of `end`."""

    _: KW_ONLY
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Arrow(_Spanning):
    """An arrow, with a `label` beyond its tip."""

    _: KW_ONLY
    dashed: bool = False
    label: str = ""


@dataclass(frozen=True, eq=False)
class Boxes(_Spanning):
    """Upright rectangles, each between two opposite corners."""

    _: KW_ONLY
    fill: float = 0.18
    outline: bool = False


@dataclass(frozen=True, eq=False)
class Badge(_Spanning):
    """A fingerprint's colour and symbol between two corners."""

    fingerprint: str
