from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest

from replhalf_core import InputError, Settings, measure, run_pair
from replhalf_core.data.altered import Altered
from replhalf_core.learners.averaging.steps import WITHOUT
from replhalf_core.measurement.baseline import count_baseline, gain, step_helps, where_it_helps
from replhalf_core.measurement.count import angle_between, count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.sharing import command, link_query, read_link
from replhalf_core.measurement.wording import count_lines
from replhalf_core.mechanisms.streams import numbered
from replhalf_core.runtime.workers import no_tick

SMALL = Settings(d=10, tau=0.5, rho=0.2)
ALTERATIONS = [*({"without": step} for step in WITHOUT), {"noise": 0.1}, {"drift": 5.0}]


def counted(pairs=12, base=SMALL, **changes):
    count = count_agreement(prepare(replace(base, **changes)), pairs)
    return count, count_baseline(count)


@pytest.mark.parametrize("changes", ALTERATIONS, ids=str)
def test_the_plan_stays_and_the_promise_goes(changes):
    whole, report = measure(SMALL, 8), measure(replace(SMALL, **changes), 8)
    assert report["plan"] == whole["plan"]
    assert report | changes == report
    assert (report["verdict"], report["predicted_agreement"]) == (None, None)
    assert report["baseline"] == {name: whole[name] for name in report["baseline"]}
    assert whole["baseline"] is None
    assert "theorem no longer applies" in prepare(replace(SMALL, **changes)).warnings[0]


@pytest.mark.parametrize("changes", [*ALTERATIONS, {"turn": -12.5}], ids=str)
def test_a_link_and_a_command_carry_it(changes):
    experiment, ((name, value),) = prepare(replace(SMALL, **changes)), changes.items()
    link = read_link(dict(parse_qsl(link_query(experiment, 1))))
    assert (getattr(link.settings, name), link.problems) == (value, ())
    assert run_pair(link.settings, 1) == run_pair(experiment.settings, 1)
    assert f"--{name} {value}" in command(experiment, 1)
    assert name not in command(prepare(SMALL), 1) + link_query(prepare(SMALL), 1)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"without": "batches", "learner": "net"}, "Use the learner svm or sgd"),
        ({"without": "projection", "rounding": "codebook"}, "has no grid"),
        ({"without": "randomness", "rounding": "codebook"}, "has no grid"),
        ({"without": "projection", "rounding": "foams", "d": 20}, "stops at 16"),
        ({"without": "batches", "samples": 10**8}, "only 2,000,000 fit"),
        ({"without": "averaging"}, "one of batches, .* or nothing"),
        ({"noise": 0.6}, "from 0 to 0.5"),
    ],
)
def test_what_makes_no_sense_is_refused(changes, words):
    with pytest.raises(InputError, match=words):
        prepare(replace(SMALL, **changes))


def test_without_batches_is_one_fit_to_the_very_same_points():
    experiment = prepare(replace(SMALL, without="batches"))
    plan, key = experiment.plan, experiment.sample_key(0, 0)
    points = experiment.population.draw(numbered(key, plan.n_batches), plan.recipe.batch_size)
    fit = plan.recipe.solver.solve(points.reshape(1, -1, 10), 0.5)[0]
    assert angle_between(experiment.summary(0, 0, no_tick), fit) < 0.005


def test_without_rounding_labs_are_close_and_never_identical():
    count, whole = counted(without="rounding")
    assert count.agreement == 0
    assert all(0 < pair.angle_degrees < 5 for pair in count.results)
    assert all(len(set(pair.fingerprints)) == 2 for pair in count.results)
    assert count.error <= whole.error


@pytest.mark.parametrize("changes", [{}, {"d": 2, "rounding": "codebook"}])
def test_without_sharing_labs_are_as_accurate_and_never_identical(changes):
    count, whole = counted(without="sharing", **changes)
    assert count.agreement == 0
    assert all(len(set(pair.fingerprints)) == 2 for pair in count.results)
    (low, high), (whole_low, whole_high) = count.within_eps_interval, whole.within_eps_interval
    assert max(low, whole_low) <= min(high, whole_high)


def test_without_projection_all_coordinates_are_rounded_where_they_are():
    experiment = prepare(replace(SMALL, without="projection", k=3))
    average = experiment.summary(0, 0, no_tick)
    decision = experiment.plan.steps.decide(average, experiment.xi(0, 5))
    assert (decision.projected == average).all()
    assert np.abs(decision.rounded - average).max() < experiment.plan.recipe.rounding.L


@pytest.mark.parametrize("step", ["batches", "projection"])
def test_the_setting_that_is_offered_shows_the_step_at_work(step):
    offered = where_it_helps(prepare(Settings(d=2, without=step)))
    count, whole = counted(16, offered)
    assert step_helps(count, whole)
    assert gain(count, whole).value > 0.1


def test_a_fixed_grid_is_perfect_until_the_problem_is_turned_and_then_no_size_helps():
    lucky, whole = counted(30, without="randomness")
    assert (lucky.agreement, step_helps(lucky, whole)) == (1, False)
    unlucky = where_it_helps(lucky.experiment)
    assert count_lines(lucky, whole)["Try"].startswith(f"--turn {unlucky.turn:g}")
    for batches in (lucky.experiment.plan.n_batches, 4 * lucky.experiment.plan.n_batches):
        count, turned_whole = counted(100, unlucky, batches=batches)
        assert count.interval[1] < 0.8
        assert turned_whole.agreement >= 0.8


def test_the_runs_of_a_turned_problem_are_those_of_its_turned_points():
    experiment = prepare(replace(SMALL, data="iris", turn=30, drift=10, noise=0.05))
    labs = [experiment.lab_population(0, run) for run in (0, 1)]
    assert np.degrees(angle_between(labs[0].w_star, labs[1].w_star)) == pytest.approx(10)
    for run, lab in enumerate(labs):
        key = experiment.sample_key(0, run)
        solved = experiment.learner.summarise(lab, experiment.plan, key, no_tick)
        # The SVM stops within 0.002 of its optimum.
        assert experiment.summary(0, run, no_tick) == pytest.approx(solved, abs=0.002)
        assert experiment.errors(lab.w_star[np.newaxis], 0, run) == 0


def test_drift_parts_the_labs_and_each_stays_right_on_its_own_population():
    count, undisturbed = counted(drift=40.0)
    assert count.interval[1] < undisturbed.interval[0]
    assert count.error < SMALL.eps


def test_noise_flips_that_share_of_the_labels_and_moves_no_point():
    population, keys = prepare(SMALL).population, numbered(1, 100)
    noisy = Altered(population, 0.0, 0.2)
    true, seen = population.labelled(keys, 100), noisy.labelled(keys, 100)
    assert (true.points == seen.points).all()
    assert np.mean(true.labels != seen.labels) == pytest.approx(0.2, abs=4 * np.sqrt(0.16 / 10_000))
    assert (noisy.draw(keys, 100).reshape(-1, 10) == seen.points * seen.labels[:, None]).all()
    assert counted(noise=0.2)[0].error < 0.1


@pytest.mark.parametrize("learner", ["net", "boost-box", "plain-svm"])
def test_other_learners_feel_drift_too(learner):
    settings = Settings(d=4, tau=0.6, rho=0.2, learner=learner, samples=2000, drift=120)
    report = measure(settings, 2)
    assert report["agreement"] == 0
    assert report["error"] < 0.1
