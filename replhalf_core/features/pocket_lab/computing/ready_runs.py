"""Runs that the web page carries: the default, so that it shows at once, and those on real data,
which a browser cannot make."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.walkthrough.computing.counts import Counts
from replhalf_core.features.walkthrough.computing.opening_pair import opening_pair
from replhalf_core.features.walkthrough.computing.record import labs_to_show, scene_record
from replhalf_core.learners.averaging.steps import WITHOUT
from replhalf_core.measurement.controls import measured
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.ladder import ladder_of
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings
from replhalf_core.measurement.wording import data_sentence
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, no_tick

# So few keep the build quick. Beside each figure, the page says how sure it is.
_DEFAULT_PAIRS, _REAL_PAIRS, _MAP_PAIRS = 24, 10, 2


def ready_runs(tick: Tick = no_tick) -> Iterator[dict[str, Any]]:
    """`ReadyRun`, of js/page/ready_source.js."""
    for preset in PRESETS.values():
        settings = preset.settings
        is_real = settings.data not in DISTRIBUTIONS
        if is_real or settings == Settings():
            pair = opening_pair(preset, prepare(settings, tick), tick)
            yield _run(settings, pair, is_real, tick)
            for step in WITHOUT if is_real else ():
                with suppress(InputError):  # A codebook cannot do without its projection.
                    yield _run(replace(settings, without=step), pair, is_real, tick)


def _run(settings: Settings, pair: int, is_real: bool, tick: Tick) -> dict[str, Any]:
    experiment = prepare(settings, tick)
    ladder = ladder_of(experiment)
    batches, value = ladder.own
    if settings.without:
        ladder = replace(ladder, sizes=(batches,), values=(value,))
    elif is_real:  # A coarser map, as each size adds a long row of numbers for every lab.
        sizes = ladder.sizes[ladder.sizes.index(batches) :: -3][::-1]
        values = ladder.values[ladder.values.index(value) % 2 :: 2]
        ladder = replace(ladder, sizes=sizes, values=values)
    row = replace(ladder, sizes=(batches,))
    # The row is what the slider of L moves along, so it is counted as far as the run's own cell.
    for cells, pairs in ((row, _REAL_PAIRS if is_real else _DEFAULT_PAIRS), (ladder, _MAP_PAIRS)):
        counts = Counts(experiment, cells)
        deque(counts.count([("map", pairs)], tick), maxlen=0)
    labs = labs_to_show(experiment)
    record = scene_record(experiment, pair, ladder, labs, ladder.sizes[-1], tick)
    fixed = {name: getattr(settings, name) for name in ("eps", "rho", "noise", "drift", "turn")}
    return {
        "spellings": [settings.spelled(), experiment.pinned().spelled()],
        "measured": measured(experiment) | fixed if is_real else {},
        "notices": experiment.warnings,
        "method": [
            f"Data: {data_sentence(experiment)} {experiment.population.caveat or ''}",
            "This run was made when the page was built. A browser draws samples of its own.",
        ],
        "record": record | counts.fields(),
    }
