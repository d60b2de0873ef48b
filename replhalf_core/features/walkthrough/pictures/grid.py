"""The rounding's geometry, measured in cells from the shared offset, and two coordinates of it."""

import math
from typing import NamedTuple

import numpy as np

from replhalf_core.measurement.trace import Trace
from replhalf_core.mechanisms.rounding import ThresholdRounding, corner_probability
from replhalf_core.runtime.arrays import Bools, Floats, Ints
from replhalf_core.runtime.errors import InputError

# Finding one point's foam cell takes 2^k draws, and a picture may spend about this many.
_FOAM_DRAWS = 400_000
_FOAM_RESOLUTION = (20, 110)


class Foam(NamedTuple):
    #: The two ends of each piece of wall.
    walls: tuple[Floats, Floats]
    #: Opposite corners of the strips that make up lab A's cell.
    cell: tuple[Floats, Floats]


class GridView:
    """With k = 1 the second coordinate of everything drawn is zero.

    Unless `coordinates` are given it draws those that differ, or those `last_to_agree` as the
    batches add up.
    """

    def __init__(
        self, trace: Trace, coordinates: tuple[int, int] | None = None, last_to_agree: bool = False
    ) -> None:
        self.trace, recipe = trace, trace.recipe
        self.k, self.last_to_agree = recipe.k, last_to_agree
        #: Each is (2 labs, k).
        self.positions = self.in_cells(np.array([run.projected for run in trace.runs]))
        self.vertices: Ints = np.array([run.vertex for run in trace.runs])
        self.mismatched: Bools = self.vertices[0] != self.vertices[1]
        #: Each coordinate's cut nearest to the labs. Foams have curved walls instead.
        self.cuts: Floats | None = None
        if isinstance(recipe.rounding, ThresholdRounding):
            thresholds = recipe.rounding.thresholds(trace.xi, self.k)[0]
            self.cuts = np.round(self.positions.mean(axis=0) - thresholds) + thresholds
        self.picked = coordinates is not None and self.k > 1
        self.drawn = self._checked(coordinates) if coordinates and self.picked else self._telling()
        self.points = self.flat(self.positions)

    def in_cells(self, projected: Floats) -> Floats:
        return (projected - self.trace.offsets) / self.trace.L

    def _checked(self, coordinates: tuple[int, int]) -> list[int]:
        if len(set(coordinates)) != 2 or not all(0 <= each < self.k for each in coordinates):
            asked = " and ".join(str(each + 1) for each in coordinates)
            raise InputError(
                f"Cannot draw coordinates {asked}. Pick two different ones from 1 to {self.k}."
            )
        return list(coordinates)

    def _telling(self) -> list[int]:
        """Those that disagree, then those with the labs and the grid points far from a cut."""
        parted_until = self.mismatched.astype(np.int64)
        if self.last_to_agree:
            stops = self.trace.early_stops
            parted_until = np.max([s.batches * (s.vertices[0] != s.vertices[1]) for s in stops], 0)
        clear = self._safety()
        if self.cuts is not None:
            clear = np.minimum(clear, np.abs(self.cuts - np.round(self.cuts)))
        telling: list[int] = np.lexsort((-clear, -parted_until))[:2].tolist()
        return sorted(telling) if self.k == 2 and not parted_until.any() else telling

    def _safety(self) -> Floats:
        """How far the labs are from each coordinate's cut or, for foams, from each other."""
        if self.cuts is None:
            return np.asarray(np.abs(self.positions[0] - self.positions[1]))
        return np.asarray(np.abs(self.positions - self.cuts).min(axis=0))

    @property
    def closest_call(self) -> int:
        """A coordinate that parts the labs, drawn if possible, or else the one nearest to it."""
        parted = [each for each in (*self.drawn, *range(self.k)) if self.mismatched[each]]
        return parted[0] if parted else int(np.argmin(self._safety()))

    def flat(self, vectors: Floats | Ints) -> Floats:
        """The drawn coordinates of each vector."""
        drawn = np.zeros((*vectors.shape[:-1], 2))
        drawn[..., : len(self.drawn)] = vectors[..., self.drawn]
        return drawn

    def corner_chances(self) -> tuple[Floats, list[float]]:
        """The corners of lab A's cell, and the chance of each under Alon–Klartag."""
        steps = [(0, 0), (1, 0), (0, 1), (1, 1)][: 2 * len(self.drawn)]
        corners = np.floor(self.points[0]) + np.array(steps)
        return corners, [corner_probability(self.points[0], corner, 1) for corner in corners]

    def foam(self, centre: Floats, reach: float) -> Foam | None:
        """The slice through lab A, found by rounding a mesh of points. None if too costly."""
        side = min(int(math.sqrt(_FOAM_DRAWS / 2**self.k)), _FOAM_RESOLUTION[1])
        if side < _FOAM_RESOLUTION[0]:
            return None
        steps = np.linspace(-reach, reach, side)
        spots = centre + np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1)
        probes = np.tile(self.positions[0], (side, side, 1))
        probes[..., self.drawn] = spots[..., : len(self.drawn)]
        xi = np.repeat(self.trace.xi, side * side)
        cells = self.trace.recipe.grid.vertex(xi, probes.reshape(-1, self.k)).reshape(probes.shape)
        half = (steps[1] - steps[0]) / 2
        upright = spots[:-1][(cells[:-1] != cells[1:]).any(axis=-1)]
        level = spots[:, :-1][(cells[:, :-1] != cells[:, 1:]).any(axis=-1)]
        starts = np.concatenate(
            [upright + np.array([half, -half]), level + np.array([-half, half])]
        )
        inside = (cells == self.vertices[0]).all(axis=-1)
        edges = np.diff(inside.astype(int), axis=1, prepend=0, append=0)
        strips = spots[edges[:, :-1] > 0] - half, spots[edges[:, 1:] < 0] + half
        return Foam((starts, np.concatenate([upright, level]) + half), strips)
