"""Why a margin is necessary: without one, every grid is too coarse for some population."""

import numpy as np

from replhalf_core.features.lesson.computing.crowding import (
    POINTS,
    Rounded,
    line_points,
)
from replhalf_core.features.lesson.pictures.chapter import StepMaker
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Line, Mark, Points, Segments
from replhalf_core.player.style import class_points
from replhalf_core.runtime.formatting import number, percent

_TAU = 0.3
_ZOOMS = (1, 10, 100, 1000, 10_000)
#: As a share of half the view, so that the grid gets finer with the zoom.
_CELL = 0.4
_OUT_OF_VIEW = 3
_HEIGHTS = np.linspace(-0.8, 0.8, POINTS)
_ZOOM = Control("zoom", "Zoom, and refine the grid", [f"× {z:,}" for z in _ZOOMS], default=2)


def _line(id: str, title: str, rounded: Rounded, zoom: int, top: float) -> Panel:
    """Points are spread upwards only so that a crowd can be seen."""
    across = np.clip(zoom * rounded.points, -_OUT_OF_VIEW, _OUT_OF_VIEW)
    at, best = np.column_stack([across, _HEIGHTS]), zoom * rounded.boundary
    lines = best + zoom * rounded.cell_width * np.arange(-3, 4)
    ends = (np.column_stack([lines, np.full_like(lines, y)]) for y in (-1, 1))
    marks: list[Mark] = [
        Segments("grid", *ends, role="shared", size=0.5, legend="grid"),
        Line("truth", [(0, -1), (0, 1)], role="accent", dashed=True, legend="true boundary"),
        Line("best", [(best, -1), (best, 1)], size=1.8, legend="best grid line"),
        *class_points("points", at, np.sign(rounded.points).astype(int), ("−1", "+1"), size=0.7),
    ]
    if rounded.wrong.any():
        wrong = at[rounded.wrong]
        marks.append(
            Points(f"wrong {zoom}", wrong, role="bad", shape="cross", size=0.7, legend="mistake")
        )
    axis = Axis(ticks={x: number(x / zoom) for x in (-0.8, 0, 0.8)})
    box = (0, top, 1, 0.5)
    return Panel(id, marks, (-1, 1), (-1, 1), title=title, x_axis=axis, border=True, box=box)


_SPACED = Rounded(line_points(_TAU), _CELL)


def _crowded(zoom: int) -> Rounded:
    return Rounded(line_points(0), _CELL / zoom)


def _frame(zoom: int) -> Frame:
    spaced = _line("spaced", "With a margin, a coarse grid will do", _SPACED, 1, 0)
    title = "With none" + f", magnified {zoom:,} times" * (zoom > 1)
    return Frame([spaced, _line("crowded", title, _crowded(zoom), zoom, 0.5)], 1.2)


def _step(option: int) -> Step:
    crowded = _crowded(_ZOOMS[option])
    return Step(
        "Why is a margin necessary? Take points on a line, crowding towards the boundary. Zoom in "
        f"and refine the grid: its best line still gets {crowded.wrong.sum()} of {POINTS} wrong.",
        [_frame(zoom) for zoom in _ZOOMS[: option + 1]],
        prose=[
            "The picture shows only why rounding fails: however fine the grid, some population "
            "puts its points between two of its lines.",
            "A theorem, stated in the talk on this paper, says more: with no margin, no learner "
            "at all is replicable and accurate on every population. No picture can prove that.",
        ],
        figures=[
            Readout("Error with a margin", percent(_SPACED.wrong.mean())),
            Readout("Error with none", percent(crowded.wrong.mean()), role="bad"),
        ],
    )


STEP = StepMaker("no-margin", _step, [_ZOOM])
