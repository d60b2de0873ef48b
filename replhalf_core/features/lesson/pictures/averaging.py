"""Chapter 5: why the average of many batches stays accurate, and why it concentrates."""

import numpy as np

from replhalf_core.data.synthetic import Clouds
from replhalf_core.features.lesson.computing.averages import PAIRS, Averages, average_pairs
from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.chapter import Chapter, Guess, StepMaker, fixed, formula
from replhalf_core.features.lesson.pictures.counts import count_bars
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Line, Mark, Points, Segments
from replhalf_core.player.style import RUNS
from replhalf_core.runtime.formatting import number, percent
from replhalf_core.runtime.workers import Tick

_POPULATION = Clouds(2, 0.2)
_BATCH_SIZE = 8
_COUNTS = (1, 4, 16, 64, 256)
_FEW, _MANY = _COUNTS.index(1), _COUNTS.index(64)
_SHOWN_PAIRS = 30
_B = Control("more-batches", "Batches B", [*map(str, _COUNTS)], default=_MANY)


def _average(tick: Tick) -> Step:
    return Step(
        "Each lab averages the answers of its own batches. That brings the labs close, but never "
        "to exactly the same numbers.",
        widget=scene(prepare(Settings(), tick), "close", tick),
        prose=[
            "With B batches, call the answers' average w̄.",
            "It stays accurate: a point's score under w̄ is the average of its scores, so the many "
            "good answers outweigh the few bad ones.",
        ],
    )


def _without_batches(tick: Tick) -> Step:
    whole, one_fit = counted(Settings(), tick), counted(Settings(), tick, without="batches")
    return Step(
        "Leave the batches out, and fit once to the same sample. The labs land further apart, so "
        f"after rounding they disagree {percent(1 - one_fit.agreement)} of the time, against "
        f"{percent(1 - whole.agreement)}.",
        count_bars({"The whole algorithm": whole, "Without batches": one_fit}),
        prose=[
            "An SVM depends only on the few points nearest to its boundary. An average depends a "
            "little on every batch, so its gap shrinks on any data."
        ],
    )


def _pairs(averages: Averages, option: int) -> Panel:
    """Each pair's two averages, by the direction in which they point."""
    means = averages.means[:_SHOWN_PAIRS, :, option]
    degrees, rows = np.degrees(np.arctan2(means[..., 1], means[..., 0])), -np.arange(_SHOWN_PAIRS)
    ends = [np.column_stack([degrees[:, run], rows]) for run in (0, 1)]
    marks: list[Mark] = [Segments("gaps", *ends, role="muted", size=0.7)]
    marks += [run.points("mean", at) for run, at in zip(RUNS, ends, strict=True)]
    title = f"{_SHOWN_PAIRS} pairs of labs, one to a row"
    axis = Axis("direction of w̄, in degrees")
    return Panel("pairs", marks, (-65, 65), (-_SHOWN_PAIRS, 1), title=title, x_axis=axis)


def _gaps(averages: Averages, now: int, *, revealed: bool) -> Panel:
    measured, predicted = (
        np.column_stack([_COUNTS, gaps]) for gaps in (averages.gaps, averages.predicted_gaps)
    )
    marks: list[Mark] = []
    if revealed:
        marks.append(Line("law", predicted, role="accent", dashed=True, legend="predicted"))
        marks.append(Points("measured", measured, shape="square", size=1.2, legend="measured"))
    marks.append(Points("now", measured[now], shape="diamond", size=2.6, hollow=True))
    return Panel(
        "gaps",
        marks,
        (0.7, 400),
        (0, 1.15 * averages.gaps[0]),
        title="Typical gap within a pair",
        x_axis=Axis("batches B", log=True, ticks={count: str(count) for count in _COUNTS}),
        y_axis=Axis(),
    )


def _steps(tick: Tick) -> list[StepMaker]:
    averages = average_pairs(_POPULATION, _BATCH_SIZE, _COUNTS, tick)
    shrinks = float(averages.gaps[_FEW] / averages.gaps[_MANY])
    options = {"Not at all": 1.0, "About 8 times": 8.0, "About 64 times": 64.0}
    guess = Guess("averaging-guess", "The gap will shrink:", options, shrinks)
    question = Step(
        f"Guess first: go from 1 batch per lab to {_COUNTS[_MANY]}. How much does the gap between "
        "the two labs shrink?",
        [Frame([_pairs(averages, _FEW), _gaps(averages, _FEW, revealed=False)])],
        prose=["The gap is the distance between the tips of two labs' arrows, here in the plane."],
    )

    def concentrated(option: int) -> Step:
        closer = number(averages.gaps[_FEW] / averages.gaps[option])
        now = (
            "With one batch each, the labs are far apart."
            if option == _FEW
            else f"With {_COUNTS[option]}, the labs are {closer} times closer than with one, but "
            "still not equal."
        )
        return Step(
            f"Averaging concentrates: four times the batches, half the gap. {now}",
            [Frame([_pairs(averages, option), _gaps(averages, option, revealed=True)], 1.6)],
            prose=[
                "The batches are independent, so their errors cancel, just as the coin's flips "
                "did. Both labs close in on the same arrow."
            ],
            formula=formula(r"\text{gap} \approx \text{gap for one batch} \,/\, √B"),
            figures=[
                Readout("Gap, measured", f"{averages.gaps[option]:.3f}", f"over {PAIRS} pairs"),
                Readout("Gap, predicted", f"{averages.predicted_gaps[option]:.3f}"),
            ],
        )

    return [
        fixed("average", _average(tick)),
        guess.ask(question),
        StepMaker("gap", concentrated, [_B], guess),
        fixed("without-batches", _without_batches(tick)),
    ]


CHAPTER = Chapter("averaging", "Averaging many batches", "Averaging", _steps)
