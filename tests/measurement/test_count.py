from dataclasses import replace

import numpy as np
import pytest

from replhalf_core import Settings, measure, trace
from replhalf_core.measurement.count import Measurement, count_agreement, count_pair, most_pairs
from replhalf_core.measurement.experiment import LIVE_SECONDS, prepare
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.runtime.cache import clear_caches
from replhalf_core.solvers import SVM


@pytest.mark.parametrize("learner", ["svm", "sgd"])
@pytest.mark.parametrize(
    "settings",
    [
        Settings(d=2, tau=0.3, data="clouds"),
        Settings(d=10, tau=0.3, data="near-margin", rho=0.2, rounding="box"),
        Settings(data="iris"),
    ],
    ids=lambda settings: settings.data,
)
def test_the_promise_holds_when_counted(settings, learner):
    counted = count_agreement(prepare(replace(settings, learner=learner)))
    assert counted.verdict == "kept"
    # Twice the interval's half-width is four standard errors, and a prediction is good to 0.01.
    predicted = counted.experiment.plan.predicted_agreement
    assert counted.agreement == pytest.approx(predicted, abs=0.01 + 2 * counted.half_width)


@pytest.mark.parametrize("name", ["default", "plane", "projection"])
def test_a_preset_that_should_succeed_earns_its_verdict(name):
    report = measure(PRESETS[name].settings)
    assert (report["verdict"], report["promise_kept"]) == ("kept", True)
    assert report["agreement_low"] >= 1 - report["rho"]


def test_digits_are_on_course_to_keep_the_promise():
    """Their verdict takes over a minute of one core, so `benchmarks.promise` counts to it."""
    experiment = prepare(PRESETS["digits"].settings)
    counted = count_agreement(experiment, 20)
    assert counted.keeps_agreement
    assert counted.keeps_error
    assert counted.expected_pairs < most_pairs(experiment)


def test_the_default_plan_projects_and_is_frugal():
    plan = prepare(Settings()).plan
    assert plan.recipe.k < 50
    assert plan.samples <= 80_000
    assert prepare(Settings(rounding="box")).plan.samples <= 40_000


def test_the_search_does_not_stop_at_small_batches_that_are_mostly_noise():
    thin = Settings(data="near-margin", tau=0.05, eps=0.01, rho=0.01)
    assert prepare(thin).plan.samples <= prepare(replace(thin, batch_size=800)).plan.samples


def test_no_seed_moves_the_plan():
    plan = prepare(Settings()).plan
    clear_caches()
    assert prepare(Settings(seed=5, data_seed=9)).plan == plan


def test_each_planned_value_can_be_overridden():
    plan = prepare(Settings(k=7, L=0.33, batches=11, batch_size=13)).plan
    assert (
        plan.recipe.k,
        plan.recipe.grid.L,
        plan.n_batches,
        plan.recipe.batch_size,
        plan.samples,
    ) == (7, 0.33, 11, 13, 143)
    assert prepare(Settings(samples=1000, batch_size=30)).plan.n_batches == 33


def test_moving_l_or_xi_draws_no_new_sample():
    drawn = []
    count_pair(prepare(Settings(data_seed=101)), 0, drawn.append)
    assert sum(drawn) == 2 * prepare(Settings()).plan.samples
    drawn.clear()
    count_pair(prepare(Settings(data_seed=101, L=1.5, seed=3)), 0, drawn.append)
    assert sum(drawn) == 0


def test_the_presets_about_the_grid_teach_their_lessons():
    fine, coarse = (
        count_agreement(prepare(PRESETS[name].settings), 20) for name in ("too-fine", "too-coarse")
    )
    assert fine.keeps_error
    assert fine.interval[1] < 0.5
    assert not coarse.keeps_error
    assert coarse.error > 0.05
    assert coarse.interval[0] > 0.9


@pytest.mark.parametrize("learner", ["svm", "sgd"])
def test_the_trace_is_the_pair_that_was_counted(learner):
    experiment = prepare(Settings(d=8, L=0.1, learner=learner))
    counted = count_agreement(experiment, 12).results
    clear_caches()
    assert {pair.agree for pair in counted} == {True, False}
    for pair in counted:
        traced = trace(experiment.settings, pair=pair.index)
        assert traced.agree == pair.agree == (len(set(pair.fingerprints)) == 1)
        assert tuple(run.fingerprint for run in traced.runs) == pair.fingerprints
        assert tuple(run.error for run in traced.runs) == pair.errors
        assert traced.agree == np.array_equal(*(run.weights for run in traced.runs))


def test_the_points_shown_are_the_ones_that_were_solved():
    first, second = trace(Settings(d=5, batch_size=25, batches=40)).runs
    points, labels = first.sample
    assert (SVM.solve(points * labels[:, :, np.newaxis], 0.4) == first.solutions).all()
    assert first.solutions.mean(axis=0) == pytest.approx(first.average, abs=1e-6)
    ours, theirs = (set(map(bytes, run.sample[0].reshape(-1, 5))) for run in (first, second))
    assert not ours & theirs


def test_a_plain_svm_replicates_on_a_small_table_unless_it_is_jittered():
    settings = Settings(data="digits", learner="plain-svm", samples=5000)
    assert count_agreement(prepare(replace(settings, jitter=False)), 4).agreement == 1
    assert count_agreement(prepare(settings), 4).agreement == 0


def test_a_huge_plan_has_a_smaller_live_run_on_the_same_grid():
    planned = prepare(Settings(d=300, tau=0.05, rho=0.01))
    smaller = planned.live()
    assert smaller.plan.seconds <= LIVE_SECONDS < planned.plan.seconds
    assert (smaller.plan.recipe.k, smaller.plan.recipe.grid.L) == (
        planned.plan.recipe.k,
        planned.plan.recipe.grid.L,
    )
    assert smaller.plan.predicted_agreement < 0.5


def test_a_count_goes_on_past_a_precise_figure_until_it_is_decided():
    counted = count_agreement(prepare(Settings(d=4, tau=0.6, rho=0.05)))
    before = counted.first(counted.pairs - 1)
    assert before.is_precise
    assert (before.verdict, counted.verdict) == ("undecided", "kept")
    assert counted.first(30).expected_pairs == pytest.approx(counted.pairs, rel=0.5)


def test_a_figure_on_the_target_is_left_undecided_at_the_cap():
    experiment = prepare(Settings())
    pair = count_pair(experiment, 0)
    cap = most_pairs(experiment)
    results = tuple(replace(pair, matches=88 + 5 * (n % 2), accurate=200) for n in range(cap))
    results = (*results[:100], *(replace(pair, matches=90, accurate=200),) * (cap - 100))
    counted = Measurement(experiment, results)
    assert counted.keeps_agreement
    assert (counted.verdict, counted.is_finished) == ("undecided", True)
    assert not counted.first(cap - 1).is_finished


def test_a_plain_miss_is_known_early_but_not_from_two_pairs():
    counted = count_agreement(prepare(Settings(d=10, L=0.01, batches=12)), pairs=8)
    assert (counted.first(2).verdict, counted.verdict) == ("undecided", "missed")
