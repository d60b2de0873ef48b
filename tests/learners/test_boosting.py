import tracemalloc

import numpy as np
import pytest

from replhalf_core.data.synthetic import Lopsided
from replhalf_core.learners.boosting.rounds import Booster, Boosting, weighted_sums
from replhalf_core.measurement.count import count_pair
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.rounding import Box, Foams
from replhalf_core.mechanisms.streams import key_of, shared_randomness

EPS = 0.06


def one_round(runs, population, count=2000):
    points = population.signed_points(key_of("round", runs.round), count)
    runs.advance(weighted_sums(runs.weights(points), points), count)


@pytest.mark.parametrize("gamma", [0.075, 0.9999])
def test_weights_follow_the_formula(gamma):
    population = Lopsided(5, 0.3)
    runs = Boosting(Booster(Box(0.3), gamma, EPS / 3), 5, shared_randomness(0, draws=4))
    for _ in range(3):
        one_round(runs, population)
    points = population.signed_points(1, 500)
    leads = runs.votes[runs.active] @ points.T - 3 * gamma / (2 + gamma)
    expected = np.minimum(1, (1 - gamma) ** (leads / 2))
    assert expected.min() < 0.95
    assert np.allclose(runs.weights(points), expected, rtol=1e-3, atol=0)


@pytest.mark.parametrize("rounding", [Box, Foams])
def test_with_the_step_of_the_analysis_it_fixes_the_class_mean_and_stops_itself(rounding):
    population = Lopsided(5, 0.3)
    runs = Boosting(Booster(rounding(0.1), 0.3 / 4, EPS / 3), 5, shared_randomness(0, draws=10))
    one_round(runs, population)
    assert population.errors(unit(runs.votes), 1, 4000).mean() > EPS
    while len(runs.active) and runs.round < 1000:
        one_round(runs, population)
    assert len(runs.active) == 0
    assert population.errors(unit(runs.votes), 1, 4000).max() <= EPS


def test_the_stopping_rule_has_one_shared_cut_uniform_from_a_third_of_eps_to_eps():
    draws = 4000

    def stopped(mean_weight):
        runs = Boosting(Booster(Box(0.3), 0.1, EPS / 3), 2, shared_randomness(0, draws=draws))
        runs.advance(np.ones((draws, 3)), 1)
        runs.advance(np.full((draws, 3), mean_weight), 1)
        return set(range(draws)) - set(runs.active)

    assert len(stopped(0.99 * EPS / 3)) == draws
    assert stopped(1.01 * EPS) == set()
    assert stopped(0.7 * EPS) < stopped(0.5 * EPS)
    # Four standard errors.
    assert len(stopped(0.5 * EPS)) / draws == pytest.approx(0.75, abs=4 * 0.433 / draws**0.5)


def test_a_run_draws_each_planned_point_at_most_once_and_holds_few(monkeypatch):
    experiment = prepare(Settings(learner="boost-box", d=4, tau=0.6, samples=6_000_000))
    assert sum(experiment.plan.round_sizes) == 6_000_000
    drawn, draw = [], Lopsided.draw

    def noted(self, keys, m):
        drawn.extend((int(key), m) for key in keys)
        return draw(self, keys, m)

    monkeypatch.setattr(Lopsided, "draw", noted)
    ticks = []
    tracemalloc.start()
    experiment.learner.decide(
        experiment.population, experiment.plan, 1, experiment.xi(0), ticks.append
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len({key for key, _ in drawn}) == len(drawn)
    assert 3_000_000 < sum(m for _, m in drawn) <= 6_000_000 == sum(ticks)
    assert peak < 10e6  # One round alone is over 16 MB.


def test_without_a_margin_it_ends_near_the_best_linear_error():
    experiment = prepare(Settings(learner="boost-box", data="iris", classes="1,2", samples=50_000))
    assert not experiment.population.has_margin
    assert count_pair(experiment, 0).mean_error <= experiment.error_target
