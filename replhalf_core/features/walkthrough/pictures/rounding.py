"""Stage 5: both points snap to a shared grid. A cut between them is the only way to fail."""

import numpy as np

from replhalf_core.features.walkthrough.pictures.grid import GridView
from replhalf_core.features.walkthrough.pictures.grid_panels import GridPanels
from replhalf_core.features.walkthrough.pictures.handle import handle_steps
from replhalf_core.features.walkthrough.pictures.words import error_range, named, shortfall
from replhalf_core.measurement.trace import Trace
from replhalf_core.mechanisms.rounding import AlonKlartag, exact_agreement
from replhalf_core.player.deck import Frame, Step
from replhalf_core.player.marks import Mark
from replhalf_core.runtime.formatting import number, percent


def rounding_steps(trace: Trace, coordinates: tuple[int, int] | None) -> list[Step]:
    grid = GridView(trace, coordinates)
    panels = GridPanels(grid)
    lattice, labs, cuts = panels.lattice(), panels.labs(), panels.cuts()
    close_up = panels.close_up()

    def uncut(marks: list[Mark], seconds: float, wide: bool = False) -> Frame:
        return Frame([panels.main([*marks, *labs], wide), close_up], seconds)

    caption = (
        "Each lab’s numbers are the coordinates of a point. The two points are close, but not "
        f"equal, so each will be rounded to a grid point. Those are L = {number(trace.L, 3)} "
        "apart, and the shared seed shifts the grid at random."
    )
    sliding = [
        uncut(panels.lattice(shifted=False), 1, True),
        uncut([*lattice, panels.offset_arrow()], 1.6, True),
    ]
    steps = [Step(caption, sliding, id="grid")]
    if isinstance(trace.recipe.rounding, AlonKlartag):
        caption = (
            "A point rounds to one of the grid points around it, at random: the nearer, the "
            "likelier. The discs show lab A’s chances. On average it does not move, so this adds "
            "no bias. But both labs must have the same luck."
        )
        frames = [uncut(lattice, 0.9), uncut([*lattice, *panels.corner_discs()], 0.8)]
        steps.append(Step(caption, frames, id="corners"))
    dots = panels.grid_points()
    cutting = Frame(
        [panels.main([*cuts, *dots, *panels.targets(), *labs]), panels.closest_call()], 1.6
    )
    snapped = panels.main([*cuts, *dots, *panels.snaps()])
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
    if is_random := isinstance(trace.recipe.rounding, AlonKlartag):
        how = "The shared seed draws random cuts, the same for both labs."
    else:
        how = "Box rounding puts a cut halfway between grid points."
    how += " The cuts make boxes, and everything in a box rounds to the one grid point inside it"
    how += ", even if another is nearer." if is_random else "."
    if len(parted):
        return f"{how} Here a cut falls between the two labs, in {named(parted, 'coordinate')}."
    return f"{how} Both labs are in the same box."


def _snap_caption(trace: Trace, grid: GridView) -> str:
    odds = ""
    if grid.cuts is not None:
        chance = percent(exact_agreement(grid.positions[0], grid.positions[1], 1))
        odds = f" Two points this close are predicted to round alike with {chance} of seeds."
    if trace.agree:
        where = f", in all {grid.k:,} coordinates" * (grid.k > 2)
        return (
            f"Both labs snap to the very same grid point{where}. Nearly equal has become exactly "
            f"equal.{odds}"
        )
    start = (
        "The labs snap to different grid points, which differ in "
        f"{named(np.flatnonzero(grid.mismatched), 'coordinate')}"
    )
    if trace.experiment.is_undersized:
        return f"{start}. {shortfall(trace.experiment)}"
    return f"{start}, so this pair fails to replicate ({error_range(trace.runs)}).{odds}"
