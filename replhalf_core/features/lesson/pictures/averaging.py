"""Chapter 5: why the average of many batches stays accurate, and why it concentrates."""

from dataclasses import replace

import numpy as np

from replhalf_core.data.synthetic import Clouds
from replhalf_core.features.lesson.computing.averages import PAIRS, Averages, average_pairs
from replhalf_core.features.lesson.pictures.chapter import Chapter, Guess, StepMaker, formula
from replhalf_core.features.lesson.pictures.plane import ORIGIN, plane, safe_wedge
from replhalf_core.mechanisms.streams import key_of
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Arrow, Line, Mark, Points, Segments
from replhalf_core.player.style import RUNS, span_of
from replhalf_core.runtime.formatting import number, percent
from replhalf_core.runtime.workers import Tick

_POPULATION = Clouds(2, 0.2)
_BATCH_SIZE = 8
_COUNTS = (1, 4, 16, 64, 256)
_FEW, _MANY = _COUNTS.index(1), _COUNTS.index(64)
_SHOWN_PAIRS = 30
_B = Control("batches", "Batches B", [*map(str, _COUNTS)], default=_MANY)


def _accurate(averages: Averages, option: int) -> Step:
    count = _COUNTS[option]
    solutions, mean = averages.solutions[0, 0, :count], averages.means[0, 0, option]
    every_run = averages.means[:, :, [0, option]].reshape(-1, 2)
    errors = _POPULATION.errors(every_run, key_of("lesson", "test"), 4000).reshape(-1, 2).mean(0)
    answers = [
        safe_wedge(_POPULATION.tau),
        Segments("rays", ORIGIN, solutions, role="run1", size=0.4, opacity=0.4, grow=True),
        Points("answers", solutions, role="run1", grow=True, legend="one batch's answer"),
    ]
    average = Arrow("mean", ORIGIN, mean, size=2, grow=True, legend="their average w̄")
    every = np.vstack([(0, -0.6), (1.1, 0.6), solutions])
    view = {"x": span_of(every[:, 0]), "y": span_of(every[:, 1])}
    return Step(
        "Averaging stays accurate: answers that lean too far one way are outweighed by the rest."
        if count > 1
        else "With one batch there is nothing to average: w̄ is that answer, errors and all.",
        [Frame([plane("fan", marks, "", **view)], 1.2) for marks in (answers, [*answers, average])],
        prose=[
            "Split the sample into B batches, solve each, and call the answers' average w̄.",
            "A point's score under w̄ is the average of its scores. If most answers give it a good "
            "margin, so does w̄.",
        ],
        figures=[
            Readout("Error of one answer", percent(errors[0]), f"measured, {2 * PAIRS} labs"),
            Readout("Error of w̄", percent(errors[1]), "in the same labs"),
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
        prose=[
            "Now bring back lab B. Here the gap is the distance between the tips of the two labs' "
            "arrows. With one batch each, it is often wide."
        ],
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
        StepMaker("average", lambda option: _accurate(averages, option), [_B]),
        guess.ask(question),
        StepMaker("gap", concentrated, [replace(_B, id="more-batches")], guess),
    ]


CHAPTER = Chapter("averaging", "Averaging many batches", "Averaging", _steps)
