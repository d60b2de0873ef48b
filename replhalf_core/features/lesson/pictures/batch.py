"""Chapter 4: how SGD solves one batch."""

from collections.abc import Callable, Sequence

import numpy as np

from replhalf_core.data.synthetic import Clouds
from replhalf_core.features.lesson.computing.descent import downhill, hinge_loss, margin_loss
from replhalf_core.features.lesson.pictures.chapter import Chapter, StepMaker, formula
from replhalf_core.features.lesson.pictures.plane import ORIGIN, plane
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Arrow, Image, Line, Mark, Points, Text
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick
from replhalf_core.solvers.sgd import sgd_path, solve_sgd

_TAU = 0.3
_POPULATION = Clouds(2, _TAU)
_SIZES = (8, 20, 80)
_USUAL = 1
_BATCHES = 4
_PIXELS = 64
_PULLED = np.array([-0.25, 0.1])
_PULL_LENGTH = 0.6
_RIGHT = (0.42, 0.0, 0.58, 1.0)
_SIZE = Control("batch-size", "Points in the batch", [*map(str, _SIZES)], default=_USUAL)
_ANOTHER = Control("batch", "Draw another batch", [*map(str, range(_BATCHES))], kind="button")

Loss = Callable[[Floats, float], Floats]


def _batch(size: int = _USUAL, number: int = 0) -> Floats:
    """Signed points y·x."""
    batch: Floats = _POPULATION.draw(numbered(key_of("lesson", "batch"), 1, number), _SIZES[size])[
        0
    ]
    return batch


def _curves(*, with_hinge: bool) -> Panel:
    margins = np.array([-_TAU, np.nextafter(_TAU / 2, 0), _TAU / 2, _TAU, 2 * _TAU])
    step, hinge = (np.column_stack([margins, f(margins, _TAU)]) for f in (margin_loss, hinge_loss))
    marks = [Line("step", step, size=1.5, dashed=with_hinge, legend="0-1 margin loss")]
    # Without the hinge, it waits under the step, so that it can rise out of it.
    marks.append(
        Line("hinge", hinge, role="accent", size=1.8, legend="hinge loss")
        if with_hinge
        else Line("hinge", step, opacity=0)
    )
    return Panel(
        "curves",
        marks,
        (-_TAU / 2, 1.6 * _TAU),
        (-0.1, 3),
        title="The loss of one point",
        x_axis=Axis("its margin y⟨w, x⟩", ticks={0: "0", _TAU / 2: "τ/2", _TAU: "τ"}),
        y_axis=Axis(ticks={0: "0", 1: "1", 2: "2", 3: "3"}),
        box=(0, 0, 0.42, 1),
    )


def _surface(batch: Floats, loss: Loss, marks: Sequence[Mark], *, alone: bool = False) -> Panel:
    """The batch's mean loss for every arrow in the disc, in bands like a contour map."""
    centres = (np.arange(_PIXELS) + 0.5) * 2 / _PIXELS - 1
    arrows = np.stack(np.meshgrid(centres, -centres), axis=-1)
    inside = np.linalg.norm(arrows, axis=-1) <= 1
    heights = loss(arrows @ batch.T, _TAU).mean(axis=-1) * inside
    shades = 0.6 * np.ceil(12 * heights / heights.max()) / 12
    image = Image(
        "loss",
        (-1, -1),
        (1, 1),
        shades,
        border=False,
        role="shared",
        legend="greyer is more loss",
    )
    title = "The batch's mean loss"
    return plane("surface", [image, *marks], title, box=None if alone else _RIGHT)


def _counting() -> Step:
    words = [Text("flat", (-0.45, 0), "flat:\nwhich way?", bold=True), _bottom()]
    return Step(
        "First job: find one good arrow from a small batch of points. Counting bad points says how "
        "good an arrow is, but not how to improve it.",
        [Frame([_curves(with_hinge=False), _surface(_batch(), margin_loss, words)])],
        prose=[
            "A point's margin is its score times its label: positive when it is classified "
            "correctly.",
            "The 0-1 margin loss charges 1 if that is under τ/2, and 0 otherwise.",
            "The disc is a map, with a place for the tip of every arrow w. It is all flat "
            "terraces.",
        ],
    )


def _bottom() -> Points:
    return Points("best", _POPULATION.w_star, role="good", shape="star", size=2, label="no loss")


def _hinge() -> Step:
    return Step(
        "Swap the step for a ramp, and the map becomes one bowl: from anywhere, downhill leads to "
        "the bottom.",
        [Frame([_curves(with_hinge=True), _surface(_batch(), hinge_loss, [_bottom()])], 1.4)],
        prose=[
            "The hinge loss is convex, so it has no false bottoms.",
            "It is never below the step. Make it small, and the share of bad points is small too.",
        ],
        formula=formula(r"\text{hinge} = \max(0,\; 2 - 2\,y⟨w, x⟩ / τ)"),
    )


def _gradient() -> Step:
    batch = _batch()
    tips = _PULLED + _PULL_LENGTH * downhill(batch, _PULLED, _TAU)
    marks = [
        Arrow(
            "pulls", _PULLED, tips, role="accent", size=0.6, grow=True, legend="one point's pull"
        ),
        Arrow("mean", _PULLED, tips.mean(axis=0), size=2.2, legend="their average: downhill"),
        Points("w", _PULLED, size=1.8),
        Text("name", _PULLED, "w", anchor="left", bold=True, clear=0.7),
    ]
    return Step(
        "One point is enough to choose a step. Each pulls askew, but on average the pulls point "
        "exactly downhill.",
        [Frame([_surface(batch, hinge_loss, marks, alone=True)], 1.2)],
        prose=[
            "A point whose margin is under τ pulls w along y·x, the way that raises its own "
            "margin. That is its gradient, reversed.",
            "So the pull of a random point is an unbiased guess at the true slope, and errors "
            "cancel over many steps.",
        ],
    )


def _descent(size: int, number: int) -> Step:
    batch = _batch(size, number)
    path, answer = sgd_path(batch, _TAU), solve_sgd(batch[np.newaxis], _TAU)[0]
    error = _POPULATION.errors(answer[np.newaxis], key_of("lesson", "test"), 4000)[0]
    start = Points("start", ORIGIN, size=1.5, label="start")

    def walked(share: float, *more: Mark) -> list[Panel]:
        line = Line("path", path, role="run1", size=1.4, shown=share, legend="SGD's path")
        stops = Points("stops", path, role="run1", shown=share)
        return [_surface(batch, hinge_loss, [line, stops, start, *more], alone=True)]

    found = Points("answer", answer, role="accent", shape="star", size=2.4, label="answer")
    return Step(
        "Each batch gives a decent answer, and each gives a different one. Draw another to see.",
        [Frame(walked(0), 0.5), Frame(walked(1), 3, steady=True), Frame(walked(1, found), 0.5)],
        prose=[
            "Stochastic gradient descent (SGD) takes the points in turn, and steps along each pull "
            "without leaving the disc. Its answer is the path's average, scaled to length 1.",
            "An SVM can do this job too.",
        ],
        figures=[Readout("Error of this answer, measured", percent(error), "on 4,000 new points")],
    )


def _steps(tick: Tick) -> list[StepMaker]:
    return [
        StepMaker("counting", _counting),
        StepMaker("hinge", _hinge),
        StepMaker("gradient", _gradient),
        StepMaker("descent", _descent, [_SIZE, _ANOTHER]),
    ]


CHAPTER = Chapter("batch", "Solving one batch", "Batch", _steps)
