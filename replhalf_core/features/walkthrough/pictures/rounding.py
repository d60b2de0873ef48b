"""Stage 5: both points snap to a shared grid. A cut between them is the only way to fail."""

import numpy as np

from replhalf_core.features.walkthrough.pictures.grid import GridView
from replhalf_core.features.walkthrough.pictures.grid_panels import GridPanels
from replhalf_core.features.walkthrough.pictures.handle import handle_steps
from replhalf_core.features.walkthrough.pictures.words import named, shortfall
from replhalf_core.measurement.trace import Trace
from replhalf_core.mechanisms.rounding import AlonKlartag, exact_agreement
from replhalf_core.player.deck import Frame, Step
from replhalf_core.player.marks import Mark
from replhalf_core.runtime.formatting import number, percent


def rounding_steps(trace: Trace, coordinates: tuple[int, int] | None) -> list[Step]:
    grid = GridView(trace, coordinates)
    panels = GridPanels(grid)
    lattice, labs, cuts = panels.lattice(), panels.labs(), panels.cuts()
    close_up = panels.close_up(cut=False)

    def uncut(marks: list[Mark], seconds: float, wide: bool = False) -> Frame:
        return Frame([panels.main([*marks, *labs], wide), close_up], seconds)

    caption = (
        "Each lab’s numbers are the coordinates of a point. The two points are close, but not "
        f"equal. Both labs lay down one grid, with cells of length L = {number(trace.L, 3)}, and "
        "the shared seed shifts it at random."
    )
    sliding = [
        uncut(panels.lattice(shifted=False), 1, True),
        uncut([*lattice, panels.offset_arrow()], 1.6, True),
    ]
    steps = [Step(caption, sliding, id="grid")]
    if isinstance(trace.recipe.rounding, AlonKlartag):
        caption = (
            "Each point will move to a corner of its cell, and the nearer a corner, the likelier. "
            "The discs show lab A’s chances. On average the move is zero, so it adds no bias."
        )
        frames = [uncut(lattice, 0.9), uncut([*lattice, *panels.corner_discs()], 0.8)]
        steps.append(Step(caption, frames, id="corners"))
    cutting = Frame([panels.main([*cuts, *lattice, *labs]), panels.close_up(cut=True)], 1.6)
    snapped = panels.main([*cuts, *lattice, *panels.snaps()])
    moving = GridPanels(GridView(trace, coordinates, last_to_agree=True))
    return [
        *steps,
        Step(_cut_caption(trace, grid, drawn=bool(cuts)), [cutting], id="cut"),
        Step(
            _snap_caption(trace, grid),
            [Frame([snapped, panels.every_coordinate()], 1.5)],
            id="snap",
        ),
        *handle_steps(trace, moving.stopped(trace.early_stops), "coordinate"),
    ]


def _cut_caption(trace: Trace, grid: GridView, drawn: bool) -> str:
    parted = np.flatnonzero(grid.mismatched)
    if grid.cuts is None:
        how = "Foams: the shared seed divides the space into curved cells, one for each grid point."
        if not drawn:
            how += f" In {grid.k} dimensions their walls take too long to find, and are not drawn."
        elif grid.k > 2:
            how += " This is a slice through lab A’s point."
        if len(parted):
            return f"{how} A wall parts the labs, in {named(parted, 'coordinate')}."
        return f"{how} Only a wall between the labs could part them."
    if isinstance(trace.recipe.rounding, AlonKlartag):
        how = "The shared seed picks the corner, by cutting the cells once in each coordinate."
    else:
        how = "Box rounding takes the nearest grid point, so every cell is cut down the middle."
    chance = f"predicted chance for this pair: {percent(_chance_of_a_cut(grid))}"
    if len(parted):
        return (
            f"{how} Here a cut falls between the two labs, in {named(parted, 'coordinate')} "
            f"({chance})."
        )
    return f"{how} Only a cut between the two labs could part them ({chance}). All miss."


def _chance_of_a_cut(grid: GridView) -> float:
    return 1 - exact_agreement(grid.positions[0], grid.positions[1], 1)


def _snap_caption(trace: Trace, grid: GridView) -> str:
    divider = "wall" if grid.cuts is None else "cut"
    if trace.agree:
        where = f", in all {grid.k:,} coordinates" if grid.k > 2 and divider == "cut" else ""
        lucky = grid.cuts is not None and _chance_of_a_cut(grid) > 0.5
        return (
            f"Both labs are on the same side of every {divider}{where}, so they snap to the very "
            f"same grid point. Nearly equal has become exactly equal{', against the odds' * lucky}."
        )
    start = (
        f"With a {divider} between them, the labs snap to different grid points, which differ in "
        f"{named(np.flatnonzero(grid.mismatched), 'coordinate')}. "
    )
    if trace.experiment.is_undersized:
        return start + shortfall(trace.experiment)
    return f"{start}This pair fails to replicate; larger cells or more data make that rarer."
