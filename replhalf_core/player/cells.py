"""The cells of a grid and of a codebook, on the circle and on the sphere.

A model is a direction, so these are the cells that matter. Only a wall can part two labs: of two
roundings that are equally accurate, the one with less wall agrees more often.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from replhalf_core.mechanisms.codebook import Codebook, directions
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.rounding import AlonKlartag, Rounding
from replhalf_core.mechanisms.streams import key_of, normal, numbered
from replhalf_core.player.deck import Panel
from replhalf_core.player.marks import Area, Line, Mark, Points, Segments
from replhalf_core.runtime.arrays import Floats

_TURNS = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
CODEBOOK_LABEL = "this project’s addition: counted, not proved"
_REACH = (-1.14, 1.14)
# The example grid: the length of its cells, and where one cut of each coordinate lies.
_GRID_LENGTH, _GRID_CUTS = 0.6, (0.11, 0.37, 0.24)
_ARC_PIECES, _TRIALS = 8, 4000


@dataclass(frozen=True)
class Cells:
    """A picture of some cells, how many there are, and the total length of their walls.

    On the circle, a wall is a point, and `wall` counts them. `turn` is the mean angle, in degrees,
    by which this rounding moves a direction.
    """

    panel: Panel
    count: int
    wall: float
    turn: float


@cache
def cells_side_by_side(dimensions: int) -> tuple[Cells, Cells]:
    """The paper's grid in 2 or 3 dimensions, and the smallest codebook that is as accurate.

    >>> grid, codebook = cells_side_by_side(3)
    >>> codebook.turn <= grid.turn, codebook.wall < grid.wall
    (True, True)
    """
    cuts = [cut + _GRID_LENGTH * np.arange(-3, 4) for cut in _GRID_CUTS[:dimensions]]
    grid_turn = _mean_turn(AlonKlartag(_GRID_LENGTH), dimensions)
    turns = ((size, _mean_turn(Codebook(1, size), dimensions)) for size in range(2, 100))
    size, book_turn = next((size, turn) for size, turn in turns if turn <= grid_turn)
    book = directions(dimensions, size).astype(float)
    both_ways = np.concatenate([book, -book])
    inside = [each[np.abs(each) < 1] for each in cuts]
    if dimensions == 2:
        crossings = _circle_crossings(inside)
        grid = [*_grid_lines(inside), *circle_marks(crossings)]
        codebook = [*circle_marks(circle_walls(both_ways)), *direction_marks(both_ways)]
        walls = (float(len(crossings)), float(len(both_ways)))
    else:
        rings, arcs = _sphere_crossings(inside), sphere_walls(both_ways)
        grid = sphere_marks(rings)
        codebook = [*sphere_marks(arcs), *direction_marks(both_ways)]
        walls = (_length(rings), _length(arcs))

    def panel(title: str, marks: list[Mark]) -> Panel:
        id = f"{title} in {dimensions}"
        return Panel(id, marks, _REACH, _REACH, equal=True, title=title, tall=0.62, abreast=True)

    counts = _cells_met(cuts), len(both_ways)
    return (
        Cells(panel(f"The paper’s grid: {counts[0]} cells", grid), counts[0], walls[0], grid_turn),
        Cells(panel(f"A codebook: {counts[1]} cells", codebook), counts[1], walls[1], book_turn),
    )


def _mean_turn(rounding: Rounding, dimensions: int) -> float:
    """Counted over random directions, each under its own draw of ξ."""
    points = unit(normal(numbered(key_of("cells", "points"), _TRIALS), dimensions).astype(float))
    rounded = unit(rounding.round(numbered(key_of("cells", "draws"), _TRIALS), points)[1])
    return float(np.degrees(np.arccos(np.clip((points * rounded).sum(axis=1), -1, 1))).mean())


def circle_walls(vectors: Floats) -> Floats:
    """The angles halfway between neighbouring unit vectors, in order."""
    angles = np.sort(np.arctan2(vectors[:, 1], vectors[:, 0]))
    walls: Floats = (angles + np.append(angles[1:], angles[0] + 2 * np.pi)) / 2
    return walls


def circle_marks(walls: Floats) -> list[Mark]:
    """The circle, with a tick across it at each of these angles."""
    ends = np.column_stack([np.cos(walls), np.sin(walls)])
    return [
        Line("rim", CIRCLE, role="shared"),
        Segments("walls", 0.9 * ends, 1.1 * ends, role="ink", size=1.3, legend="wall"),
    ]


def sphere_walls(vectors: Floats) -> Floats:
    """Arcs (count, points, 3) between the cells where one of the vectors has the largest ⟨v, ·⟩.

    A corner of these cells is the normal of a face of the vectors' convex hull.
    """
    hull = _hull(vectors)
    faces, sides = np.nonzero(hull.neighbors > np.arange(len(hull.neighbors))[:, np.newaxis])
    return _arcs(hull.equations[faces, :3], hull.equations[hull.neighbors[faces, sides], :3])


def sphere_cell(vectors: Floats, index: int) -> Floats:
    """The outline of one vector's cell as `sphere_marks` would show it: none if it has no cell."""
    hull = _hull(vectors)
    corners = hull.equations[(hull.simplices == index).any(axis=1), :3]
    if not len(corners):
        return np.empty((0, 2))
    across, up = np.linalg.svd(vectors[index][np.newaxis])[2][1:]
    around = corners - corners.mean(axis=0)
    corners = corners[np.argsort(np.arctan2(around @ up, around @ across))]
    outline = _arcs(corners, np.roll(corners, -1, axis=0)).reshape(-1, 3)
    # What lies behind the sphere is pushed out to its rim.
    return np.where(outline[:, :1] < 0, unit(outline[:, 1:]), outline[:, 1:])


