"""Chapter 8: the pieces together, the theorem, what surrounds it, and whom to credit."""

import math
from collections.abc import Sequence
from functools import partial

from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.bound import bound
from replhalf_core.features.lesson.pictures.chapter import Figure
from replhalf_core.features.lesson.pictures.counts import count_bars
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.player.bounds import bounds_table_step
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Arrow, Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.formatting import number, percent
from replhalf_core.runtime.workers import Tick

TITLE = "Replicable Learning of Large-Margin Halfspaces"
AUTHORS = "Alkis Kalavasis, Amin Karbasi, Kasper Green Larsen, Grigoris Velegkas and Felix Zhou"

_FEW_DIMENSIONS = Settings(d=12, tau=0.5, batch_size=20)


def _moves(title: str, role: Role, moves: Sequence[str], first: int) -> Panel:
    marks: list[Mark] = []
    for row, words in enumerate(moves):
        corners = (-1, -row - 0.35), (1, -row + 0.35)
        marks.append(Boxes(f"box {row}", *corners, role=role, fill=0.12, outline=True))
        marks.append(Text(f"move {row}", (0, -row), f"{first + row}. {words}", bold=True))
        if row:
            marks.append(Arrow(f"on {row}", (0, 0.65 - row), (0, 0.37 - row), role=role))
    return Panel(role, marks, (-1.02, 1.02), (-1.5, 0.5), title=title, abreast=True)


def _algorithm(tick: Tick) -> Figure:
    own = _moves("Own data: get close", "run1", ("Solve batches", "Average"), 1)
    shared = _moves("Shared seed: get equal", "shared", ("Project", "Round"), 3)
    return Figure([Step("", [Frame([own, shared])])], tall=0.6)


def _lift(tick: Tick) -> Figure:
    experiment = prepare(Settings(), tick)
    (model,) = experiment.models(0, 0, 1, tick).weights
    angle, safe = math.acos(model @ experiment.population.w_star), math.asin(Settings.tau)
    return scene("verdict", tick, angle=round(math.degrees(angle)), safe=round(math.degrees(safe)))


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
