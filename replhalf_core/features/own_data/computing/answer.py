"""The one answer to "would another lab with as many rows get the same model?"."""

import math
from dataclasses import dataclass
from typing import Literal

from replhalf_core.data.table import Table
from replhalf_core.learners.row_checks import first_copies
from replhalf_core.learners.row_fit import fit_rows
from replhalf_core.learners.saved.record import Columns, Record
from replhalf_core.learners.tuning.frontier import Frontier, Point, find_frontier
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import Tick, no_tick

#: Fewer do not fill ten of the smallest batches.
FEWEST_ROWS = 50


@dataclass(frozen=True)
class Answer:
    kind: Literal["yes", "no", "inaccurate", "useless", "too few rows"]
    headline: str
    detail: str


@cached(megabytes=16)
def frontier_of(
    table: Table, eps: float, rho: float, rounding: str | None, tick: Tick = no_tick
) -> Frontier:
    """For labs with as many rows as the table has, not counting copies."""
    rows = len(first_copies(table.features))
    return find_frontier(table.features, table.labels, rows, eps, rho, rounding, tick)


def answer_for(frontier: Frontier, index: int, rho: float) -> Answer:
    point, commonest = frontier.points[index], frontier.commonest_error
    size = f"{frontier.rows:,} rows in each lab"
    if frontier.rows < FEWEST_ROWS:
        remedy = f"A prediction needs at least {FEWEST_ROWS}, so the figures below are only rough."
        return Answer("too few rows", f"Too early to say, with {size}.", remedy)
    if not _is_useful(point.error, frontier):
        return Answer(
            "useless",
            f"No useful model, with {size}.",
            f"Its predicted error of {point.error:.1%} is not clearly below the {commonest:.1%} "
            "of always naming the commonest class, so agreeing on it would mean nothing.",
        )
    outcome = (
        f"Two labs are predicted to get the identical model {chance(point.agreement)} of the time. "
        f"The model gets about {point.error:.1%} of new rows wrong."
    )
    if point.agreement < 1 - rho:
        needed = big_number(float(f"{frontier.rows_needed_at(index):.2g}"))
        remedy = f"To agree {100 * (1 - rho):.3g}% of the time, each would need about {needed} rows"
        coarser = [each.error for each in frontier.points if each.agreement >= 1 - rho]
        if coarser and _is_useful(coarser[0], frontier):
            remedy += (
                ". Or keep these rows and round the model's weights more coarsely, "
                f"which gets {coarser[0]:.1%} wrong"
            )
        return Answer("no", f"Not with {size}.", f"{outcome} {remedy}.")
    if not point.is_accurate:
        best = f"The best linear classifier found gets {frontier.best_error:.1%} wrong."
        return Answer("inaccurate", f"Only at a high error, with {size}.", f"{outcome} {best}")
    return Answer("yes", f"Yes, with {size}.", outcome)


def _is_useful(error: float, frontier: Frontier) -> bool:
    """Two standard errors below the commonest class's."""
    commonest = frontier.commonest_error
    return error < commonest - 2 * math.sqrt(commonest * (1 - commonest) / frontier.rows)


def chance(share: float) -> str:
    """Rounded down, so that a near miss never reads as the target, or as certainty."""
    return "under 1%" if 0 < share < 0.01 else f"{math.floor(100 * share + 1e-9)}%"


@cached(megabytes=16)
def model_of_table(
    table: Table, point: Point, seed: int, columns: Columns, tick: Tick = no_tick
) -> Record:
    """The model that a lab holding exactly these rows would publish."""
    return fit_rows(point.spec(seed), columns, table.features, table.labels, tick).record