def sphere_marks(walls: Floats) -> list[Mark]:
    """The half of the sphere that faces the first axis, with these walls."""
    starts, ends = walls[:, :-1].reshape(-1, 3), walls[:, 1:].reshape(-1, 3)
    seen = starts[:, 0] + ends[:, 0] > 0
    return [
        Area("rim", CIRCLE, role="shared", fill=0.06, outline=True, size=0.8),
        Segments("walls", starts[seen, 1:], ends[seen, 1:], role="shared", legend="wall"),
    ]


def direction_marks(vectors: Floats) -> list[Mark]:
    at = vectors if vectors.shape[1] == 2 else vectors[vectors[:, 0] > 0, 1:]
    return [Points("directions", at, role="accent", shape="diamond", legend="shared direction")]


def _hull(vectors: Floats) -> ConvexHull:
    # Six tiny extra vectors keep the hull solid where the rest lie in a plane.
    return ConvexHull(np.concatenate([vectors, 1e-3 * np.eye(3), -1e-3 * np.eye(3)]))


def _arcs(starts: Floats, ends: Floats) -> Floats:
    shares = np.linspace(0, 1, _ARC_PIECES + 1)[:, np.newaxis]
    return unit(starts[:, np.newaxis] * (1 - shares) + ends[:, np.newaxis] * shares)


def _length(walls: Floats) -> float:
    return float(np.linalg.norm(np.diff(walls, axis=1), axis=-1).sum())


def _cells_met(cuts: list[Floats]) -> int:
    """How many of the grid's boxes have points both inside and outside the unit sphere."""
    sides = [np.column_stack([each[:-1], each[1:]]) for each in cuts]
    boxes = np.array(list(product(*sides)))
    nearest = np.linalg.norm(np.clip(0, boxes[..., 0], boxes[..., 1]), axis=1)
    return int(np.sum((nearest < 1) & (np.linalg.norm(np.abs(boxes).max(axis=2), axis=1) > 1)))


def _circle_crossings(cuts: list[Floats]) -> Floats:
    upright, level = np.arccos(cuts[0]), np.arcsin(cuts[1])
    return np.concatenate([upright, -upright, level, np.pi - level])


def _grid_lines(cuts: list[Floats]) -> list[Mark]:
    starts, ends = ([*((x, end) for x in cuts[0]), *((end, y) for y in cuts[1])] for end in _REACH)
    return [Segments("grid", starts, ends, role="shared", size=0.6, opacity=0.5, dashed=True)]


def _sphere_crossings(cuts: list[Floats]) -> Floats:
    """The circles in which the cuts meet the sphere, seen aslant."""
    rings = [
        np.insert(np.sqrt(1 - cut**2) * CIRCLE, axis, cut, axis=1)
        for axis, each in enumerate(cuts)
        for cut in each
    ]
    aslant = np.linalg.qr(np.array([[3, 0, 0], [2, 1, 0], [1.5, 0, 1]]))[0]
    turned: Floats = np.array(rings) @ aslant
    return turned
