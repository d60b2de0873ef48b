"""The home page's job: a first picture as soon as there can be one, then more labs, then counts."""

import time
from collections.abc import Generator, Iterator
from typing import Any

from replhalf_core.features.walkthrough.computing import details
from replhalf_core.features.walkthrough.computing.counts import Counts, Schedule
from replhalf_core.features.walkthrough.computing.opening_pair import opening_pair
from replhalf_core.features.walkthrough.computing.record import labs_to_show, scene_record
from replhalf_core.features.walkthrough.computing.sizes import size_to_show
from replhalf_core.measurement.count import most_pairs
from replhalf_core.measurement.experiment import LIVE_SECONDS, Experiment
from replhalf_core.measurement.fitting import prepare_what_fits
from replhalf_core.measurement.ladder import ladder_of
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.jobs import doing, give_way
from replhalf_core.runtime.workers import Tick, no_tick

Parts = dict[str, Any]

_GAP_SECONDS = 0.15
# What the row and column, and the whole map, may each cost: predicted seconds of one core.
_LADDER_SECONDS = 30.0


def home_run(
    settings: Settings, pair: int | None, in_full: bool, more_pairs: int = 0, *, tick: Tick
) -> Iterator[Parts]:
    """Yields `run`, `record` and `count`. A `pair` of None is the one that a preset opens on."""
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

    def counting(schedule: Schedule) -> Generator[Parts, None, Parts]:
        shown = 0.0
        for _ in counts.count(schedule, tick):
            if time.monotonic() - shown > _GAP_SECONDS:
                yield parts | {"count": details.about_count(counts, True, tick)}
                shown = time.monotonic()
        yield (latest := parts | {"count": details.about_count(counts, True, tick)})
        return latest

    first, rest = _schedule(experiment, more_pairs)
    if not preset:  # Who has changed a setting waits for its figure, and a newcomer for the labs.
        parts = yield from counting(first[:1])
    yield (parts := with_labs(labs, own_size))
    parts = yield from counting(first)
    yield (parts := with_labs(labs, ladder.sizes[-1], is_partial=False))
    parts = yield from counting(rest)
    yield parts | {"count": details.about_count(counts, False, tick)}


def _schedule(experiment: Experiment, more_pairs: int) -> tuple[Schedule, Schedule]:
    """A first figure and a rough map, and then the verdict and a finer map."""
    pair_seconds = 2 * experiment.plan.seconds
    affordable = int(_LADDER_SECONDS / max(pair_seconds, 0.1))
    is_judged = experiment.settings.is_promised and not experiment.is_undersized
    rough = max(2, min(affordable, 28))
    own = None if is_judged else min(most_pairs(experiment), max(6, min(affordable, 50)))
    first: Schedule = (("cell", rough), ("map", 1))
    rest: Schedule = (
        ("cross", min(rough, 6)),
        ("map", min(rough, 3)),
        ("cell", own),
        ("cell", more_pairs),
        ("cross", max(2, min(affordable, 24))),
        ("map", max(2, min(affordable, 10))),
    )
    return first, [(scope, pairs) for scope, pairs in rest if pairs != 0]


def warm_up() -> None:
    """Loads or compiles the kernels, and makes the first picture of the opening."""
    next(home_run(Settings(), None, False, tick=no_tick))
