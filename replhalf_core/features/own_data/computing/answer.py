"""What is asked about a table, and the very model that its owner would publish."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from replhalf_core.data.table import Table
from replhalf_core.learners.row_checks import first_copies, giveaway
from replhalf_core.learners.row_fit import fit_rows
from replhalf_core.learners.saved.record import Columns, Record
from replhalf_core.learners.tuning.answer import answer_for, useful_error
from replhalf_core.learners.tuning.frontier import Frontier, find_frontier
from replhalf_core.runtime.workers import Tick, no_tick


@dataclass(frozen=True)
class Question:
    """Would another lab with as many rows as this table get its model?"""

    table: Table
    eps: float
    rho: float
    #: The only rounding to try, or None for the best.
    rounding: str | None = None

    @property
    def key(self) -> Hashable:
        return self.table.key, self.eps, self.rho, self.rounding


@dataclass(frozen=True)
class OwnModel:
    """The frontier's errors are means over seeds. One seed's model can be far worse."""

    record: Record
    #: On all of the table's rows.
    error: float
    #: Whether it is worth sending to another lab.
    is_offered: bool
    message: str


def frontier_of(question: Question, tick: Tick = no_tick) -> Frontier:
    """For labs with as many rows as the table has, not counting copies."""
    table, goal = question.table, (question.eps, question.rho, question.rounding)
    rows = len(first_copies(table.features))
    frontier = find_frontier(table.features, table.labels, rows, *goal, tick)
    columns = (table.column_names or table.feature_names, table.categories)
    return replace(frontier, giveaway=giveaway(table.features, table.labels, *columns))


def own_model(
    table: Table, frontier: Frontier, index: int, seed: int, tick: Tick = no_tick
) -> OwnModel:
    """The model of a lab that holds exactly these rows, at this point of the frontier."""
    spec, rows = frontier.points[index].spec(seed), (table.features, table.labels)
    record = fit_rows(spec, Columns.of(table), *rows, tick).record
    error, share = spec.error(record.weights, *rows), float((table.labels > 0).mean())
    commonest = min(share, 1 - share)
    message = f"Your own model, with seed {seed}, gets {error:.1%} of your rows wrong."
    kind = answer_for(frontier, index).kind
    if kind == "useless":
        # A model can fit the rows that it was made from, and know nothing of new ones.
        return OwnModel(record, error, False, "So no model is offered.")
    if error < commonest and (kind == "too few rows" or error < useful_error(frontier)):
        return OwnModel(record, error, True, message)
    message += (
        f" That is not clearly below the {commonest:.1%} of always naming the commonest class, so "
        "it is not offered. Pick a point with less error, or another seed."
    )
    return OwnModel(record, error, False, message)
