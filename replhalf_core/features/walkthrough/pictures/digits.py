"""For data whose rows are small images: the samples and the weights, as images."""

from collections.abc import Sequence

import numpy as np

from replhalf_core.data.table import Table
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.measurement.trace import Trace
from replhalf_core.player.deck import Panel
from replhalf_core.player.marks import Image, Mark, Points, Text
from replhalf_core.player.palette import Role
from replhalf_core.player.style import RUNS, SIDE, class_name
from replhalf_core.runtime.arrays import Floats

_COLUMNS, _ROWS = 5, 3


def image_table(trace: Trace) -> Table | None:
    population = trace.experiment.population
    if isinstance(population, TablePopulation) and population.table.image_shape:
        return population.table
    return None


def sample_images(trace: Trace, table: Table) -> Panel:
    marks: list[Mark] = []
    darkest = table.features.max()
    for place, (style, run) in enumerate(zip(RUNS, trace.runs, strict=True)):
        top = -place * (_ROWS + 0.7)
        rows = run.record.shown.rows
        assert rows is not None
        marks.append(
            Text(style.name, (_COLUMNS / 2, top + 0.3), style.name, role=style.role, bold=True)
        )
        for i, row in enumerate(rows[: _COLUMNS * _ROWS]):
            corner = np.array([i % _COLUMNS, top - i // _COLUMNS])
            pixels = np.reshape(table.features[row] / darkest, table.image_shape or ())
            marks.append(
                Image(
                    f"{style.name} {i}",
                    corner,
                    corner + np.array([0.92, -0.92]),
                    pixels,
                    role=style.role,
                )
            )
    view = (0, _COLUMNS), (-2 * _ROWS - 0.7, 0.6)
    return Panel(
        "images", marks, *view, equal=True, title="The first images of each sample", box=SIDE
    )


def weight_images(
    table: Table,
    rows: Sequence[tuple[str, Sequence[Floats]]],
    title: str,
    box: tuple[float, float, float, float] = SIDE,
) -> Panel:
    """Each row is a name and both runs' weights. The last weight, the intercept, is left out."""
    negative, positive = (class_name(name) for name in table.class_names)
    keys: tuple[tuple[Role, str], ...] = (("accent", positive), ("good", negative))
    marks: list[Mark] = [
        Points(
            role,
            np.empty((0, 2)),
            role=role,
            shape="square",
            legend=f"pixel favours class {name}",
        )
        for role, name in keys
    ]
    for row, (name, weights) in enumerate(rows):
        strongest = max(float(np.abs(each[:-1]).max()) for each in weights) or 1.0
        for column, (style, each) in enumerate(zip(RUNS, weights, strict=True)):
            left, top = 1.08 * column, -1.35 * row
            pixels = np.reshape(each[:-1] / strongest, table.image_shape or ())
            id, words = f"{name} {style.name}", f"{style.name}: {name}"
            marks += [
                Image(id, (left, top), (left + 1, top - 1), pixels, role="accent", negative="good"),
                Text(
                    words,
                    (left + 0.5, top),
                    words,
                    role=style.role,
                    anchor="above",
                    size=0.9,
                    bold=True,
                ),
            ]
    view = (-0.02, 2.1), (0.33 - 1.35 * len(rows), 0.28)
    return Panel("weights", marks, *view, equal=True, title=title, box=box)
