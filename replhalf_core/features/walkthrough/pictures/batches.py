"""Stage 2: each batch is solved by itself, and the solutions scatter."""

from dataclasses import replace

import numpy as np

from replhalf_core.features.walkthrough.pictures.space import Space
from replhalf_core.measurement.trace import Trace
from replhalf_core.player.deck import Axis, Frame, Panel, Step
from replhalf_core.player.marks import Line, Mark, Segments
from replhalf_core.player.style import RUNS, SIDE, span_of, whole_ticks
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import counted, number

_ONE_BY_ONE = 9
_SPOKES = 40
_PATH_POINTS = 200


def solution_tips(trace: Trace, space: Space) -> list[Mark]:
    return [
        style.points("tips", space.view(run.record.solutions), size=0.9, opacity=0.5)
        for style, run in zip(RUNS, trace.runs, strict=True)
    ]


def batch_steps(trace: Trace, space: Space) -> list[Step]:
    scene = _Batches(trace, space)
    m, kept = trace.recipe.batch_size, scene.kept
    lit = min(m, len(space.samples[0].labels))
    split = (
        f"Each run splits its sample into B = {counted(trace.n_batches, 'batch', 'batches')} "
        f"of {counted(m, 'point')}. The first lights up{f' ({lit} shown)' if lit < m else ''}, and "
    )
    if trace.runs[0].record.paths:
        solved = (
            "stochastic gradient descent (SGD) walks out from the origin, one point at a time. "
            "The arrow is its solution: the path’s mean, at length 1."
        )
        first = [scene.frame(0, 0.7, solved=False), scene.frame(0, 2.5, solved=False, walked=True)]
    else:
        solved = "an SVM solves it alone. The arrow is the normal of the halfspace it finds."
        first = [scene.frame(0, 0.9, solved=False)]
    steps = [Step(split + solved, [*first, scene.frame(0, 1, walked=True)])]
    if kept == 1:
        return steps

    frames = [
        scene.frame(i, 0.9 * 0.74 ** (i - 1), walked=True) for i in range(1, min(kept, _ONE_BY_ONE))
    ]
    fan = space.panel(
        [*space.band, space.outline, *scene.spokes(), space.w_star, *scene.tips],
        "The batches’ solutions, in the same view",
    )
    frames.append(Frame([fan, scene.chart(kept)], 1.8))
    low, high = np.percentile(np.abs(scene.angles), [5, 95])
    which = "solutions" if kept == trace.n_batches else f"first {kept} solutions"
    caption = (
        f"Every batch gets its own solution, drawn as a dot at its arrow’s tip. They scatter: "
        f"most of each run’s {which} lie between {number(low)}° and {number(high)}° from the "
        "best normal, w*."
    )
    return [*steps, Step(caption, frames)]


class _Batches:
    def __init__(self, trace: Trace, space: Space) -> None:
        self.trace, self.space = trace, space
        self.kept = len(trace.runs[0].record.solutions)
        self.scenery = [*space.band, space.outline, *space.dimmed, space.w_star]
        self.tips = solution_tips(trace, space)
        self.angles = np.array([self._degrees(run.record.solutions) for run in trace.runs])
        numbers = np.arange(1, self.kept + 1)
        self.dots = [
            style.points("angles", np.column_stack([numbers, angles]), opacity=0.8)
            for style, angles in zip(RUNS, self.angles, strict=True)
        ]

    def _degrees(self, solutions: Floats) -> Floats:
        """The angle to w* in all d dimensions. In the plane it has a sign."""
        seen = self.space.view(solutions)
        if self.space.d == 2:
            return np.degrees(np.arctan2(seen[:, 1], seen[:, 0]))
        angles: Floats = np.degrees(np.arccos(np.clip(seen[:, 0], -1, 1)))
        return angles

    def spokes(self) -> list[Mark]:
        space = self.space
        return [
            Segments(
                f"spokes {style.name}",
                space.origin,
                space.view(run.record.solutions[:_SPOKES]),
                role=style.role,
                size=0.5,
                opacity=0.25,
                grow=True,
            )
            for style, run in zip(RUNS, self.trace.runs, strict=True)
        ]

    def chart(self, done: int) -> Panel:
        # It starts close, so that the first few batches can be told apart, and then draws back.
        last = self.kept if done > _ONE_BY_ONE else min(self.kept, _ONE_BY_ONE + 1)
        size = 0.8 if last > 30 else 1.4
        return Panel(
            "angles",
            [replace(dots, shown=done / self.kept, size=size) for dots in self.dots],
            (0.5 - 0.03 * last, 0.5 + 1.03 * last),
            span_of(np.append(self.angles, [0, 1])),
            title="How far each solution is from w*",
            x_axis=Axis("batch", ticks=whole_ticks(last)),
            y_axis=Axis("angle, in degrees"),
            box=SIDE,
        )

    def frame(self, batch: int, seconds: float, solved: bool = True, walked: bool = False) -> Frame:
        space, m = self.space, self.trace.recipe.batch_size
        done = batch + solved
        marks = [*self.scenery, *(replace(tips, shown=done / self.kept) for tips in self.tips)]
        for index, (style, run) in enumerate(zip(RUNS, self.trace.runs, strict=True)):
            points = space.sample(index, slice(batch * m, (batch + 1) * m))
            if batch == 0 or len(points) == m:
                size = 1.45 if m <= 30 else 1
                marks += space.by_class(f"batch {batch}", index, points, batch * m, size=size)
            if walked and batch < len(run.record.paths):
                path = run.record.paths[batch]
                kept = np.linspace(0, len(path) - 1, min(len(path), _PATH_POINTS)).astype(int)
                id = f"path {batch} {style.name}"
                marks.append(
                    Line(
                        id, space.view(path[kept]), role=style.role, grow=True, legend="SGD’s path"
                    )
                )
            if solved:
                marks += space.halfspace("solution", style, run.record.solutions[batch])
        return Frame([space.panel(marks), self.chart(done)], seconds)
