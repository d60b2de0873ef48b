import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from replhalf_core import InputError, Settings
from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.data.population import count_wrong
from replhalf_core.data.synthetic import Clouds, Lopsided, NearMargin
from replhalf_core.measurement.experiment import population_of
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.streams import numbered


def assert_has_its_margin(population):
    sample = population.labelled(numbered(0, 10), 100)
    signed = sample.points * sample.labels[:, np.newaxis]
    assert (signed == population.draw(numbered(0, 10), 100).reshape(1000, -1)).all()
    assert np.linalg.norm(sample.points, axis=1) == pytest.approx(1, abs=1e-5)
    assert (signed @ population.w_star).min() >= population.tau - 1e-6
    assert set(sample.labels) == {-1, 1}


@given(st.sampled_from(list(DISTRIBUTIONS)), st.integers(2, 200), st.floats(0.05, 0.9))
def test_distributions_lie_on_the_sphere_with_their_margin(name, d, tau):
    assert_has_its_margin(DISTRIBUTIONS[name](d, tau))


@pytest.mark.parametrize(
    ("kind", "law"),
    [
        (Clouds, stats.beta(2, 4, 0.3, 0.7)),
        (Lopsided, stats.beta(2, 6, 0.3, 0.7)),
        (NearMargin, stats.uniform(0.3, 0.06)),
    ],
)
def test_margins_follow_their_law(kind, law):
    assert stats.kstest(kind(5, 0.3).signed_points(1, 50_000)[:, 0], law.cdf).pvalue > 1e-3


def test_the_class_mean_is_a_poor_answer_on_lopsided_data():
    population = Lopsided(50, 0.3)
    mean = population.signed_points(2, 20_000).mean(axis=0)
    errors = population.errors(np.stack([mean, population.w_star]), 3, 20_000)
    # It can get at most the 15% minority wrong, give or take four standard errors.
    assert 0.1 < errors[0] < 0.15 + 4 * np.sqrt(0.15 * 0.85 / 20_000)
    assert errors[1] == 0


@pytest.mark.parametrize(
    ("data", "classes", "d"),
    [("digits", None, 65), ("digits", "1,7", 65), ("iris", None, 5), ("wine", None, 14)],
)
def test_real_data_keeps_its_measured_margin_after_the_jitter(data, classes, d):
    population = population_of(Settings(data=data, classes=classes))
    assert population.has_margin
    assert population.d == d
    assert_has_its_margin(population)


def test_without_jitter_a_sample_is_rows_of_the_table():
    population = population_of(Settings(data="iris", jitter=False))
    assert len(np.unique(population.signed_points(0, 5000), axis=0)) <= 150


def test_overlapping_classes_use_the_working_margin():
    population = population_of(Settings(data="iris", classes="versicolor, VIRGINICA", tau=0.2))
    assert not population.has_margin
    assert population.tau == 0.2
    assert population.best_error <= 0.03


@pytest.mark.parametrize("classes", ["0,0", "0,11", "1,2,3", ""])
def test_bad_classes_are_named(classes):
    with pytest.raises(InputError, match="digits has 0, 1, 2"):
        Settings(data="digits", classes=classes)


def test_a_model_s_error_does_not_depend_on_those_tested_with_it():
    generator = np.random.default_rng(0)
    weights = unit(generator.normal(size=(300, 40))).astype(np.float32)
    points = unit(generator.normal(size=(500, 40)))
    # Points on the first model's boundary, to within float32's rounding.
    points = (points - np.outer(points @ weights[0], weights[0])).astype(np.float32)
    exact = np.sum(weights.astype(float) @ points.astype(float).T <= 0, axis=1)
    assert (count_wrong(weights, points) == exact).all()
    assert count_wrong(weights[:1], points) == exact[0]
    assert count_wrong(np.zeros((1, 40)), points) == 500
