"""What each learner promises, counted with fixed seeds, and how each baseline fails."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from replhalf_core.learners.bounds import ROWS
from replhalf_core.learners.protocol import DELTA
from replhalf_core.learners.registry import LEARNERS
from replhalf_core.measurement.count import count_agreement, count_pair
from replhalf_core.measurement.estimates import share_within_eps
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.streams import key_of
from replhalf_core.runtime.cache import clear_caches
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import no_tick

PROBLEM = Settings(d=4, tau=0.6, eps=0.05, rho=0.2)
REPLICABLE = [row.learner for row in ROWS[:-1]]
OTHERS = ["boost-box", "boost-foams", "net", "private"]


def planned(learner, **changes):
    return prepare(replace(PROBLEM, learner=learner, **changes))


def models(experiment, xi, tick=no_tick):
    summary = experiment.summary(0, 0, no_tick)
    return experiment.learner.decide(experiment.population, experiment.plan, summary, xi, tick)


@pytest.mark.parametrize("learner", REPLICABLE)
def test_its_own_plan_is_accurate_and_replicates(learner):
    counted = count_agreement(planned(learner))
    assert counted.error <= PROBLEM.eps
    assert counted.agreement >= 1 - PROBLEM.rho
    assert counted.verdict == "kept"


@pytest.mark.parametrize(
    ("learner", "few", "many"),
    [
        ("svm", 40, 4000),
        ("sgd", 60, 6000),
        ("boost-box", 200, 20_000),
        ("boost-foams", 300, 30_000),
        ("net", 20, 2000),
        ("private", 20, 2000),
    ],
)
def test_agreement_rises_with_samples(learner, few, many):
    small, large = (count_agreement(planned(learner, samples=n), pairs=20) for n in (few, many))
    assert small.interval[1] < large.interval[0]
    assert large.error <= PROBLEM.eps


@pytest.mark.parametrize("learner", ["plain-svm", "plain-sgd"])
def test_a_plain_solver_is_accurate_and_does_not_replicate(learner):
    counted = count_agreement(planned(learner, samples=2000), pairs=20)
    assert counted.keeps_error
    assert counted.interval[1] < 1 - PROBLEM.rho


def test_the_constant_replicates_and_is_useless():
    counted = count_agreement(planned("constant"), pairs=20)
    assert counted.agreement == 1
    assert counted.error > 0.45
    assert share_within_eps(counted).high < 1 - DELTA


@pytest.mark.parametrize("learner", OTHERS)
def test_a_model_depends_on_its_own_draw_alone_and_its_identity_names_it(learner):
    experiment = planned(learner, samples=600)
    xi = experiment.xi(0, 12)
    together, alone = models(experiment, xi), models(experiment, xi[5:6])
    assert np.array_equal(together.identity[5], alone.identity[0])
    assert np.array_equal(together.weights[5], alone.weights[0])
    assert np.allclose(np.linalg.norm(together.weights, axis=1), 1)
    xi = experiment.xi(0, 60)
    first, second = (models(planned(learner, samples=600, data_seed=s), xi) for s in (0, 1))
    same = np.all(first.identity == second.identity, axis=1)
    assert 0 < same.sum() < len(xi)
    assert np.array_equal(same, np.all(first.weights == second.weights, axis=1))


@pytest.mark.parametrize("learner", OTHERS)
def test_the_number_of_threads_changes_nothing(learner):
    """In processes of their own, because a pool never shrinks."""
    script = (
        "import threading; from replhalf_core import Settings, run_pair\n"
        f"settings = Settings(d=4, tau=0.6, rho=0.2, learner={learner!r}, samples=250_000)\n"
        "report = run_pair(settings)\n"
        "print(sum(each.name == 'replhalf-worker' for each in threading.enumerate()), report)"
    )
    printed = [
        subprocess.check_output(
            [sys.executable, "-c", script],
            env=os.environ | {"REPLHALF_THREADS": threads},
            text=True,
        ).split(maxsplit=1)
        for threads in ("1", "3")
    ]
    assert [threads for threads, _ in printed] == ["1", "3"]
    assert printed[0][1] == printed[1][1]


@pytest.mark.parametrize("learner", OTHERS)
def test_a_tick_that_raises_stops_a_run(learner):
    def stop(samples):
        raise KeyboardInterrupt

    experiment = planned(learner)
    with pytest.raises(KeyboardInterrupt):
        models(experiment, experiment.xi(0), stop)


@pytest.mark.parametrize(
    ("learner", "changes", "reason"),
    [
        ("boost-foams", {"d": 17}, r"2\^d draws.*stops at d = 16.*boost-box"),
        ("boost-foams", {"data": "digits"}, "this data has d = 65"),
        ("boost-box", {"samples": 2}, "fresh points for each of its"),
        ("net", {"d": 50, "tau": 0.2, "data": "near-margin"}, "exponential.*10,000,000 guesses"),
        ("private", {"d": 1000, "tau": 0.05, "data": "near-margin"}, r"more than 10\^30"),
        ("net", {"samples": 10**15}, "at most 1,250,000 samples"),
        ("private", {"k": 5}, "only d = 4"),
    ],
)
def test_a_learner_refuses_past_its_limit_with_the_reason(learner, changes, reason):
    with pytest.raises(InputError, match=reason):
        planned(learner, **changes)


@pytest.mark.parametrize(
    ("learner", "unused", "used", "value"),
    [
        ("boost-box", "batches, batch-size, k, rounding", "L", 0.5),
        ("net", "batches, batch-size, L, rounding", "k", 3),
    ],
)
def test_overrides_are_used_or_named(learner, unused, used, value):
    experiment = planned(learner, batches=7, batch_size=9, k=3, L=0.5, rounding="box")
    assert [f"no use for {unused}," in warning for warning in experiment.warnings[:1]] == [True]
    assert experiment.plan.parameters[used] == value != planned(learner).plan.parameters[used]
    assert planned(learner).warnings == ()


@pytest.mark.parametrize("learner", OTHERS)
def test_fixed_samples_are_exact_and_a_pinned_plan_is_the_same_plan(learner):
    assert planned(learner, samples=777).plan.samples == 777
    experiment = planned(learner)
    assert prepare(experiment.pinned()).plan == experiment.plan


@pytest.mark.parametrize("learner", REPLICABLE)
def test_a_pinned_run_outlives_another_pilot(learner, monkeypatch):
    experiment = planned(learner)
    pinned, before = experiment.pinned(), count_pair(experiment, 0, draws=1)
    for name, module in list(sys.modules.items()):
        if name.startswith("replhalf_core.learners") and hasattr(module, "key_of"):
            monkeypatch.setattr(module, "key_of", shifted_key_of)
    clear_caches()
    try:
        assert planned(learner).plan != experiment.plan
        assert prepare(pinned).plan.pinned == experiment.plan.pinned
        assert count_pair(prepare(pinned), 0, draws=1) == before
    finally:
        clear_caches()


def shifted_key_of(*path):
    return key_of(*path, "shifted") if path[0] == "pilot" else key_of(*path)


@pytest.mark.parametrize("tuning", ["gamma=2", "beta", "rounds=3", "round_sizes=4/x", "gamma=nan"])
def test_bad_tuning_names_what_is_taken(tuning):
    with pytest.raises(InputError, match=r"NAME=VALUE.*L, gamma, round_sizes"):
        planned("boost-box", tuning=tuning)


def test_the_published_bounds():
    values = {row.learner: row.bound.samples(10, 0.5, 0.1, 0.1) for row in ROWS}
    assert values == pytest.approx(
        {
            "boost-foams": (1e6 * 2**8) ** 1.01,
            "boost-box": (1e9 * 2**10) ** 1.01,
            "sgd": 1e4 * 2**6,
            "svm": 1e3 * 2**7,
            "private": 1e4 * 2**4,
            "net": 1e3 * 2**4,
            "plain-svm": 10 * 2**2,
        }
    )
    assert all(LEARNERS[row.learner].bound == row.bound for row in ROWS)
    assert ROWS[0].bound.html == (
        "(<b>d</b> ε<sup>−3</sup> τ<sup>−8</sup> ρ<sup>−2</sup>)<sup>1.01</sup>"
    )
    assert ROWS[-1].bound.html == "ε<sup>−1</sup> τ<sup>−2</sup>"
