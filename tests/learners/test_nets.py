import numpy as np
import pytest

from replhalf_core.data.synthetic import Lopsided, NearMargin
from replhalf_core.learners.nets import search
from replhalf_core.learners.nets.landscape import landscape_of
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.streams import normal, numbered, shared_randomness
from replhalf_core.runtime.workers import no_tick


def count_all(vectors, points, limits):
    return (vectors @ points.T <= 0).sum(axis=-1).astype(float)


@pytest.mark.parametrize(
    ("pick", "parameters"),
    [(search.first_accurate, (0.01, 0.04)), (search.exponential_mechanism, (150.0,))],
)
def test_dropping_vectors_early_changes_no_pick(pick, parameters, monkeypatch):
    points, xi = NearMargin(8, 0.4).signed_points(1, 1500), shared_randomness(0, draws=20)
    quick = pick(points, xi, *parameters, 2500, no_tick)
    monkeypatch.setattr(search, "mistakes", count_all)
    thorough = pick(points, xi, *parameters, 2500, no_tick)
    assert quick.index.max() > 100
    assert np.array_equal(quick.index, thorough.index)
    assert np.array_equal(quick.vectors, thorough.vectors)


def test_the_net_outputs_the_first_vector_under_its_threshold():
    points, xi = NearMargin(6, 0.4).signed_points(1, 1000), shared_randomness(0, draws=10)
    picks = search.first_accurate(points, xi, 0.03, 0.03, 10_000, no_tick)
    assert count_all(picks.vectors, points, None).max() <= 30
    for draw, index in enumerate(picks.index):
        assert search.first_accurate(points, xi[[draw]], 0.03, 0.03, index, no_tick).index == -1


def test_the_mechanism_picks_in_proportion_to_exp_of_minus_beta_error():
    # With one point, half of a large net has error 0 and half has error 1.
    draws, point = 3000, np.ones((1, 2), dtype=np.float32)
    picks = search.exponential_mechanism(point, shared_randomness(0, draws=draws), 1, 400, no_tick)
    share = np.mean(picks.vectors.sum(axis=1) <= 0)
    assert share == pytest.approx(1 / (1 + np.e), abs=4 * 0.444 / draws**0.5)


@pytest.mark.parametrize("population", [Lopsided(2, 0.2), Lopsided(20, 0.4), NearMargin(8, 0.4)])
def test_the_pilot_knows_how_rare_accurate_directions_are(population):
    errors = population.errors(normal(numbered(1, 30_000), population.d), 2, 2000)
    counted = np.mean(errors <= 0.05)
    assert counted * 30_000 > 150
    # Bands of error are 15% wide, and the count's own standard error is at most 8%.
    predicted = landscape_of(population, 0.05).share_within(0.05)
    assert predicted == pytest.approx(counted, rel=0.35)


@pytest.mark.parametrize("learner", ["net", "private"])
def test_in_many_dimensions_it_searches_a_projection(learner):
    experiment = prepare(Settings(learner=learner, d=300, tau=0.7, data="clouds", rho=0.2))
    counted = count_agreement(experiment, pairs=4)
    assert experiment.plan.k < 100
    assert counted.error <= 0.05
    assert counted.agreement > 0.6


def test_a_search_that_cannot_succeed_ends_and_was_foretold():
    experiment = prepare(Settings(learner="net", d=8, tau=0.4, data="near-margin", k=1))
    assert "may leave no accurate vector" in experiment.plan.warnings[0]
    assert not count_agreement(experiment, pairs=1).keeps_error
