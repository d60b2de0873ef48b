"""The home page's job: a first picture as soon as there can be one, then more labs, then counts."""

import time
from collections.abc import Callable, Generator, Iterator
from typing import Any

from replhalf_core.features.walkthrough.computing import details
from replhalf_core.features.walkthrough.computing.counts import Counts
from replhalf_core.features.walkthrough.computing.opening_pair import opening_pair
from replhalf_core.features.walkthrough.computing.record import labs_to_show, scene_record
from replhalf_core.features.walkthrough.computing.sizes import size_to_show
from replhalf_core.measurement.count import Measurement, most_pairs
from replhalf_core.measurement.experiment import LIVE_SECONDS
from replhalf_core.measurement.fitting import prepare_what_fits
from replhalf_core.measurement.ladder import Scope, ladder_of
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.jobs import doing, give_way
from replhalf_core.runtime.workers import Tick, no_tick

Parts = dict[str, Any]

_GAP_SECONDS = 0.15
# What the row and column, and the whole map, may each cost: predicted seconds of one core.
_LADDER_SECONDS = 30.0
# Likewise for a first figure, and for a verdict, which is about a minute on two cores.
_FIGURE_SECONDS, _VERDICT_SECONDS = 160.0, 1100.0
# A first figure is good to ±3 points, which usually takes about 26 pairs.
_FIRST_HALF_WIDTH, _FIRST_PAIRS = 0.03, 40


def home_run(
    settings: Settings, pair: int | None, in_full: bool, more_pairs: int = 0, *, tick: Tick
) -> Iterator[Parts]:
    """Yields `run`, `record` and `count`. A `pair` of None is the one that a preset opens on.

    An undecided count goes on to `more_pairs`, if that is more than it would take unasked.
    """
    doing("Working out how many samples a lab needs")
    asked, notices = prepare_what_fits(settings, tick)
    experiment = size_to_show(asked, in_full)
    samples, ladder = experiment.plan.samples, ladder_of(experiment)
    doing(f"Two labs are training on {big_number(samples)} samples each", total=2 * samples)
    preset = next((each for each in PRESETS.values() if each.settings == settings), None)
    if pair is None:
        pair = opening_pair(preset, experiment, tick) if preset else 0
    labs, own_size = labs_to_show(experiment), ladder.own[0]
    parts: Parts = {"run": details.about_run(asked, experiment, pair, in_full, notices)}

    def with_labs(count: int, most_batches: int, is_partial: bool = True) -> Parts:
        record = scene_record(experiment, pair, ladder, count, most_batches, tick)
        return parts | {"record": record | {"isPartial": is_partial}}

    if experiment.plan.seconds > LIVE_SECONDS:  # The ordinary solver stands in meanwhile.
        yield with_labs(labs, 0)
        give_way()
    yield (parts := with_labs(2, own_size))
    give_way()
    doing("Counting")
    counts = Counts(experiment, ladder)

    def counting(
        *schedule: tuple[Scope, int], until: Callable[[Measurement], bool] | None = None
    ) -> Generator[Parts, None, Parts]:
        shown = 0.0
        for _ in counts.count(schedule, tick):
            if until and counts.own and until(counts.own):
                break
            if time.monotonic() - shown > _GAP_SECONDS:
                yield parts | {"count": details.about_count(counts, True, tick)}
                shown = time.monotonic()
        yield (latest := parts | {"count": details.about_count(counts, True, tick)})
        return latest

    def pairs(seconds: float, most: int) -> int:
        return max(2, min(int(seconds / max(2 * experiment.plan.seconds, 0.1)), most))

    def first_figure() -> Generator[Parts, None, Parts]:
        most = min(most_own, pairs(_FIGURE_SECONDS, _FIRST_PAIRS))
        return counting(("cell", most), until=lambda own: own.half_width <= _FIRST_HALF_WIDTH)

    def verdict(most: int) -> Generator[Parts, None, Parts]:
        return counting(("cell", most), until=lambda own: counts.is_judged and own.is_settled)

    if counts.is_judged:
        most_own = max(most_pairs(experiment), pairs(_VERDICT_SECONDS, 600), more_pairs)
    else:
        most_own = max(6, pairs(_LADDER_SECONDS, 50))
    # Who changes a setting waits for its figure. A newcomer, or who runs it again, wants the labs.
    if not (preset or settings.seed or settings.data_seed):
        parts = yield from first_figure()
    yield (parts := with_labs(labs, own_size))
    parts = yield from first_figure()
    parts = yield from counting(("map", 1))
    yield (parts := with_labs(labs, ladder.sizes[-1], is_partial=False))
    # A quick verdict comes before the rough map, and a slow one after it.
    parts = yield from verdict(pairs(2 * _LADDER_SECONDS, most_own))
    for cross, whole in ((6, 3), (24, 10)):
        parts = yield from counting(
            ("cross", pairs(_LADDER_SECONDS, cross)), ("map", pairs(_LADDER_SECONDS, whole))
        )
        parts = yield from verdict(most_own)
    yield parts | {"count": details.about_count(counts, False, tick)}


def warm_up() -> None:
    """Loads or compiles the kernels, and makes the first picture of the opening."""
    next(home_run(Settings(), None, False, tick=no_tick))
