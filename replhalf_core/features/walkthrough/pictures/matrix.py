"""The shared matrix acting on both labs' averages, one row at a time."""

import numpy as np

from replhalf_core.measurement.trace import Trace
from replhalf_core.player.deck import Frame, Panel
from replhalf_core.player.marks import Boxes, Image, Mark, Points, Segments, Text
from replhalf_core.player.style import RUNS
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import counted

_MOST_ROWS, _MOST_COLUMNS = 42, 65
# With so few cells there is room to write each one's number.
_WRITTEN = 5
# Left and right edges, then bottom and top edges, in a panel of 100 by 100.
_MATRIX = (0.5, 62), (9, 62)
_AVERAGES = (82, 90), (70, 78)
_RESULTS = (74, 84), (88, 98)


def matrix_frames(trace: Trace) -> list[Frame]:
    """The averages lie over the matrix's columns, and the results stand beside its rows."""
    d, k = trace.recipe.d, trace.recipe.k
    rows, columns = min(k, _MOST_ROWS), min(d, _MOST_COLUMNS)
    averages = np.array([run.record.average[:columns] for run in trace.runs])
    results = np.array([run.projected[:rows] for run in trace.runs])
    written, (across, up) = d <= _WRITTEN, _MATRIX
    part = " (one corner is shown)" if (rows, columns) != (k, d) else ""
    sparse = ", most near zero" * bool(np.median(np.abs(averages)) < 0.02 * np.abs(averages).max())
    matrix = trace.matrix_rows(rows)[:, :columns]
    scenery = [
        *_cells("matrix", matrix, across, up, matrix, written),
        Text(
            "matrix", (0, 4), f"The shared matrix, {k:,} × {d:,}{part}", anchor="right", bold=True
        ),
        Text(
            "before",
            (0, 96),
            f"The two averages: {d:,} numbers each{sparse}",
            anchor="right",
            bold=True,
        ),
        Text("after", (86, 4), f"{counted(k, 'number')} each", bold=True),
        Text("equals", (68, sum(up) / 2), "=", size=2, bold=True),
        Text("times", (sum(across) / 2, 66), "each is multiplied by", bold=True),
        Points("plus", np.empty((0, 2)), role="above", shape="square", legend="above zero"),
        Points("minus", np.empty((0, 2)), role="below", shape="square", legend="below zero"),
    ]
    for lab, style in enumerate(RUNS):
        name, role, strip = style.name, style.role, _AVERAGES[lab]
        scenery += [
            *_cells(f"average {name}", averages[lab : lab + 1], across, strip, averages, written),
            Text(f"in {name}", (62.5, sum(strip) / 2), name, role=role, anchor="right", bold=True),
            Text(
                f"out {name}",
                (sum(_RESULTS[lab]) / 2, 62),
                name,
                role=role,
                anchor="above",
                bold=True,
            ),
        ]

    def frame(done: int, seconds: float, lit: bool = True) -> Frame:
        marks = list(scenery)
        for lab, style in enumerate(RUNS):
            column = results[lab, :, np.newaxis]
            marks += _cells(
                f"result {style.name}", column, _RESULTS[lab], up, results, written, done
            )
        height = (up[1] - up[0]) / rows
        corners = (0.2, up[1] - done * height), (98.5, up[1] - (done - 1) * height)
        marks.append(Boxes("row", *corners, fill=0, outline=True, opacity=float(lit)))
        panel = Panel("matrix", marks, (0, 100), (0, 100), tall=0.72)
        return Frame([panel], seconds, steady=True)

    sweep = (
        [frame(done, 0.9) for done in range(1, rows + 1)]
        if written
        else [frame(1, 0.9), frame(1, 0.5), frame(rows, 2.4)]
    )
    return [*sweep, frame(rows, 0.3, lit=False)]


def _cells(
    id: str,
    values: Floats,
    across: tuple[float, float],
    up: tuple[float, float],
    among: Floats,
    written: bool,
    done: int | None = None,
) -> list[Mark]:
    """The first `done` rows of `values`, coloured on the scale of all that they are `among`."""
    # The root keeps small numbers visible beside one large one.
    strengths = np.sign(values) * np.sqrt(np.abs(values) / (np.abs(among).max() or 1.0))
    rows, columns = values.shape
    corners = (across[0], up[1]), (across[1], up[0])
    shown = (done or rows) / rows
    marks: list[Mark] = [
        Image(
            id,
            *corners,
            strengths * (0.4 if written else 1),
            role="above",
            negative="below",
            shown=shown,
        )
    ]
    if rows == 1:
        # A number near zero is still a cell.
        edges = np.linspace(*across, columns + 1)
        ends = (np.column_stack([edges, np.full_like(edges, end)]) for end in up)
        marks.append(Segments(f"{id} edges", *ends, role="muted", size=0.4, opacity=0.6))
    for row, column in np.ndindex(done or rows, columns) if written else ():
        x = across[0] + (column + 0.5) / columns * (across[1] - across[0])
        y = up[1] - (row + 0.5) / rows * (up[1] - up[0])
        words = f"{values[row, column]:.3f}".replace("-", "−")
        marks.append(Text(f"{id} {row} {column}", (x, y), words))
    return marks
