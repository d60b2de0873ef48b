from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from replhalf_core import InputError, Settings, measure, run_pair
from replhalf_core.data.dealt import DEALT_ROWS, PILOT_ROWS, DealtPopulation
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.mechanisms.streams import numbered
from replhalf_core.runtime.workers import no_tick

CLOTHES = PRESETS["clothes"].settings


@pytest.fixture(scope="module")
def experiment():
    return prepare(CLOTHES)


def sample_of(experiment, pair, run):
    plan = experiment.plan
    keys = numbered(experiment.sample_key(pair, run), plan.n_batches)
    return experiment.lab_population(pair, run).labelled(keys, plan.recipe.batch_size)


def test_the_images_are_small_different_and_credited(experiment):
    folder, table = files("replhalf_core.data.clothes"), experiment.population.table
    assert len((folder / "images.npz").read_bytes()) < 2e6
    assert "Zalando SE" in (folder / "LICENSE").read_text(encoding="utf-8")
    assert "Zalando SE" in table.notes[0]
    assert len({row.tobytes() for row in table.features}) == len(table.labels) == 13_990
    # Trousers reach the top of the picture, and sneakers do not.
    tops = table.features.reshape(-1, *table.image_shape)[:, 0].sum(axis=1)
    trousers = table.labels == 2 * table.class_names.index("trousers") - 1
    assert tops[trousers].mean() > 100 * tops[~trousers].mean()


@pytest.mark.parametrize("name", ["clothes", "clothes-paper"])
def test_no_image_is_in_two_labs_or_twice_in_one_or_in_the_pilot_or_the_test(name):
    experiment = prepare(PRESETS[name].settings)
    population, samples = experiment.population, experiment.plan.samples
    labs = DEALT_ROWS // samples
    assert population.most_labs(samples) == labs
    dealt = np.concatenate([sample_of(experiment, 3, run).rows for run in range(labs)])
    pilot = np.unique(population.labelled(numbered(1, 100), 300).rows)
    everything = np.concatenate([dealt, pilot, population.for_testing().rows])
    assert (len(dealt), len(pilot)) == (labs * samples, PILOT_ROWS)
    assert len(np.unique(everything)) == len(everything)
    with pytest.raises(InputError, match=f"only {labs} labs"):
        experiment.lab_population(3, labs)


def test_a_lab_trains_on_its_own_images_unmoved_whether_whole_or_in_batches(experiment):
    plan, lab, key = experiment.plan, experiment.lab_population(0, 1), experiment.sample_key(0, 1)
    own = experiment.population.geometry.signed[sample_of(experiment, 0, 1).rows]
    assert np.array_equal(lab.signed_points(key, plan.samples), own)
    solutions = plan.recipe.solver.solve(own.reshape(plan.n_batches, -1, lab.d), lab.tau)
    assert experiment.summary(0, 1, no_tick) == pytest.approx(solutions.mean(axis=0), abs=1e-6)


def test_every_pair_and_every_seed_is_a_new_deal(experiment):
    other_seed = prepare(replace(CLOTHES, data_seed=1))
    first = sample_of(experiment, 0, 0).rows
    by_chance = len(first) ** 2 / DEALT_ROWS
    for other in (sample_of(experiment, 1, 0), sample_of(other_seed, 0, 0)):
        shared = len(np.intersect1d(first, other.rows))
        assert shared == pytest.approx(by_chance, abs=4 * by_chance**0.5)


def test_an_error_counts_each_test_image_once(experiment):
    population = experiment.population
    weights = np.random.default_rng(0).normal(size=(1, population.d))
    wrong = population.geometry.signed[PILOT_ROWS:-DEALT_ROWS] @ weights[0] <= 0
    assert experiment.errors(weights, 0) == experiment.errors(weights, 1) == wrong.mean() > 0


def test_the_shared_scaler_sees_only_the_pilot(experiment):
    table = experiment.population.table
    features = table.features[: PILOT_ROWS + 10].copy()
    features[PILOT_ROWS:] *= 2
    changed = replace(table, features=features, labels=table.labels[: len(features)])
    scalers = (DealtPopulation(changed, 0.3).geometry.scaler, experiment.population.geometry.scaler)
    assert np.array_equal(*(each.centre for each in scalers))
    assert np.array_equal(*(each.scale for each in scalers))


def test_the_preset_meets_its_targets_and_says_what_its_interval_covers():
    # 100 pairs give the agreement to about ±0.004, and it is planned 0.017 above its target.
    report = measure(replace(CLOTHES, seed=1, data_seed=1), pairs=100)
    assert report["samples_per_run"] <= 2000
    assert report["agreement"] >= 0.9
    assert report["error"] <= 0.02
    assert "not independent samples" in report["caveat"]


@pytest.mark.parametrize("change", [{}, {"samples": 6020}, {"rounding": "codebook", "rho": 0.02}])
def test_a_plan_that_needs_more_images_than_there_are_is_refused(change):
    with pytest.raises(InputError, match=r"needs [\d,]+ images in each lab.* only 6,000"):
        prepare(Settings(data="clothes", **change))


def test_a_run_that_fits_knows_how_many_images_its_plan_wanted():
    assert prepare(PRESETS["clothes-paper"].settings).planned_samples > DEALT_ROWS


def test_a_lab_never_draws_beyond_its_own_images(experiment):
    lab, key = experiment.lab_population(0, 0), experiment.sample_key(0, 0)
    for asked, count in ((key, experiment.plan.samples + 1), (key + 1, 1)):
        with pytest.raises(InputError, match="none is used twice"):
            lab.signed_points(asked, count)


def test_ordinary_svms_are_accurate_and_differ():
    report = run_pair(Settings(data="clothes", learner="plain-svm", samples=1000))
    assert not report["agree"]
    assert max(report["errors"]) < 0.01
