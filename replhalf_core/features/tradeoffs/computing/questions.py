"""The questions, and the settings at which each is asked."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.tradeoffs.computing.points import Point
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.prediction import pilot_of, predict_error
from replhalf_core.measurement.refusals import cause_of
from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.mechanisms.catalogue import ROUNDINGS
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


def _rounding_values(base: Experiment, tick: Tick) -> Iterator[Point | str]:
    """Every other value is counted, and all that are predicted to keep the promise."""
    recipe = base.averaging.recipe
    values = _including([recipe.rounding.value], recipe.rounding.ladder(recipe.k))
    planned = values.index(recipe.rounding.value)
    for at, point in enumerate(_turned(base, recipe.rounding.parameter.attribute, values, tick)):
        if isinstance(point, Point):
            point.is_countable = (at - planned) % 2 == 0 or point.should_keep_promise
        yield point


def _batches(base: Experiment, tick: Tick) -> Iterator[Point | str]:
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


def _components(base: Experiment, tick: Tick) -> Iterator[Point | str]:
    d, recipe = base.population.d, base.averaging.recipe
    lowest, highest = 1, min(d, recipe.rounding.max_k or d)
    if isinstance(book := recipe.rounding, Codebook):
        # A block needs two coordinates, and a long one makes the codebook too large to hold.
        lowest, highest = 2 * book.blocks, min(d, 2 * recipe.k)
    spaced = {int(k) for k in np.geomspace(lowest, highest, 10).round()}
    return _turned(base, "k", _including([recipe.k], spaced), tick)


def _turned(
    base: Experiment, name: str, values: Iterable[Any], tick: Tick
) -> Iterator[Point | str]:
    pinned = base.pinned()

    def point(value: Any) -> Point | str:
        try:
            experiment = prepare(replace(pinned, **{name: value}))
        except InputError as refusal:
            return f"No plan at {value:,g}: {cause_of(refusal)}"
        return Point(value, experiment, predicted_error=predict_error(experiment))

    # The pilot is known by now, so each of these is a short task.
    return ordered_map(point, values, tick)


def _dimensions(base: Experiment, tick: Tick) -> Iterator[Point | str]:
    if base.settings.data not in DISTRIBUTIONS:
        yield _measured_here(f"d = {base.population.d}")
        return
    for d in _including([base.settings.d], (5, 10, 20, 50, 100, 300, 1000)):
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
    for value in _including(halving(name, base), values):
        yield _replanned(base, tick, value, "", **{name: value})


def _replanned(base: Experiment, tick: Tick, x: float, series: str, **values: Any) -> Point | str:
    try:
        return Point(x, prepare(replace(base.settings, **values), tick), series)
    except InputError as refusal:
        return f"No plan at {f'{x:g} {series}'.strip()}: {cause_of(refusal)}"


def halving(name: str, base: Experiment) -> tuple[float, float]:
    """The setting's own value and half of it, or twice it and itself where half is too small."""
    value = getattr(base.settings, name)
    return (value, value / 2) if value / 2 >= SETTINGS[name].low else (2 * value, value)


def _including(wanted: Collection[Any], values: Iterable[Any]) -> list[Any]:
    """A wanted value takes the place of any inner one that it would crowd."""
    lowest, *inner, highest = sorted([*values, *wanted])
    apart = (each for each in inner if all(abs(each / other - 1) > 0.12 for other in wanted))
    return sorted({lowest, *wanted, highest, *apart})


def _measured_here(fact: str) -> str:
    return (
        f"This table has {fact}. That is measured from its rows, so it cannot be varied. Pick "
        "clouds, lopsided or near-margin under Data to see this chart."
    )


GRID = Question("L", "L", "How large should the grid's cells be?", _rounding_values)
CODEBOOK = Question("codebook-size", "N", "How many shared directions are best?", _rounding_values)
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
    own = ROUNDINGS[rounding].parameter.name
    return [*(knob for knob in KNOBS if knob.name == own), *QUESTIONS[1:]]
