"""Chapter 8: the pieces together, the theorem, what surrounds it, and whom to credit."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from replhalf_core.data.population import Sample
from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.bound import bound
from replhalf_core.features.lesson.pictures.chapter import Figure
from replhalf_core.features.lesson.pictures.counts import count_bars
from replhalf_core.features.lesson.pictures.plane import (
    ORIGIN,
    halfspace,
    labelled,
    plane,
    safe_wedge,
)
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.player.bounds import bounds_table_step
from replhalf_core.player.deck import Frame, Panel, Readout, Step
from replhalf_core.player.marks import Arrow, Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.formatting import number, percent
from replhalf_core.runtime.workers import Tick

TITLE = "Replicable Learning of Large-Margin Halfspaces"
AUTHORS = "Alkis Kalavasis, Amin Karbasi, Kasper Green Larsen, Grigoris Velegkas and Felix Zhou"

_FEW_DIMENSIONS = Settings(d=12, tau=0.5, batch_size=20)


def _algorithm(tick: Tick) -> Figure:
    marks: list[Mark] = []
    for row, name in enumerate(("Solve batches", "Average", "Project", "Round")):
        role: Role = "run1" if row < 2 else "shared"
        corners = (0, -row - 0.32), (1, -row + 0.32)
        marks.append(Boxes(f"box {row}", *corners, role=role, fill=0.12, outline=True))
        marks.append(Text(name, (0.5, -row), f"{row + 1}. {name}", bold=True))
        if row:
            marks.append(Arrow(f"on {row}", (0.5, 0.68 - row), (0.5, 0.34 - row)))
    marks += [
        Text("own", (1.05, -0.5), "Own data:\nget close", anchor="right", role="run1"),
        Text("shared", (1.05, -2.5), "Shared seed:\nget equal", anchor="right", role="shared"),
    ]
    return Figure([Step("", [Frame([Panel("steps", marks, (-0.1, 1.7), (-3.4, 0.4))])])], tall=0.7)


def _lift(tick: Tick) -> Figure:
    """Lab A's model and some new points, in the plane of that model and the best arrow."""
    experiment = prepare(Settings(), tick)
    (model,), best = experiment.models(0, 0, 1, tick).weights, experiment.population.w_star
    axes = np.array([best, unit(model - (model @ best) * best)])
    sample = experiment.population.labelled(numbered(key_of("lesson", "lift"), 1), 200)
    marks = [
        *halfspace(axes @ model, "run1"),
        safe_wedge(Settings.tau),
        *labelled(Sample(sample.points @ axes.T, sample.labels)),
        Arrow("best", ORIGIN, (1, 0), role="accent", label="best"),
        Arrow("ours", ORIGIN, axes @ model, role="run1", size=1.5, label="ours"),
    ]
    wrong = np.sum(sample.labels * (sample.points @ model) <= 0)
    picture = Frame([plane("lift", marks, "New points, in the plane of the two arrows")])
    angle, safe = np.degrees([np.arccos(model @ best), np.arcsin(Settings.tau)])
    step = Step(
        "", [picture], figures=[Readout("Our mistakes", f"{wrong} of {len(sample.labels)}")]
    )
    return Figure([step], numbers={"angle": round(angle), "safe": round(safe)}, tall=1.1)


def _grid_length(tick: Tick) -> Figure:
    usual = counted(Settings(), tick)
    L = usual.experiment.averaging.recipe.grid.L
    narrow, wide = (round(times * L, 2) for times in (0.25, 4))
    rows = {
        f"Narrow cells, L = {narrow:g}": counted(Settings(), tick, L=narrow),
        f"Our labs' cells, L = {L:g}": usual,
        f"Wide cells, L = {wide:g}": counted(Settings(), tick, L=wide),
    }
    finest, _, coarsest = rows.values()
    return count_bars(rows, agreement=percent(finest.agreement), error=percent(coarsest.error))


def _codebook(tick: Tick) -> Figure:
    """Rounds the very same averages twice: to a grid, and to a codebook."""
    on_grid = counted(_FEW_DIMENSIONS, tick)
    on_codebook = counted(_FEW_DIMENSIONS, tick, rounding=Codebook.name, L=None)
    rarer = number((1 - on_grid.agreement) / (1 - on_codebook.agreement))
    rows = {"The paper's grid": on_grid, "A codebook": on_codebook}
    return count_bars(rows, d=_FEW_DIMENSIONS.d, rarer=rarer)


def _bounds(learners: Sequence[str], tick: Tick) -> Figure:
    return Figure([bounds_table_step(learners)])


def _credits(tick: Tick) -> Figure:
    return Figure(numbers={"title": TITLE, "authors": AUTHORS})


FIGURES = {
    "algorithm": _algorithm,
    "lift": _lift,
    "grid-length": _grid_length,
    "bound-grid": partial(bound, 2),
    "bound-batches": partial(bound, 3),
    "bound-size": partial(bound, 4),
    "theorem": partial(bound, 5),
    "earlier-work": partial(_bounds, ("boost-foams", "boost-box", "sgd", "svm")),
    "open-questions": partial(_bounds, ("svm", "private", "net", "plain-svm")),
    "codebook": _codebook,
    "credits": _credits,
}
