"""Agreement and error over many sizes and many roundings, all counted from the same runs.

A cell is a number of batches with a value of the rounding's parameter. Its count is exactly that of
`replhalf measure` at those settings, and shares its cache.
"""

import itertools
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Literal, TypeAlias

from replhalf_core.learners.protocol import Models
from replhalf_core.measurement.count import Measurement, stream_measurement
from replhalf_core.measurement.experiment import LIVE_SECONDS, Experiment
from replhalf_core.measurement.pairs import PairResult, compare_labs, known_result
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.round_numbers import COARSE, FINE, round_numbers
from replhalf_core.runtime.workers import Tick, no_tick, ordered_map

#: A number of batches, and a value of the rounding's parameter.
Cell: TypeAlias = tuple[int, float]
#: The experiment's own cell, the row and the column through it, or every cell.
Scope: TypeAlias = Literal["cell", "cross", "map"]

_SIZES = 16
_MEDIUM = (1, 1.5, 2, 3, 5, 7)
# A run that is this quick goes to four times the plan. Others stop at about twice the plan.
_QUICK_SECONDS = 0.25
# What a run's sizes cost together, beside its largest, where each is a fit of its own.
_REFITS = 3


@dataclass(frozen=True)
class Ladder:
    """Both rise. They hold the experiment's own cell, and the plan's if that can be afforded."""

    sizes: tuple[int, ...]
    values: tuple[float, ...]
    own: Cell
    planned: Cell

    def cells(self, scope: Scope = "map") -> list[Cell]:
        in_common = {"map": 0, "cross": 1, "cell": 2}[scope]
        return [
            (size, value)
            for size, value in itertools.product(self.sizes, self.values)
            if (size == self.own[0]) + (value == self.own[1]) >= in_common
        ]


def ladder_of(experiment: Experiment) -> Ladder:
    """Moving to another of its cells gives the same ladder, so what was counted stays good."""
    plan, planned = experiment.averaging, experiment.at_planned_size().averaging
    own = (plan.n_batches, plan.recipe.rounding.value)
    sizes = {*_sizes(experiment, planned.n_batches), own[0]}
    values = {*plan.suggested.ladder(plan.recipe.k), own[1]}
    if planned.seconds <= max(LIVE_SECONDS, plan.seconds) and _fits(experiment, planned.n_batches):
        sizes.add(planned.n_batches)
    if experiment.settings.without == "rounding":
        values = {own[1]}
    return Ladder(
        tuple(sorted(sizes)), tuple(sorted(values)), own, (planned.n_batches, plan.suggested.value)
    )


def stream_cells(
    experiment: Experiment,
    ladder: Ladder,
    tick: Tick = no_tick,
    *,
    schedule: Iterable[tuple[Scope, int | None]],
) -> Generator[dict[Cell, Measurement], None, None]:
    """Yield every counted cell after each pair, beginning with whatever was counted before.

    `schedule` says which cells are brought to how many pairs. None finishes the own cell's count.
    A cell that has not changed is the same object as in the last yield.
    """
    cells = {cell: experiment.at(*cell) for cell in ladder.cells()}
    counts = {cell: count for cell, each in cells.items() if (count := _known_count(each)).pairs}
    if own := counts.get(ladder.own):
        # The pool works a few pairs ahead, and those must not show only on a second visit.
        earlier = map(own.first, range(1, own.pairs))
        counts[ladder.own] = next((each for each in earlier if each.is_finished), own)
    if counts:
        yield counts

    def pairs_of(cell: Cell) -> int:
        return counts[cell].pairs if cell in counts else 0

    for scope, pairs in schedule:
        if scope == "cell" or pairs is None:
            with closing(stream_measurement(cells[ladder.own], pairs, tick)) as stream:
                for count in stream:
                    if count.pairs > pairs_of(ladder.own):
                        counts = counts | {ladder.own: count}
                        yield counts
            continue
        in_scope = ladder.cells(scope)
        for pair in range(min(map(pairs_of, in_scope)), pairs):
            due = {cell: cells[cell] for cell in in_scope if pairs_of(cell) == pair}
            counts = counts | {
                cell: Measurement(due[cell], (*(counts[cell].results if pair else ()), result))
                for cell, result in _count(experiment, due, pair, tick).items()
            }
            tick(0)
            yield counts


def _count(
    experiment: Experiment, cells: Mapping[Cell, Experiment], pair: int, tick: Tick
) -> dict[Cell, PairResult]:
    found = {cell: result for cell, each in cells.items() if (result := known_result(each, pair))}
    missing = [cell for cell in cells if cell not in found]
    if not missing:
        return found
    sizes = sorted({size for size, _ in missing})
    most_draws = max(cells[cell].plan.draws_per_pair for cell in missing)
    xi = [experiment.xi(pair, most_draws, run) for run in (0, 1)]
    projected = [
        experiment.averaging.steps.project(experiment.averages(pair, run, sizes, tick), xi[run])
        for run in (0, 1)
    ]

    def count_value(value: float) -> dict[Cell, PairResult]:
        its = [cell for cell in missing if cell[1] == value]
        plan, places = cells[its[0]].averaging, [sizes.index(size) for size, _ in its]
        draws = slice(plan.draws_per_pair)
        labs = [plan.steps.finish(projected[run][draws, places], xi[run][draws]) for run in (0, 1)]
        models = [
            [Models(lab.vertex[:, place], lab.weights[:, place]) for lab in labs]
            for place in range(len(its))
        ]
        return dict(
            zip(its, compare_labs([cells[cell] for cell in its], pair, models), strict=True)
        )

    for counted in ordered_map(count_value, sorted({value for _, value in missing}), tick):
        found |= counted
    return {cell: found[cell] for cell in cells}


def _known_count(experiment: Experiment) -> Measurement:
    results: list[PairResult] = []
    while result := known_result(experiment, len(results)):
        results.append(result)
    return Measurement(experiment, tuple(results))


def _sizes(experiment: Experiment, planned: int) -> list[int]:
    each = (
        experiment.at(planned).plan.seconds / planned * (1 if experiment.reuses_runs else _REFITS)
    )
    wanted = min(max(_QUICK_SECONDS / each, 2.7 * planned), 4 * planned, LIVE_SECONDS / each)
    falling = sorted(round_numbers(1, max(1, wanted), FINE), reverse=True)
    top = next((size for size in falling if _fits(experiment, int(size))), 1)
    near = max(1, min(planned, top) / 4)
    options = [
        {top, *round_numbers(1, top, far), *round_numbers(near, top, close)}
        for far, close in [((1, 3), COARSE), (COARSE, _MEDIUM), (COARSE, FINE), (FINE, FINE)]
    ]
    return [int(size) for size in min(options, key=lambda sizes: abs(len(sizes) - _SIZES))]


def _fits(experiment: Experiment, batches: int) -> bool:
    try:
        experiment.at(batches).check_size()
    except InputError:
        return False
    return True
