"""Stage 5: both points snap to a shared grid. A cut between them is the only way to fail."""

from replhalf_core.features.walkthrough.pictures.grid import GridView
from replhalf_core.features.walkthrough.pictures.grid_panels import GridPanels
from replhalf_core.measurement.trace import Trace
from replhalf_core.mechanisms.rounding import AlonKlartag, exact_agreement
from replhalf_core.player.deck import Frame, Step
from replhalf_core.player.marks import Mark
from replhalf_core.runtime.formatting import counted, number, percent


def rounding_steps(trace: Trace, coordinates: tuple[int, int] | None) -> list[Step]:
    grid = GridView(trace, coordinates)
    panels = GridPanels(grid)
    lattice, runs, cuts = panels.lattice(), panels.runs(), panels.cuts()
    uncut, cut = ([panels.every_coordinate(each), panels.close_up(each)] for each in (False, True))

    def uncut_frame(marks: list[Mark], seconds: float, wide: bool = False) -> Frame:
        return Frame([panels.main([*marks, *runs], wide), *uncut], seconds)

    steps = [
        Step(
            "The two projected averages are z₁ and z₂. Both runs lay down the same grid, with "
            f"cells of length L = {number(trace.L, 3)}, and slide it by the same offset, "
            "drawn from their shared randomness.",
            [
                Frame(
                    [panels.main([*panels.lattice(shifted=False), *runs], wide=True), uncut[1]], 1
                ),
                uncut_frame([*lattice, panels.offset_arrow()], 1.6, wide=True),
            ],
        )
    ]
    if isinstance(trace.recipe.rounding, AlonKlartag):
        caption = (
            "Each point will move to a corner of its cell, and the nearer a corner, the likelier. "
            "A disc’s area is that chance for z₁. On average the move is zero, so it adds no bias."
        )
        frames = [uncut_frame(lattice, 0.9), uncut_frame([*lattice, *panels.corner_discs()], 0.8)]
        steps.append(Step(caption, frames))
    cutting = Frame([panels.main([*cuts, *lattice, *runs]), *cut], 1.6)
    snapped = panels.main([*cuts, *lattice, *panels.snaps(), *panels.runs(snapped=True)])
    judged = panels.every_coordinate(cut=True, judged=True)
    return [
        *steps,
        Step(_cut_caption(trace, grid, drawn=bool(cuts)), [cutting]),
        Step(_snap_caption(grid), [Frame([snapped, judged, cut[1]], 1.5)]),
    ]


def _cut_caption(trace: Trace, grid: GridView, drawn: bool) -> str:
    if grid.cuts is None:
        how = "Foams: shared random draws divide the space into curved cells, one for each vertex."
        if not drawn:
            return f"{how} With k = {grid.k} their walls take too long to find, and are not drawn."
        where = " in the slice through z₁" if grid.k > 2 else ""
        return f"{how} Their walls are drawn{where}. Only a wall between the points can part them."
    if isinstance(trace.recipe.rounding, AlonKlartag):
        how = "Shared random thresholds, one per coordinate, cut the cells and so pick the corner."
    else:
        how = "Box rounding takes the nearest vertex, so every cell is cut down the middle."
    return (
        f"{how} Only a cut between the two points can part them "
        f"(predicted chance for this pair: {percent(_chance_of_a_cut(grid))})."
    )


def _chance_of_a_cut(grid: GridView) -> float:
    return 1 - exact_agreement(grid.positions[0], grid.positions[1], 1)


def _snap_caption(grid: GridView) -> str:
    divider = "wall" if grid.cuts is None else "cut"
    wrong = int(grid.mismatched.sum())
    if not wrong:
        where = f", in any of the {grid.k:,} coordinates" if grid.k > 2 and divider == "cut" else ""
        lucky = grid.cuts is not None and _chance_of_a_cut(grid) > 0.5
        return (
            f"No {divider} falls between the points{where}, so both snap to the very same vertex: "
            f"b₁ = b₂. Nearly equal has become exactly equal{', against the odds' * lucky}."
        )
    return (
        f"A {divider} falls between the points, so they snap to different vertices: b₁ and b₂ "
        f"differ in {wrong:,} of {counted(grid.k, 'coordinate')}. This pair fails to replicate; "
        "larger cells or more batches make that rarer."
    )
