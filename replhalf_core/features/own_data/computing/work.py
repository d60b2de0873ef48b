"""The page's jobs. Each takes only what it depends on, so that a change restarts few."""

from collections.abc import Iterator

from replhalf_core.data.table import Table
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.features.own_data.computing.answer import (
    OwnModel,
    Question,
    frontier_of,
    own_model,
)
from replhalf_core.features.own_data.computing.baselines import Outcome, ordinary_svm, our_outcome
from replhalf_core.features.own_data.computing.check import Check, check_by_counting
from replhalf_core.learners.tuning.frontier import Frontier, Point
from replhalf_core.runtime.jobs import doing
from replhalf_core.runtime.workers import Tick, on_pool


def finding_trade_off(question: Question, *, tick: Tick) -> Iterator[Frontier]:
    yield frontier_of(question, tick)


def fitting_model(
    table: Table, frontier: Frontier, index: int, seed: int, *, tick: Tick
) -> Iterator[OwnModel]:
    doing("Fitting your rows", len(table.labels))
    yield own_model(table, frontier, index, seed, tick)


def fitting_svms(table: Table, *, tick: Tick) -> Iterator[Outcome]:
    yield ordinary_svm(table, tick)


def comparing_labs(table: Table, point: Point, *, tick: Tick) -> Iterator[Outcome]:
    yield our_outcome(table, point, tick)


def checking(
    question: Question, error: float, seed: int, data_seed: int, *, tick: Tick
) -> Iterator[Check | None]:
    yield check_by_counting(question, error, seed, data_seed, tick)


def finding_margin(
    table: Table, tau: float, jitter: bool, *, tick: Tick
) -> Iterator[TablePopulation]:
    yield on_pool(lambda: TablePopulation(table, tau, jitter), tick)


ALL = (finding_trade_off, fitting_model, fitting_svms, comparing_labs, checking, finding_margin)
