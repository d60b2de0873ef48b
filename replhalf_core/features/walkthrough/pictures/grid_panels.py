"""The rounding stage's panels: two coordinates as a grid, a close-up, and all k at once."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from replhalf_core.features.walkthrough.pictures.grid import GridView
from replhalf_core.features.walkthrough.pictures.words import outcome
from replhalf_core.measurement.trace import EarlyStop
from replhalf_core.player.cells import CIRCLE
from replhalf_core.player.deck import Axis, Panel
from replhalf_core.player.marks import (
    Area,
    Arrow,
    Boxes,
    Line,
    Mark,
    Points,
    Segments,
    Text,
)
from replhalf_core.player.palette import Role
from replhalf_core.player.style import (
    CROWD,
    MAIN,
    RUNS,
    SIDE,
    cube_around,
    lab_markers,
    paired_markers,
    snap_marks,
    whole_ticks,
)
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.formatting import counted, number, percent

# The radius, in cells, of the disc for a corner that is certain.
_CERTAIN_RADIUS = 0.3
# Cuts are drawn no further out than this: more would be a grey wash.
_MOST_CELLS = 40
_CUT: dict[str, Any] = {"role": "shared", "dashed": True, "size": 1.7, "legend": "cut"}


class GridPanels:
    def __init__(self, grid: GridView) -> None:
        self.grid = grid
        self.is_line = grid.k == 1
        cells = np.floor(grid.points)
        held = np.concatenate([cells, cells + 1, grid.flat(grid.vertices)])
        self.centre, half = cube_around(held * [1, not self.is_line], 1)
        self.near, self.far = half + 0.42, half + 1.15

    def _rules(self, through: Floats, centre: Floats, reach: float) -> tuple[Floats, Floats]:
        """The ends of lines one cell apart, both ways, of which two pass `through` a point."""
        count = int(np.ceil(2.5 * reach))
        steps = np.arange(-count, count + 1)[:, np.newaxis]
        x, y = (through + np.round(centre - self.centre) + steps).T
        low, high = centre - 4 * reach, centre + 4 * reach
        if self.is_line:
            low[1], high[1] = -0.55 * min(1, 2 * reach), 0.55 * min(1, 2 * reach)
        ends = [
            [
                np.column_stack(np.broadcast_arrays(x, end[1])),
                np.column_stack(np.broadcast_arrays(end[0], y)),
            ]
            for end in (low, high)
        ]
        start, end = (np.concatenate(each[: len(self.grid.drawn)]) for each in ends)
        return start, end

    def lattice(self, shifted: bool = True) -> list[Mark]:
        """Before it is shifted, the grid has a vertex at the origin of z."""
        grid = self.grid
        slide = 0 if shifted else -grid.flat(grid.trace.offsets) / grid.trace.L
        corner = np.floor(self.centre) + slide
        lines = self._rules(corner, self.centre, self.far)
        marks: list[Mark] = [Segments("grid", *lines, role="shared", size=0.7, opacity=0.8)]
        if self.far < 4:
            steps = np.arange(-6, 7)
            vertices = np.stack(np.meshgrid(steps, [0] if self.is_line else steps), axis=-1)
            marks.append(
                Points("vertices", corner + vertices.reshape(-1, 2), size=1.3, legend="grid point")
            )
        if self.is_line:
            marks.append(
                Line(
                    "line",
                    [self.centre + np.array([side * 9 * self.far, 0]) for side in (-1, 1)],
                    role="shared",
                )
            )
        return marks

    def grid_points(self) -> list[Mark]:
        """The lattice without its lines, which would be taken for cuts."""
        lines, *rest = self.lattice()
        return rest or [lines]

    def targets(self) -> list[Mark]:
        """A ring round each grid point that a lab will round to."""
        at = np.unique(self.grid.flat(self.grid.vertices), axis=0)
        return [Points("targets", at, hollow=True, size=2.6, legend="where its box rounds to")]

    def offset_arrow(self) -> Mark:
        grid = self.grid
        corner = np.floor(grid.points[0]) - np.array([0, 0.3 * self.is_line])
        start = corner - grid.flat(grid.trace.offsets) / grid.trace.L
        return Arrow(
            "offset", start, corner, role="shared", size=1.5, grow=True, label="shared shift"
        )

    def labs(self) -> list[Mark]:
        return lab_markers(self.grid.points)

    def corner_discs(self) -> list[Mark]:
        marks: list[Mark] = []
        corners, chances = self.grid.corner_chances()
        for i, (corner, chance) in enumerate(zip(corners, chances, strict=True)):
            radius = _CERTAIN_RADIUS * np.sqrt(chance)
            above = i >= 2 or self.is_line
            edge = corner + np.array([0, radius if above else -radius])
            marks += [
                Area(
                    f"disc {i}",
                    corner + radius * CIRCLE[::2],
                    role="run1",
                    fill=0.3,
                    outline=True,
                    size=0.6,
                    legend="chance of this grid point",
                ),
                Text(
                    f"chance {i}",
                    edge,
                    percent(chance),
                    anchor="above" if above else "below",
                    bold=True,
                    size=1.1,
                ),
            ]
        return marks

    def cuts(self) -> list[Mark]:
        """The cuts, and shading over all that rounds to each lab's vertex."""
        grid = self.grid
        if grid.cuts is None:
            return self._foam
        marks = [*self._shades(grid.vertices), self._cut_lines(self.centre, self.near)]
        for axis, coordinate in enumerate(grid.drawn):
            if grid.mismatched[coordinate]:
                ends = self.centre + np.outer((-4, 4), self.near * np.eye(2)[1 - axis])
                ends[:, axis] = grid.cuts[coordinate]
                marks.append(Line(f"parting {axis}", ends, **self._parting))
        return marks

    @cached_property
    def _parting(self) -> dict[str, Any]:
        role = outcome(False, self.grid.trace.experiment.is_undersized)[1]
        return {"role": role, "size": 2.2, "legend": "the cut between them"}

    @cached_property
    def _foam(self) -> list[Mark]:
        foam = self.grid.foam(self.centre, 1.3 * self.near)
        if foam is None:
            return []
        return [
            Boxes("cell", *foam.cell, role="run1", fill=0.13, legend="rounds like lab A"),
            Segments("walls", *foam.walls, role="shared", legend="wall"),
        ]

    def _thresholds(self) -> Floats:
        assert self.grid.cuts is not None
        return self.grid.flat(self.grid.cuts) % 1

    def _cut_lines(self, centre: Floats, reach: float) -> Mark:
        lines = self._rules(np.floor(self.centre) + self._thresholds(), centre, reach)
        return Segments("cuts", *lines, **_CUT)

    def _shades(self, vertices: Ints) -> list[Mark]:
        corners = self.grid.flat(vertices) + self._thresholds() + np.array([0, 0.45 * self.is_line])
        size = np.array([1, 0.9 if self.is_line else 1])
        if np.array_equal(*corners):
            return [
                Boxes(
                    "shade",
                    corners[0] - size,
                    corners[0],
                    role="good",
                    fill=0.11,
                    legend="both labs’ box",
                )
            ]
        return [
            Boxes(
                style.name,
                corner - size,
                corner,
                role=style.role,
                fill=0.16,
                legend=f"{style.name}’s box",
            )
            for style, corner in zip(RUNS, corners, strict=True)
        ]

    def snaps(self) -> list[Mark]:
        return snap_marks(self.grid.points, self.grid.flat(self.grid.vertices))

    def stopped(self, stops: Sequence[EarlyStop]) -> list[Panel]:
        """The labs at each stop. The view closes in as they do."""
        grid, centre = self.grid, self.grid.points.mean(axis=0)
        places = grid.flat(grid.in_cells(np.array([stop.projected for stop in stops])))
        strays = np.abs(places - centre).max(axis=(1, 2))
        least = max(min(0.6, 0.3 * strays.max()), 1e-3)
        if grid.cuts is None:
            walls = [mark for mark in self._foam if mark.id == "walls"]
        else:
            # At least the nearest cut stays in view.
            least = max(
                least, 1.35 * np.abs(grid.flat(grid.cuts) - centre)[: len(grid.drawn)].min()
            )
            walls = [self._cut_lines(centre, min(_MOST_CELLS, 1.35 * max(strays.max(), 1)))]

        def panel(place: int, stop: EarlyStop) -> Panel:
            reach = max(least, 1.35 * strays[place:].max())
            x, y = ((middle - reach, middle + reach) for middle in centre)
            shades = [] if grid.cuts is None else self._shades(stop.vertices)
            return replace(self.main([*shades, *walls, *lab_markers(places[place])]), x=x, y=y)

        return [panel(place, stop) for place, stop in enumerate(stops)]

    def main(self, marks: Sequence[Mark], wide: bool = False) -> Panel:
        grid = self.grid
        names = [f"coordinate {each + 1}" for each in grid.drawn]
        if grid.k <= 2:
            title = "The only coordinate" if self.is_line else "Both coordinates"
        else:
            title = f"{'The chosen ' * grid.picked}2 of the {grid.k:,} coordinates"
        reach = self.far if wide else self.near
        x, y = ((middle - reach, middle + reach) for middle in self.centre)
        x_axis, *y_axis = (Axis(name, ticks={}) for name in names)
        return Panel(
            "grid",
            marks,
            x,
            y,
            equal=True,
            border=True,
            title=title,
            x_axis=x_axis,
            y_axis=y_axis[0] if y_axis else None,
            box=MAIN,
            tall=0.62,
        )

    def close_up(self) -> Panel:
        """The two points, magnified until their gap shows."""
        centre, reach = cube_around(self.grid.points, 2.4)
        x, y = ((middle - reach, middle + reach) for middle in centre)
        title = (
            "Magnified: two points, not one"
            if np.ptp(self.grid.points, axis=0).any()
            else "Magnified"
        )
        return Panel(
            "close-up", self.labs(), x, y, equal=True, border=True, title=title, box=SIDE, tall=0.4
        )

    def closest_call(self) -> Panel:
        """One coordinate, magnified: the cut, the two labs, and what each side rounds to."""
        grid, coordinate = self.grid, self.grid.closest_call
        if grid.cuts is None:
            return self.close_up()
        across = grid.positions[:, coordinate] - grid.cuts[coordinate]
        reach, parted = max(2.6 * np.abs(across).max(), 1e-6), grid.mismatched[coordinate]
        below = math.floor(grid.cuts[coordinate])
        marks: list[Mark] = []
        for side in (-1, 1):
            here = [style for style, at in zip(RUNS, across, strict=True) if at * side > 0]
            role: Role = here[0].role if len(here) == 1 else "good"
            words = f"rounds to {number(below + (side > 0), 9)}"
            marks += [
                Boxes(
                    f"side {side}",
                    (0, -1),
                    (side * min(reach, 1), 1),
                    role=role,
                    fill=0.14 * bool(here),
                ),
                Text(f"side {side}", (side * min(reach, 1) / 2, 0.85), words, bold=True),
            ]
        marks += [
            Line("cut", [(0, -1), (0, 1)], **(self._parting if parted else _CUT)),
            *lab_markers(np.column_stack([across, (0.2, -0.35)])),
        ]
        title = "Magnified: where they part" if parted else "Magnified: the closest any cut comes"
        x_axis = Axis(f"coordinate {coordinate + 1}", ticks={})
        return Panel(
            "call",
            marks,
            (-reach, reach),
            (-1, 1),
            border=True,
            title=title,
            x_axis=x_axis,
            box=SIDE,
            tall=0.4,
        )

    def every_coordinate(self) -> Panel:
        """Each lab's distance from the nearest cut or, for foams, its place in its cell."""
        grid, k = self.grid, self.grid.k
        numbers = np.arange(1, k + 1)
        across = (0.3 - k / 40, k + 0.7 + k / 40)
        marks: list[Mark] = []
        if grid.cuts is None:
            heights, up, y_axis = grid.positions % 1, (-0.075, 1.075), Axis("place in the cell")
        else:
            heights = grid.positions - grid.cuts
            reach = max(0.5, float(np.abs(heights).max())) * 1.15
            up, y_axis = (-reach, reach), Axis("distance from the cut")
            marks.append(Line("cut", [(across[0], 0), (across[1], 0)], **_CUT))
        size = float(np.clip(5.2 / np.sqrt(k), 0.4, 1.7))
        places = [np.column_stack([numbers, height]) for height in heights]
        marks += paired_markers("places", places, size, opacity=0.6 if k > CROWD else 1)
        wrong, title = int(grid.mismatched.sum()), "Every coordinate agrees"
        if wrong:
            title = f"{wrong:,} of {counted(k, 'coordinate')} differ{'s' * (wrong == 1)}"
            at = np.column_stack([numbers, heights.mean(axis=0)])[grid.mismatched]
            role = outcome(False, grid.trace.experiment.is_undersized)[1]
            size = 2.8 if wrong < 12 else 1.5
            marks.append(Points("wrong", at, role=role, hollow=True, size=size, legend="differs"))
        x_axis = Axis("coordinate", ticks=whole_ticks(k))
        return Panel(
            "every",
            marks,
            across,
            up,
            title=title,
            x_axis=x_axis,
            y_axis=y_axis,
            box=SIDE,
            tall=0.45,
        )
