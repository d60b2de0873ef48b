"""Chapter 5: why the average of many batches stays accurate, and why it concentrates."""

from functools import partial

import numpy as np

from replhalf_core.data.synthetic import Clouds
from replhalf_core.features.lesson.computing.averages import PAIRS, Averages, average_pairs
from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.chapter import Figure
from replhalf_core.features.lesson.pictures.counts import count_bars
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Line, Mark, Points, Segments
from replhalf_core.player.style import RUNS
from replhalf_core.runtime.formatting import number, percent
from replhalf_core.runtime.workers import Tick

_POPULATION = Clouds(2, 0.2)
_BATCH_SIZE = 8
_COUNTS = (1, 4, 16, 64, 256)
_SHOWN_PAIRS = 30
_B = Control("more-batches", "Batches B", [*map(str, _COUNTS)], default=_COUNTS.index(64))


def _pairs(averages: Averages, option: int) -> Panel:
    """Each pair's two averages, by the direction in which they point."""
    means = averages.means[:_SHOWN_PAIRS, :, option]
    degrees, rows = np.degrees(np.arctan2(means[..., 1], means[..., 0])), -np.arange(_SHOWN_PAIRS)
    ends = [np.column_stack([degrees[:, run], rows]) for run in (0, 1)]
    marks: list[Mark] = [Segments("gaps", *ends, role="muted", size=0.7)]
    marks += [run.points("mean", at) for run, at in zip(RUNS, ends, strict=True)]
    title = f"{_SHOWN_PAIRS} pairs of labs, one to a row"
    axis = Axis("direction of the average, in degrees")
    return Panel("pairs", marks, (-65, 65), (-_SHOWN_PAIRS, 1), title=title, x_axis=axis, tall=0.7)


def _gaps(averages: Averages, now: int) -> Panel:
    measured, predicted = (
        np.column_stack([_COUNTS, gaps]) for gaps in (averages.gaps, averages.predicted_gaps)
    )
    marks: list[Mark] = [
        Line("law", predicted, role="accent", dashed=True, legend="predicted"),
        Points("measured", measured, shape="square", size=1.2, legend="measured"),
        Points("now", measured[now], shape="diamond", size=2.6, hollow=True),
    ]
    return Panel(
        "gaps",
        marks,
        (0.7, 400),
        (0, 1.15 * averages.gaps[0]),
        title="Typical gap within a pair",
        x_axis=Axis("batches B", log=True, ticks={count: str(count) for count in _COUNTS}),
        y_axis=Axis(),
        tall=0.6,
    )


def _gap(tick: Tick) -> Figure:
    averages = average_pairs(_POPULATION, _BATCH_SIZE, _COUNTS, tick)
    steps = [
        Step(
            "",
            [Frame([_pairs(averages, option), _gaps(averages, option)], 1.6)],
            figures=[Readout("Gap, measured", f"{gap:.3f}", f"over {PAIRS} pairs")],
        )
        for option, gap in enumerate(averages.gaps)
    ]
    closer = number(averages.gaps[0] / averages.gaps[_B.default])
    return Figure(steps, _B, numbers={"batches": _COUNTS[_B.default], "closer": closer}, tall=1.4)


def _without_batches(tick: Tick) -> Figure:
    whole, one_fit = counted(Settings(), tick), counted(Settings(), tick, without="batches")
    return count_bars(
        {"Many batches, averaged": whole, "One fit to the whole sample": one_fit},
        whole=percent(whole.agreement),
        one_fit=percent(one_fit.agreement),
    )


FIGURES = {"average": partial(scene, "close"), "gap": _gap, "without-batches": _without_batches}
