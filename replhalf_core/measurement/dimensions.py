"""Is it independent of d? One sample size and one grid, counted with and without the projection."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.measurement.count import Measurement, count_pair
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import UNALTERED, Settings, without_overrides
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number, counted, percent
from replhalf_core.runtime.workers import Tick, no_tick

DIMENSIONS = (20, 50, 100, 300, 1000)
#: A margin wide enough to count 1,000 dimensions in a few seconds.
WIDE_MARGIN = Settings(tau=0.6)
_SECONDS, _FEWEST_PAIRS, _MOST_PAIRS = 9.0, 10, 20


@dataclass(frozen=True)
class DimensionCounts:
    """A count for each of `DIMENSIONS`. Both rows round the same averages."""

    projected: tuple[Measurement, ...]
    unprojected: tuple[Measurement, ...]

    @property
    def statement(self) -> str:
        ours, plain = sorted(count.agreement for count in self.projected), self.unprojected
        return (
            f"From d = {DIMENSIONS[0]} to {DIMENSIONS[-1]:,}, labs that project agree "
            f"{ours[0]:.0%} to {ours[-1]:.0%} of the time. Without the projection, agreement goes "
            f"from {plain[0].agreement:.0%} to {plain[-1].agreement:.0%}."
        )

    @property
    def method(self) -> str:
        count = self.projected[-1]
        experiment, recipe = count.experiment, count.experiment.averaging.recipe
        words = (
            f"The sample size and the grid (L = {recipe.grid.L:g}) are the same at every d. The "
            f"projection keeps up to {recipe.k} coordinates. At d = {recipe.d:,} the error is "
            f"{percent(count.error)} with it, and {percent(self.unprojected[-1].error)} without. "
            f"Measured on {counted(count.pairs, 'pair')} of labs, with τ = {recipe.tau:g}."
        )
        if (planned := experiment.planned_samples) > experiment.plan.samples:
            words += f" The full plan, of {big_number(planned)} samples, is too slow to count here."
        return words


def stream_dimensions(
    settings: Settings = WIDE_MARGIN, seconds: float = _SECONDS, tick: Tick = no_tick
) -> Iterator[DimensionCounts]:
    """Yield the counts after each pair, for about so many predicted seconds of one core."""
    if settings.data not in DISTRIBUTIONS:
        raise InputError(
            "A table's d is its number of columns, so it cannot be varied. Pick clouds, lopsided "
            "or near-margin under Data to see this chart."
        )
    problem = replace(
        without_overrides(settings), d=DIMENSIONS[-1], rounding=Settings.rounding, **UNALTERED
    )
    largest = prepare(problem, tick)
    projected = _at_each_dimension(largest, tick)
    affordable = seconds / sum(2 * each.plan.seconds for each in projected)
    if affordable < _FEWEST_PAIRS:
        batches = max(1, int(largest.averaging.n_batches * affordable / _FEWEST_PAIRS))
        projected = _at_each_dimension(largest.at(batches), tick)
    unprojected = [prepare(replace(each.settings, without="projection")) for each in projected]
    rows = [[Measurement(each, ()) for each in row] for row in (projected, unprojected)]
    for pair in range(min(_MOST_PAIRS, max(_FEWEST_PAIRS, int(affordable)))):
        rows = [[_with_pair(count, pair, tick) for count in row] for row in rows]
        tick(0)
        yield DimensionCounts(*map(tuple, rows))


def count_dimensions(
    settings: Settings = WIDE_MARGIN, seconds: float = _SECONDS, tick: Tick = no_tick
) -> DimensionCounts:
    """The last of `stream_dimensions`. Every pair is cached, so a second call is quick."""
    return deque(stream_dimensions(settings, seconds, tick), maxlen=1)[0]


def _at_each_dimension(largest: Experiment, tick: Tick) -> list[Experiment]:
    pinned, k = largest.pinned(), largest.averaging.recipe.k
    return [prepare(replace(pinned, d=d, k=min(k, d)), tick) for d in DIMENSIONS]


def _with_pair(count: Measurement, pair: int, tick: Tick) -> Measurement:
    return replace(count, results=(*count.results, count_pair(count.experiment, pair, tick)))
