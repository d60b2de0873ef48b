"""Chapter 4: why the sample is cut into batches, and how SGD solves one."""

from collections.abc import Callable, Sequence

import numpy as np

from replhalf_core.data.synthetic import Lopsided
from replhalf_core.features.lesson.computing.descent import hinge_loss, margin_loss
from replhalf_core.features.lesson.pictures.chapter import Chapter, StepMaker, fixed, formula
from replhalf_core.features.lesson.pictures.plane import ORIGIN, plane
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Image, Line, Mark, Points
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick
from replhalf_core.solvers.sgd import sgd_path, solve_sgd

_TAU = 0.2
_POPULATION = Lopsided(2, _TAU)
_SIZES = (8, 20, 80)
_USUAL = 1
_BATCHES = 4
_PIXELS = 64
_COUNTED_BATCHES = 400
_RIGHT = (0.42, 0.0, 0.58, 1.0)
_SIZE = Control("batch-size", "Points in the batch", [*map(str, _SIZES)], default=_USUAL)
_ANOTHER = Control("batch", "Draw another batch", [*map(str, range(_BATCHES))], kind="button")

Loss = Callable[[Floats, float], Floats]


def _batches(size: int) -> Floats:
    """Signed points y·x. The first few batches are the ones that are drawn."""
    return _POPULATION.draw(numbered(key_of("lesson", "batch"), _COUNTED_BATCHES), _SIZES[size])


def _curves(*, with_hinge: bool) -> Panel:
    margins = np.array([-_TAU, np.nextafter(_TAU / 2, 0), _TAU / 2, _TAU, 2 * _TAU])
    step, hinge = (np.column_stack([margins, f(margins, _TAU)]) for f in (margin_loss, hinge_loss))
    marks = [Line("step", step, size=1.5, dashed=with_hinge, legend="counting bad points")]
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


def _why_batches(tick: Tick) -> Step:
    experiment = prepare(Settings(), tick)
    return Step(
        "Why cut the sample into batches? One fit gives one answer, which a few points can sway. "
        "Batches give many independent answers, like flips of the coin, and those can be averaged.",
        widget=scene(experiment, "many", tick),
        prose=[
            f"Lab A fits each batch of {experiment.averaging.recipe.batch_size} points on its "
            "own. Every answer is a boundary among the data, and also a dot: the tip of its arrow."
        ],
    )


def _hinge() -> Step:
    batch = _batches(_USUAL)[0]
    best = Points("best", _POPULATION.w_star, role="good", shape="star", size=2, label="no loss")
    counting = [_curves(with_hinge=False), _surface(batch, margin_loss, [best])]
    sloping = [_curves(with_hinge=True), _surface(batch, hinge_loss, [best])]
    return Step(
        "How is one batch solved? Counting bad points does not say how to improve an arrow. The "
        "hinge loss does: from anywhere, downhill leads to the bottom.",
        [Frame(counting), Frame(counting, 1.5), Frame(sloping, 1.4)],
        prose=[
            "A point's margin is its score times its label. The hinge loss charges more, the "
            "further that falls below τ.",
            "The disc is a map, with a place for the tip of every arrow w.",
        ],
        formula=formula(r"\text{hinge} = \max(0,\; 2 - 2\,y⟨w, x⟩ / τ)"),
    )


def _descent(size: int, number: int) -> Step:
    batches = _batches(size)
    batch, answers = batches[number], solve_sgd(batches, _TAU)
    path, answer = sgd_path(batch, _TAU), answers[number]
    errors = _POPULATION.errors(answers, key_of("lesson", "test"), 4000)
    start = Points("start", ORIGIN, size=1.5, label="start")

    def walked(share: float, *more: Mark) -> list[Panel]:
        line = Line("path", path, role="run1", size=1.4, shown=share, legend="SGD's path")
        stops = Points("stops", path, role="run1", shown=share)
        return [_surface(batch, hinge_loss, [line, stops, start, *more], alone=True)]

    found = Points("answer", answer, role="accent", shape="star", size=2.4, label="answer")
    return Step(
        "Each batch gives a different answer, and a small one gives a rough answer. Draw another "
        "to see.",
        [Frame(walked(0), 0.5), Frame(walked(1), 3, steady=True), Frame(walked(1, found), 0.5)],
        prose=[
            "Stochastic gradient descent (SGD) takes the points in turn, and steps downhill on "
            "each one's loss. Its answer is the path's average, scaled to length 1.",
            "An SVM will do too, and our labs use one.",
        ],
        figures=[
            Readout("Error of this answer", percent(errors[number]), "on 4,000 new points"),
            Readout("Mean error", percent(errors.mean()), f"of {len(errors)} such batches"),
        ],
    )


def _steps(tick: Tick) -> list[StepMaker]:
    return [
        fixed("batches", _why_batches(tick)),
        StepMaker("hinge", _hinge),
        StepMaker("descent", _descent, [_SIZE, _ANOTHER]),
    ]


CHAPTER = Chapter("batch", "Many small batches", "Batches", _steps)
