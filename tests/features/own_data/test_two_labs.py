from dataclasses import replace

import numpy as np

from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing.two_labs import (
    count_halves,
    model_of_table,
    rows_needed,
)
from replhalf_core.learners.saved.model import ReplicableModel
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


def test_the_fingerprint_ignores_names_and_covers_the_scaler():
    def fingerprint(**changes):
        chosen = replace(settings(200), table=replace(settings(200).table, **changes))
        return ReplicableModel(model_of_table(prepare(chosen), "y", False)).fingerprint

    renamed = fingerprint(name="B.XLSX", feature_names=tuple("ABCDEF"), class_names=("NO", "YES"))
    assert fingerprint() == renamed != fingerprint(features=2 * settings(200).table.features)
