import numpy as np

from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing.two_labs import (
    check_by_counting,
    count_halves,
    rows_needed,
)
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings


def settings(rows, **changes):
    labels = np.repeat(np.array([-1, 1], dtype=np.int8), rows // 2)
    features = np.random.default_rng(0).uniform(-1, 1, (rows, 6))
    features[:, :2] += 1.5 * labels[:, np.newaxis]
    table = Table(features, labels, tuple("abcdef"), ("no", "yes"), "rows.csv")
    return Settings(data="own", table=table, **changes)


def test_halves_of_a_small_file_agree_far_less_than_its_resamples():
    experiment = prepare(settings(100))
    halves = count_halves(experiment)
    assert (halves.rows_each, len(halves.matches)) == (50, 20)
    assert halves.agreement < 0.75 < 0.9 <= experiment.plan.predicted_agreement
    assert halves.error < 0.1


def test_halves_of_the_predicted_size_do_agree():
    needed = rows_needed(prepare(settings(2000)))
    halves = count_halves(prepare(settings(2 * needed)))
    rates = np.array(halves.matches) / halves.draws_per_split
    assert halves.agreement >= 0.9 - 3 * rates.std(ddof=1) / np.sqrt(len(rates))
    assert halves.error <= 0.05


def test_rows_needed_follow_the_grid_and_not_the_size_of_the_run():
    plan = prepare(settings(2000)).plan
    assert rows_needed(prepare(settings(2000, batches=3))) == plan.samples
    assert rows_needed(prepare(settings(2000, L=plan.recipe.grid.L / 2))) == 4 * plan.samples


def test_the_check_counts_on_rows_that_did_not_choose_the_settings():
    check = check_by_counting(settings(900), None, error=0.01)
    assert (check.pilot_rows, check.counted.rows_each) == (300, 300)
    rates = np.array(check.counted.matches) / check.counted.draws_per_split
    tolerance = 0.05 + 3 * rates.std(ddof=1) / np.sqrt(len(rates))
    assert abs(check.counted.agreement - check.predicted.agreement) <= tolerance
    assert check_by_counting(settings(80), None, error=0.01) is None
