"""The cells of a grid and of a codebook, on the sphere.

A model is a direction, so these are the cells that matter. Only an edge can part two labs: of two
roundings that are equally accurate, the one with shorter edges agrees more often.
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
from replhalf_core.player.marks import Area, Mark, Points, Segments
from replhalf_core.runtime.arrays import Floats

_TURNS = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_REACH = (-1.14, 1.14)
# The example grid: the length of its cells, and where one threshold of each coordinate lies.
_GRID_LENGTH, _THRESHOLDS = 0.6, (0.11, 0.37, 0.24)
_ARC_PIECES, _TRIALS = 8, 4000


@dataclass(frozen=True)
class Cells:
    """A picture of some cells, and the total length of their edges.

    `turn` is the mean angle, in degrees, by which this rounding moves a direction.
    """

    panel: Panel
    edge_length: float
    turn: float


@cache
def cells_side_by_side() -> tuple[Cells, Cells]:
    """The paper's grid in 3 dimensions, and the smallest codebook that is as accurate."""
    thresholds = [threshold + _GRID_LENGTH * np.arange(-3, 4) for threshold in _THRESHOLDS]
    grid_turn = _mean_turn(AlonKlartag(_GRID_LENGTH))
    turns = ((size, _mean_turn(Codebook(1, size))) for size in range(2, 100))
    size, book_turn = next((size, turn) for size, turn in turns if turn <= grid_turn)
    book = directions(3, size).astype(float)
    both_ways = np.concatenate([book, -book])
    rings = _sphere_crossings([each[np.abs(each) < 1] for each in thresholds])
    arcs, facing = sphere_edges(both_ways), both_ways[both_ways[:, 0] > 0, 1:]
    shared = Points("directions", facing, role="accent", shape="diamond", legend="shared direction")

    def panel(title: str, marks: list[Mark]) -> Panel:
        return Panel(title, marks, _REACH, _REACH, equal=True, title=title, tall=0.62, abreast=True)

    grid = panel(f"The paper’s grid: {_cells_met(thresholds)} cells", _sphere_marks(rings))
    codebook = panel(f"A codebook: {len(both_ways)} cells", [*_sphere_marks(arcs), shared])
    return Cells(grid, _length(rings), grid_turn), Cells(codebook, _length(arcs), book_turn)


def _mean_turn(rounding: Rounding) -> float:
    """Counted over random directions, each under its own draw of ξ."""
    points = unit(normal(numbered(key_of("cells", "points"), _TRIALS), 3).astype(float))
    rounded = unit(rounding.round(numbered(key_of("cells", "draws"), _TRIALS), points)[1])
    return float(np.degrees(np.arccos(np.clip((points * rounded).sum(axis=1), -1, 1))).mean())


def sphere_edges(vectors: Floats) -> Floats:
    """Arcs (count, points, 3) between the cells where one of the vectors has the largest ⟨v, ·⟩.

    A corner of these cells is the normal of a face of the vectors' convex hull.
    """
    hull = ConvexHull(vectors)
    faces, sides = np.nonzero(hull.neighbors > np.arange(len(hull.neighbors))[:, np.newaxis])
    return _arcs(hull.equations[faces, :3], hull.equations[hull.neighbors[faces, sides], :3])


def _sphere_marks(edges: Floats) -> list[Mark]:
    """The half of the sphere that faces the first axis, with these edges."""
    starts, ends = edges[:, :-1].reshape(-1, 3), edges[:, 1:].reshape(-1, 3)
    seen = starts[:, 0] + ends[:, 0] > 0
    return [
        Area("rim", _CIRCLE, role="shared", fill=0.06, outline=True, size=0.8),
        Segments("edges", starts[seen, 1:], ends[seen, 1:], role="shared", legend="edge of a cell"),
    ]


def _arcs(starts: Floats, ends: Floats) -> Floats:
    shares = np.linspace(0, 1, _ARC_PIECES + 1)[:, np.newaxis]
    return unit(starts[:, np.newaxis] * (1 - shares) + ends[:, np.newaxis] * shares)


def _length(edges: Floats) -> float:
    return float(np.linalg.norm(np.diff(edges, axis=1), axis=-1).sum())


def _cells_met(thresholds: list[Floats]) -> int:
    """How many of the grid's boxes have points both inside and outside the unit sphere."""
    sides = [np.column_stack([each[:-1], each[1:]]) for each in thresholds]
    boxes = np.array(list(product(*sides)))
    nearest = np.linalg.norm(np.clip(0, boxes[..., 0], boxes[..., 1]), axis=1)
    return int(np.sum((nearest < 1) & (np.linalg.norm(np.abs(boxes).max(axis=2), axis=1) > 1)))


def _sphere_crossings(thresholds: list[Floats]) -> Floats:
    """The circles in which the thresholds meet the sphere, seen aslant."""
    rings = [
        np.insert(np.sqrt(1 - threshold**2) * _CIRCLE, axis, threshold, axis=1)
        for axis, each in enumerate(thresholds)
        for threshold in each
    ]
    aslant = np.linalg.qr(np.array([[3, 0, 0], [2, 1, 0], [1.5, 0, 1]]))[0]
    turned: Floats = np.array(rings) @ aslant
    return turned
