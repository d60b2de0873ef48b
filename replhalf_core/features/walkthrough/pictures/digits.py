"""For data whose rows are small images: the samples and the weights, as images."""

import numpy as np
from numpy.typing import ArrayLike

from replhalf_core.data.table import Table
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.features.walkthrough.pictures.space import lab_panel
from replhalf_core.measurement.trace import Trace
from replhalf_core.player.deck import Panel
from replhalf_core.player.marks import Image, Mark
from replhalf_core.player.style import class_points
from replhalf_core.runtime.arrays import Floats

_COLUMNS, _ROWS = 5, 4


def image_table(trace: Trace) -> Table | None:
    population = trace.experiment.population
    if isinstance(population, TablePopulation) and population.table.image_shape:
        return population.table
    return None


def sample_images(trace: Trace, table: Table, lab: int) -> Panel:
    shown, darkest = trace.runs[lab].record.shown, table.features.max()
    assert shown.rows is not None
    # No points: these only put the classes' colours in the legend.
    marks: list[Mark] = [
        *class_points("key", np.empty((0, 2)), shown.labels[:0], table.class_names)
    ]
    for i, row in enumerate(shown.rows[: _COLUMNS * _ROWS]):
        left, top = i % _COLUMNS, -(i // _COLUMNS)
        pixels = shown.labels[i] * np.reshape(
            table.features[row] / darkest, table.image_shape or ()
        )
        marks.append(signed_image(f"image {i}", (left, top), (left + 0.92, top - 0.92), pixels))
    view = (-0.02, _COLUMNS), (-_ROWS, 0.02)
    return lab_panel("images", lab, marks, *view, "its first images", equal=True, tall=0.5)


def weight_pixels(table: Table, weights: Floats) -> Floats:
    """Scaled to ±1. The last weight, the intercept, is left out."""
    return np.reshape(weights[:-1] / (np.abs(weights[:-1]).max() or 1.0), table.image_shape or ())


def signed_image(id: str, start: ArrayLike, end: ArrayLike, values: Floats) -> Image:
    """Values from −1 to 1, in the colours of the classes −1 and +1."""
    return Image(id, start, end, values, role="positive", negative="negative")
