"""Chapter 1: why one would want identical models, and what that asks for."""

from functools import partial

import numpy as np

from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.chapter import Figure, agreement_and_error
from replhalf_core.features.lesson.pictures.plane import halfspace, labelled, plane
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.features.puzzle.computing.doctoring import count_rounds, experiment
from replhalf_core.features.puzzle.pictures import puzzle_record
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Frame, Panel, Step, Widget
from replhalf_core.player.marks import Arrow, Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.player.style import RUNS
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick

_CONSTANT = Settings(d=2, tau=0.3, data="clouds", learner="constant")
_IGNORED_POINTS = 20


def _puzzle(view: str, tick: Tick) -> Figure:
    record = puzzle_record(tick) | dict.fromkeys(("title", "story"), "")
    ordinary, replicable = count_rounds(tick)
    numbers = {
        "photographs": f"{experiment(tick).plan.samples:,}",
        "error": f"{replicable.error:.1%}",
        "ordinary_error": f"{ordinary.error:.1%}",
        "accused": f"{replicable.honest_accused:.0%}",
    }
    return Figure([Step("", widget=Widget("puzzle", record, view=view))], numbers=numbers, tall=1.5)


def _definition(tick: Tick) -> Figure:
    def box(x: float, y: float, words: str, role: Role) -> list[Mark]:
        corners = (x - 1.35, y - 0.62), (x + 1.35, y + 0.62)
        return [
            Boxes(f"{x} {y}", *corners, role=role, fill=0.12, outline=True),
            Text(f"words {x} {y}", (x, y), words, bold=True),
        ]

    marks = box(5, 3, "one shared\nseed", "shared")
    for run, (x, towards) in enumerate(((1.5, 1), (8.5, -1))):
        role = RUNS[run].role
        marks += box(x, 5.2, "its own\nsample", role)
        marks += box(x, 3, RUNS[run].name, role) + box(x, 0.8, "classifier", role)
        marks.append(
            Arrow(f"down {run}", [(x, 4.58), (x, 2.38)], [(x, 3.65), (x, 1.45)], role=role)
        )
        seed = (5 - 1.35 * towards, 3), (x + 1.4 * towards, 3)
        marks.append(Arrow(f"seed {run}", *seed, role="shared"))
    marks.append(Text("equal", (5, 0.8), "identical?", bold=True, role="good", size=1.2))
    return Figure([Step("", [Frame([Panel("definition", marks, (0, 10), (0, 6))])])], tall=0.7)


def _ignoring_lab(constant: Experiment, run: int, tick: Tick) -> Panel:
    key = np.array([constant.sample_key(0, run)], dtype=np.uint64)
    sample = constant.lab_population(0, run).labelled(key, _IGNORED_POINTS)
    (w,) = constant.models(0, run, 1, tick).weights
    marks = [*halfspace(w, RUNS[run].role), *labelled(sample)]
    return plane(f"lab {run}", marks, RUNS[run].title, abreast=True)


def _constant(tick: Tick) -> Figure:
    count = counted(_CONSTANT, tick)
    labs = Frame([_ignoring_lab(count.experiment, run, tick) for run in (0, 1)])
    readouts = agreement_and_error(
        percent(count.agreement), f"of {count.pairs} pairs", percent(count.error), "of new points"
    )
    return Figure([Step("", [labs], figures=readouts)], tall=0.7)


FIGURES = {
    "puzzle": partial(_puzzle, "puzzle"),
    "answer": partial(_puzzle, "answer"),
    "labs": partial(scene, "surprise"),
    "definition": _definition,
    "constant": _constant,
}
