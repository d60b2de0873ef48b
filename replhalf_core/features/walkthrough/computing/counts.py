"""Counts in the form that the scene reads, with the whole algorithm's beside a variant's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

from replhalf_core.measurement.baseline import count_baseline
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.ladder import Cell, Ladder, Scope, stream_cells
from replhalf_core.runtime.workers import Tick

#: Which cells are brought to how many pairs, in turn.
Schedule: TypeAlias = Sequence[tuple[Scope, int | None]]


@dataclass
class Counts:
    experiment: Experiment
    ladder: Ladder
    cells: Mapping[Cell, Measurement] = field(default_factory=dict)
    #: The count of the own cell with the step put back, or with no noise or drift.
    baseline: Measurement | None = None
    _described: dict[Cell, dict[str, Any]] = field(default_factory=dict)

    @property
    def own(self) -> Measurement | None:
        return self.cells.get(self.ladder.own)

    @cached_property
    def is_judged(self) -> bool:
        """Whether the promise is about this run."""
        return self.experiment.settings.is_promised and not self.experiment.is_undersized

    def count(self, schedule: Schedule, tick: Tick) -> Iterator[None]:
        """Yields after each pair."""
        ladder = self.ladder
        if all(scope == "cell" for scope, _ in schedule):  # Planning every cell takes a while.
            ladder = replace(ladder, sizes=ladder.own[:1], values=ladder.own[1:])
        for cells in stream_cells(self.experiment, ladder, tick, schedule=schedule):
            own, self.cells = self.own, {**self.cells, **cells}
            if own and self.own and own.pairs > self.own.pairs:  # It was counted past its cap.
                self.cells = {**self.cells, ladder.own: own}
            if self.own and not (self.baseline and self.baseline.is_precise):
                self.baseline = count_baseline(self.own, tick)
            yield

    def fields(self) -> dict[str, Any]:
        """The record's `counts` and `wholeCounts`."""
        for cell, count in self.cells.items():
            if self._described.get(cell, {}).get("pairs") != count.pairs:
                self._described[cell] = _described(
                    count, self.is_judged and cell == self.ladder.own
                )
        whole = {self.ladder.own: _described(self.baseline, False)} if self.baseline else {}
        return {
            name: {f"{batches}/{value:.15g}": count for (batches, value), count in cells.items()}
            for name, cells in (("counts", self._described), ("wholeCounts", whole))
        }


def _described(count: Measurement, is_judged: bool) -> dict[str, Any]:
    """Only the cell that was asked for is judged: of hundreds, some would earn a ✓ by luck."""
    low, high = count.interval
    figures = {"agreement": count.agreement, "low": low, "high": high, "error": count.error}
    figures["within"] = count.share_within_eps
    described: dict[str, Any] = {name: round(value, 6) for name, value in figures.items()}
    if is_judged:
        described["verdicts"] = [count.agreement_verdict, count.error_verdict]
    return described | {"pairs": count.pairs}
