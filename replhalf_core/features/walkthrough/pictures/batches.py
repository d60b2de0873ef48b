"""Stage 2: each batch is solved by itself, and the solutions scatter."""

from dataclasses import replace

import numpy as np

from replhalf_core.features.walkthrough.pictures.space import LABS, Space
from replhalf_core.measurement.trace import Trace
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Line, Mark, Points, Segments
from replhalf_core.player.style import RUNS

_ONE_BY_ONE = 9
_PATH_POINTS = 200


def solution_tips(trace: Trace, space: Space) -> list[Points]:
    return [
        style.points("tips", space.view(run.record.solutions), size=0.9, opacity=0.5)
        for style, run in zip(RUNS, trace.runs, strict=True)
    ]


def batch_steps(trace: Trace, space: Space) -> list[Step]:
    scene = _Batches(trace, space)
    m, kept = trace.recipe.batch_size, scene.kept
    lit = min(m, len(space.samples[0].labels))
    split = (
        f"Now the replicable way. Each lab splits its data into batches of {m:,}"
        f"{f' ({lit} shown)' if lit < m else ''}, and "
    )
    if trace.runs[0].record.paths:
        solved = "stochastic gradient descent (SGD) fits a small model to one batch alone."
        first = [scene.frame(0, 0.7, solved=False), scene.frame(0, 2.5, solved=False, walked=True)]
    else:
        solved = "fits a small SVM to one batch alone."
        first = [scene.frame(0, 0.9, solved=False)]
    arrow = " A model’s weights are an arrow, at right angles to its boundary."
    steps = [Step(split + solved + arrow, [*first, scene.frame(0, 1, walked=True)], id="first")]
    if kept == 1:
        return steps

    frames = [
        scene.frame(i, 0.9 * 0.74 ** (i - 1), walked=True) for i in range(1, min(kept, _ONE_BY_ONE))
    ]
    frames.append(Frame([scene.fan(lab) for lab in LABS], 1.6))
    hidden = " A flat view hides part of the scatter." * (space.d > 3)
    caption = (
        "Every batch gives its own model, drawn as its arrow of weights. One batch is little "
        "data, so the arrows scatter. But in both labs they gather "
        f"around the same direction.{hidden}"
    )
    return [*steps, Step(caption, frames, id="many")]


class _Batches:
    def __init__(self, trace: Trace, space: Space) -> None:
        self.trace, self.space = trace, space
        self.kept = len(trace.runs[0].record.solutions)
        self.dimmed = [space.points(lab, opacity=0.1, names=("", "")) for lab in LABS]
        tips = solution_tips(trace, space)
        self.tips = [replace(each, legend="", shape="circle", size=0.6) for each in tips]

    def fan(self, lab: int) -> Panel:
        space, solutions = self.space, self.trace.runs[lab].record.solutions
        ends, role = space.view(solutions), RUNS[lab].role
        spokes = Segments(
            "spokes", space.origin, ends, role=role, size=0.6, opacity=0.25, grow=True
        )
        marks = [*space.points(lab, opacity=0.35), spokes, self.tips[lab]]
        return space.panel(lab, marks, f"{self.kept:,} of its {self.trace.n_batches:,} models")

    def frame(self, batch: int, seconds: float, solved: bool = True, walked: bool = False) -> Frame:
        return Frame([self._panel(lab, batch, solved, walked) for lab in LABS], seconds)

    def _panel(self, lab: int, batch: int, solved: bool, walked: bool) -> Panel:
        space, m, record = self.space, self.trace.recipe.batch_size, self.trace.runs[lab].record
        tips = replace(self.tips[lab], shown=(batch + solved) / self.kept)
        marks: list[Mark] = [*self.dimmed[lab], tips]
        at = space.sample(lab, slice(batch * m, (batch + 1) * m))
        if batch == 0 or len(at) == m:
            size = 1.45 if m <= 30 else 1
            marks += space.points(lab, at, f"batch {batch}", batch * m, size=size, opacity=1)
        if walked and batch < len(record.paths):
            path = record.paths[batch]
            kept = np.linspace(0, len(path) - 1, min(len(path), _PATH_POINTS)).astype(int)
            marks.append(
                Line(f"path {batch}", space.view(path[kept]), grow=True, legend="SGD’s path")
            )
        if solved:
            solution = record.solutions[batch]
            marks += space.boundary("solution", lab, solution)
            marks.append(space.arrow("solution", lab, solution, "" if batch else "weights"))
        return space.panel(lab, marks, f"batch {batch + 1} of {self.trace.n_batches:,}")
