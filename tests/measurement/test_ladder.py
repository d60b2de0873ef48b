from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from replhalf_core import Settings, measure
from replhalf_core.measurement.count import count_agreement, count_pair
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.ladder import ladder_of, stream_cells
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.runtime.cache import clear_caches
from replhalf_core.runtime.workers import no_tick

SMALL = Settings(d=8, tau=0.5, rho=0.2, batch_size=20)
VARIANTS = {
    "whole": {},
    "sgd and box": {"learner": "sgd", "rounding": "box"},
    "foams": {"rounding": "foams"},
    "codebook": {"rounding": "codebook"},
    "iris": {"data": "iris"},
    "noise, drift and turn": {"noise": 0.1, "drift": 3.0, "turn": 20.0},
    **{
        f"without {step}": {"without": step}
        for step in ("batches", "projection", "rounding", "sharing", "randomness")
    },
}


def test_a_running_mean_has_the_bits_of_a_run_of_that_size_in_whatever_order_it_is_asked():
    experiment = prepare(Settings(d=30, batch_size=400, data_seed=7))  # Chunks of 28 batches.
    for sizes in ([100, 3], [28, 29, 56], [700], [1, 650, 101, 900], [699]):
        for size, mean in zip(sizes, experiment.averages(2, 5, sizes, no_tick), strict=True):
            run = experiment.at(size)
            alone = run.learner.summarise(run.population, run.plan, run.sample_key(2, 5), no_tick)
            assert mean.tobytes() == alone.tobytes()


def test_a_new_size_or_rho_or_turn_draws_only_what_is_new():
    settings = Settings(d=30, batch_size=400, data_seed=8)

    def batches_drawn(**changes):
        drawn = []
        count_pair(prepare(replace(settings, **changes)), 0, drawn.append)
        return sum(drawn) / 2 / 400

    assert batches_drawn(batches=280) == 280
    assert batches_drawn(batches=336) == 56
    assert batches_drawn(batches=150) == 150 - 5 * 28
    assert batches_drawn(batches=150, rho=0.05, turn=10) == 0


@pytest.mark.parametrize("changes", VARIANTS.values(), ids=VARIANTS)
def test_every_cell_is_exactly_what_measure_gives(changes):
    settings = replace(SMALL, **changes)
    experiment = prepare(settings)
    ladder = ladder_of(experiment)
    *_, cells = stream_cells(experiment, ladder, schedule=[("map", 2)])
    assert set(cells) == set(ladder.cells())
    clear_caches()
    attribute = experiment.averaging.recipe.rounding.parameter.attribute
    for size, value in [ladder.own, *ladder.cells()[::13]]:
        alone = replace(settings, batches=size, **{attribute: value})
        cell, report = cells[size, value], measure(alone, pairs=2)
        assert (cell.agreement, cell.error) == (report["agreement"], report["error"])
        assert cell.results == count_agreement(prepare(alone), 2).results


@pytest.mark.parametrize("preset", ["default", "plane", "clothes"])
def test_the_ladder_reaches_past_the_plan_and_stays_when_one_moves_on_it(preset):
    experiment = prepare(PRESETS[preset].settings)
    ladder = ladder_of(experiment)
    assert {ladder.own, ladder.planned} <= set(ladder.cells())
    assert 12 <= len(ladder.sizes) <= 21
    assert 14 <= len(ladder.values) <= 24
    assert ladder.sizes[0] == 1
    assert 2 <= ladder.sizes[-1] / ladder.planned[0] <= 4
    if ladder.own == ladder.planned:
        moved = ladder_of(experiment.at(ladder.sizes[3], ladder.values[-1]))
        assert moved == replace(ladder, own=(ladder.sizes[3], ladder.values[-1]))


def test_a_plan_that_is_too_large_to_watch_is_left_off_the_ladder():
    ladder = ladder_of(prepare(Settings(d=20, tau=0.1, rho=0.01, batch_size=50)).live())
    assert ladder.own[0] in ladder.sizes
    assert ladder.sizes[-1] < ladder.planned[0]


def test_the_map_runs_from_far_too_fine_to_far_too_coarse():
    experiment = prepare(SMALL)
    ladder = ladder_of(experiment)
    *_, cells = stream_cells(experiment, ladder, schedule=[("cross", 1)])
    finest, coarsest = (cells[ladder.planned[0], ladder.values[end]].results[0] for end in (0, -1))
    draws = experiment.plan.draws_per_pair
    assert finest.matches < 0.1 * draws
    assert coarsest.accurate < 0.8 * 2 * draws


def test_a_stream_spends_more_on_the_cross_and_a_second_one_starts_where_it_ended():
    experiment = prepare(replace(SMALL, data_seed=3))
    ladder = ladder_of(experiment)
    schedule = [("map", 1), ("cell", 5), ("cross", 3), ("cell", None)]
    seen = list(stream_cells(experiment, ladder, schedule=schedule))
    assert len(seen[0]) == len(ladder.cells())
    assert all(a[cell].pairs <= b[cell].pairs for a, b in pairwise(seen) for cell in a)
    pairs = np.reshape([seen[-1][cell].pairs for cell in ladder.cells()], (len(ladder.sizes), -1))
    assert np.sum(pairs >= 3) == len(ladder.sizes) + len(ladder.values) - 1
    assert seen[-1][ladder.own].verdict == "kept"
    drawn = []
    (again,) = stream_cells(experiment, ladder, drawn.append, schedule=schedule)
    assert all(again[cell].results == count.results for cell, count in seen[-1].items())
    assert sum(drawn) == 0
