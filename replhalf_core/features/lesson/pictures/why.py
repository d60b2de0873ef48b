"""Chapter 1: what replicability asks for, and a way to miss the point."""

import numpy as np

from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.chapter import (
    Chapter,
    StepMaker,
    agreement_and_error,
    fixed,
    formula,
)
from replhalf_core.features.lesson.pictures.plane import halfspace, labelled, plane
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.pairs import count_pair
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Frame, Panel, Readout, Step
from replhalf_core.player.marks import Arrow, Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.player.style import RUNS
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick

_CONSTANT = Settings(d=2, tau=0.3, data="clouds", learner="constant")
_IGNORED_POINTS = 20


def _labs(tick: Tick) -> Step:
    experiment = prepare(Settings(), tick)
    error, _ = count_pair(experiment, 0, tick, draws=1).errors
    return Step(
        "Labs that train on their own data get different classifiers. With the method of this "
        "lesson, they almost always get the very same one.",
        widget=scene(experiment, "surprise", tick),
        prose=[
            "A lab is one team with one sample. Its model is a boundary between two classes, and "
            "equal models get equal badges.",
            "The usual learner, an SVM (support vector machine), picks the boundary that clears "
            "the points by most. New points move it, so no lab can confirm another's result.",
        ],
        figures=[Readout("Error of this method's model", percent(error), "of new points")],
    )


def _definition() -> Step:
    def box(x: float, y: float, words: str, role: Role) -> list[Mark]:
        corners = (x - 1.35, y - 0.62), (x + 1.35, y + 0.62)
        return [
            Boxes(f"{x} {y}", *corners, role=role, fill=0.12, outline=True),
            Text(f"words {x} {y}", (x, y), words, bold=True),
        ]

    marks = box(5, 3, "one shared\nseed ξ", "shared")
    for run, (x, towards) in enumerate(((1.5, 1), (8.5, -1))):
        role = RUNS[run].role
        marks += box(x, 5.2, f"its own\nsample S{'₁₂'[run]}", role)
        marks += box(x, 3, RUNS[run].name, role) + box(x, 0.8, "classifier", role)
        marks.append(
            Arrow(f"down {run}", [(x, 4.58), (x, 2.38)], [(x, 3.65), (x, 1.45)], role=role)
        )
        seed = (5 - 1.35 * towards, 3), (x + 1.4 * towards, 3)
        marks.append(Arrow(f"seed {run}", *seed, role="shared"))
    marks.append(Text("equal", (5, 0.8), "identical?", bold=True, role="good", size=1.2))
    return Step(
        "A learner is replicable if two labs with different samples almost always get the very "
        "same classifier. Close does not count.",
        [Frame([Panel("definition", marks, (0, 10), (0, 6))])],
        prose=[
            "Not shared: the samples. They only come from the same source.",
            "Shared: the code, and a seed ξ (“xi”) that fixes every random choice in it.",
            "Pr[…] means “the chance that”. Over all samples and seeds, the chance that the labs "
            "disagree must be at most ρ (“rho”), say 10%.",
        ],
        formula=formula(r"\Pr[\,\mathrm{learn}(S_1, ξ) \ne \mathrm{learn}(S_2, ξ)\,] \le ρ"),
    )


def _ignoring_lab(experiment: Experiment, run: int, tick: Tick) -> Panel:
    key = np.array([experiment.sample_key(0, run)], dtype=np.uint64)
    sample = experiment.lab_population(0, run).labelled(key, _IGNORED_POINTS)
    (w,) = experiment.models(0, run, 1, tick).weights
    return plane(f"lab {run}", [*halfspace(w, RUNS[run].role), *labelled(sample)], RUNS[run].title)


def _constant(tick: Tick) -> Step:
    count = counted(_CONSTANT, tick)
    return Step(
        "Agreement alone is empty: a learner that ignores its data always agrees with itself.",
        [Frame([_ignoring_lab(count.experiment, run, tick) for run in (0, 1)])],
        prose=[
            "This one draws the same line whatever it sees, and does no better than a coin.",
            "So we also ask for an error of at most ε (“epsilon”), say 5% of new points.",
        ],
        figures=agreement_and_error(
            percent(count.agreement),
            f"of {count.pairs} pairs",
            percent(count.error),
            "of new points",
        ),
    )


def _steps(tick: Tick) -> list[StepMaker]:
    return [
        fixed("labs", _labs(tick)),
        StepMaker("definition", _definition),
        fixed("constant", _constant(tick)),
    ]


CHAPTER = Chapter("why", "Many labs, one classifier", "Labs", _steps)
