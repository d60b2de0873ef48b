"""The questions, and the settings at which each is asked."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.tradeoffs.computing.points import Point
from replhalf_core.learners.averaging.codebook_choice import affordable_sizes
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.prediction import pilot_of, predict_error
from replhalf_core.measurement.refusals import cause_of
from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, ordered_map

PROJECTED, UNPROJECTED = "with projection", "without projection"

#: Yields points as they are planned, and in words why any is missing.
Planner: TypeAlias = Callable[[Experiment, Tick], Iterator[Point | str]]


@dataclass(frozen=True)
class Question:
    #: The setting that varies.
    name: str
    symbol: str
    title: str
    planner: Planner
    #: Whether each point has a plan of its own. If not, one plan is held and one knob turned.
    replans: bool = False

    @property
    def has_verdicts(self) -> bool:
        """Whether it asks where the promise is kept. The others only trace a curve."""
        return self not in (BATCHES, COMPONENTS)


def _grid_lengths(base: Experiment, tick: Tick) -> Iterator[Point]:
    """Quarter octaves round the planned L. Every other one is counted, and all in the window."""
    allowed, is_countable = SETTINGS["L"], dict[float, bool]()
    for step in range(-12, 10):
        length = round(base.averaging.recipe.grid.L * 2 ** (step / 4), 2)
        if allowed.low <= length <= allowed.high:
            is_countable[length] = is_countable.get(length, False) or step % 2 == 0
    for point in _turned(base, "L", is_countable, tick):
        yield replace(point, is_countable=is_countable[point.x] or point.should_keep_promise)


def _codebook_sizes(base: Experiment, tick: Tick) -> Iterator[Point]:
    """Doublings of the planned N. Every other one is counted, and all in the window."""
    recipe = base.averaging.recipe
    planned, sizes = recipe.rounding.parameters["codebook_size"], affordable_sizes(recipe.k)
    doublings = {round(planned * 2.0**step): step for step in (*range(-10, 7), 0)}
    chosen = sorted(size for size in doublings if size == planned or sizes[0] <= size <= sizes[-1])
    for point in _turned(base, "codebook_size", chosen, tick):
        yield replace(
            point, is_countable=doublings[int(point.x)] % 2 == 0 or point.should_keep_promise
        )


def _batches(base: Experiment, tick: Tick) -> Iterator[Point]:
    """Doublings of the planned B, from where most pairs disagree to well under ρ."""
    plan, spread = base.averaging, pilot_of(base, tick).spread
    counts = {round(plan.n_batches * 2.0**doublings) for doublings in range(-18, 5)}
    grid = (plan.recipe.rounding, plan.recipe.k)
    chosen = [
        count
        for count in sorted(counts)
        if 1 <= count <= SETTINGS["batches"].high
        and (count >= plan.n_batches or spread.agreement(count, *grid) >= 0.25)
    ]
    return _turned(base, "batches", chosen, tick)


def _components(base: Experiment, tick: Tick) -> Iterator[Point]:
    d, recipe = base.population.d, base.averaging.recipe
    lowest, highest = 1, min(d, recipe.rounding.max_k or d)
    if isinstance(book := recipe.rounding, Codebook):
        # A block needs two coordinates, and a long one makes the codebook too large to hold.
        lowest, highest = 2 * book.blocks, min(d, 2 * recipe.k)
    spaced = {int(k) for k in np.geomspace(lowest, highest, 10).round()}
    return _turned(base, "k", _including(recipe.k, spaced), tick)


def _turned(base: Experiment, name: str, values: Iterable[Any], tick: Tick) -> Iterator[Point]:
    pinned = base.pinned()

    def point(value: Any) -> Point:
        experiment = prepare(replace(pinned, **{name: value}))
        return Point(value, experiment, predicted_error=predict_error(experiment))

    # The pilot is known by now, so each of these is a short task.
    return ordered_map(point, values, tick)


def _dimensions(base: Experiment, tick: Tick) -> Iterator[Point | str]:
    if base.settings.data not in DISTRIBUTIONS:
        yield _measured_here(f"d = {base.population.d}")
        return
    for d in _including(base.settings.d, (5, 10, 20, 50, 100, 300, 1000)):
        yield _replanned(base, tick, d, PROJECTED, d=d)
        yield _replanned(base, tick, d, UNPROJECTED, d=d, k=d)


def _margins(base: Experiment, tick: Tick) -> Iterator[Point | str]:
    if base.settings.data in DISTRIBUTIONS:
        yield from _targets("tau", (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7), base, tick)
    else:
        population = base.population
        yield _measured_here(
            f"τ = {population.tau:g}" if population.has_margin else "no usable margin"
        )


def _targets(
    name: str, values: Iterable[float], base: Experiment, tick: Tick
) -> Iterator[Point | str]:
    for value in _including(getattr(base.settings, name), values):
        yield _replanned(base, tick, value, "", **{name: value})


def _replanned(base: Experiment, tick: Tick, x: float, series: str, **values: Any) -> Point | str:
    try:
        return Point(x, prepare(replace(base.settings, **values), tick), series)
    except InputError as refusal:
        return f"No plan at {f'{x:g} {series}'.strip()}: {cause_of(refusal)}"


def _including(current: Any, values: Iterable[Any]) -> list[Any]:
    """The current value takes the place of any inner one that it would crowd."""
    lowest, *inner, highest = sorted([*values, current])
    return sorted({lowest, current, highest, *(v for v in inner if abs(v / current - 1) > 0.12)})


def _measured_here(fact: str) -> str:
    return (
        f"This table has {fact}. That is measured from its rows, so it cannot be varied. Pick "
        "clouds, lopsided or near-margin under Data to see this chart."
    )


GRID = Question("L", "L", "How large should the grid's cells be?", _grid_lengths)
CODEBOOK = Question("codebook-size", "N", "How many shared directions are best?", _codebook_sizes)
#: Each turns the one knob of a rounding.
KNOBS = (GRID, CODEBOOK)
BATCHES = Question("batches", "B", "How fast do more samples buy agreement?", _batches)
DIMENSION = Question("d", "d", "Do more dimensions need more samples?", _dimensions, True)
COMPONENTS = Question("k", "k", "What does projecting further gain, and cost?", _components)
QUESTIONS = (
    GRID,
    BATCHES,
    DIMENSION,
    COMPONENTS,
    Question("tau", "τ", "How many samples does a thinner margin cost?", _margins, True),
    Question(
        "eps",
        "ε",
        "How many samples does a smaller error cost?",
        partial(_targets, "eps", (0.01, 0.02, 0.05, 0.1, 0.2, 0.3)),
        True,
    ),
    Question(
        "rho",
        "ρ",
        "How many samples does rarer disagreement cost?",
        partial(_targets, "rho", (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)),
        True,
    ),
)
QUESTION_NAMES = tuple(question.name for question in QUESTIONS)


def questions_for(rounding: str) -> list[Question]:
    return [CODEBOOK if rounding == Codebook.name else GRID, *QUESTIONS[1:]]
