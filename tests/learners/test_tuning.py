import math
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_array

from replhalf_core import InputError, ReplicableModel, tune
from replhalf_core.learners.averaging.choice import choice_of
from replhalf_core.learners.averaging.tolerance import is_bearable
from replhalf_core.learners.estimator import signs_of
from replhalf_core.learners.row_fit import average_rows
from replhalf_core.learners.tuning import trials
from replhalf_core.learners.tuning.roundings import options
from replhalf_core.mechanisms.streams import shared_randomness
from replhalf_core.runtime.workers import no_tick

ROWS = 400


def lab(seed, rows=ROWS, share=0.5):
    """Raw features in very different units, far from the origin, with no margin."""
    generator = np.random.default_rng(seed)
    ill = generator.random(rows) < share
    values = generator.normal(size=(rows, 4)) + np.outer(ill, [2, 2, -2, 0])
    frame = pd.DataFrame(values * [0.001, 1, 50, 1e5] + [1, 37, 900, 1e9], columns=list("abcd"))
    return frame, pd.Series(np.where(ill, "ill", "well"), name="state")


@pytest.fixture(scope="module")
def found():
    return tune(*lab(0, 1000), rows=ROWS)


def counted(tuning, sample, rows, pairs, seeds=20):
    """Each fresh pair's agreement and error, under seeds of its own."""
    point, found = tuning._point, []

    def signed(seed, size):
        X, y = sample(seed, size)
        return point.spec(0).signed(np.asarray(X), signs_of(np.asarray(y))[1])

    test = signed(1, 4000)
    for pair in range(pairs):
        labs = (signed(2 * pair + each, rows) for each in (2, 3))
        means = (average_rows(each, np.arange(rows), point.recipe, no_tick) for each in labs)
        xi = shared_randomness(0, pair, seeds)
        first, second = (point.recipe.decide(mean, xi) for mean in means)
        same = (first.vertex == second.vertex).all(axis=1)
        found.append((same.mean(), np.mean(test @ first.weights.T <= 0)))
    return np.transpose(found)


@pytest.mark.parametrize("which", ["suggested", "finer"])
def test_the_predictions_are_near_the_count(found, which):
    picked = found if which == "suggested" else found.pick(found.point // 2)
    agreements, errors = counted(picked, lab, ROWS, pairs=150, seeds=40)
    # Three standard errors of the count, and two of a spread that 1,000 pilot rows estimated.
    tolerance = 3 * agreements.std() / math.sqrt(150) + 2 * 0.01
    assert abs(agreements.mean() - picked.predicted_agreement) <= tolerance < 0.07
    assert 0.2 < agreements.mean() < 0.9  # Away from 0 and 1, where any formula would do.
    error = errors.mean()
    assert abs(error - picked.predicted_error) <= 3 * math.sqrt(error * (1 - error) / 1000)


@pytest.mark.parametrize(("shift", "answer"), [(0, "useless"), (1, "useless"), (4, "no")])
def test_a_rare_class_in_mixed_units_gets_its_true_answer_and_errors(shift, answer):
    def sample(seed, rows):
        generator = np.random.default_rng(seed)
        y = (generator.random(rows) < 0.04).astype(int)
        X = generator.normal(5, 1, (rows, 3)) + np.outer(y, [shift, 0, 0])
        X[:, 2] = generator.normal(100_000, 20_000, rows)
        return X, y

    tuning = tune(*sample(0, 300), rows=300)
    assert tuning.answer == answer
    assert (tuning.rows_needed is None) == (answer == "useless")
    assert ("No useful model" in repr(tuning)) == (answer == "useless")
    for point in map(tuning.pick, tuning.frontier.index):
        assert abs(counted(point, sample, 300, 15)[1].mean() - point.predicted_error) < 0.05


def test_large_labs_do_not_make_a_pilot_of_noise_convincing():
    generator = np.random.default_rng(0)
    noise = tune(generator.normal(size=(200, 2)), generator.integers(2, size=200), rows=10**9)
    assert (noise.answer, noise.rows_needed) == ("useless", None)


def test_a_small_pilot_cannot_answer_for_large_labs():
    assert tune(*lab(0, 20), rows=10**6).message.startswith("Too early to say, with 20 pilot rows")


def test_sparse_rows_and_nullable_labels_get_the_plan_of_plain_ones():
    X, y = np.eye(4)[np.arange(200) % 4 * (np.arange(200) % 7 > 0)], np.arange(200) % 4 > 1
    plain, other = tune(X, y, rows=500), tune(csc_array(X), pd.array(y), rows=500)
    assert other.frontier.equals(plain.frontier)
    assert other.estimator.get_params() == plain.estimator.get_params()


@pytest.mark.parametrize("name", ["box", "codebook"])
def test_tune_tries_no_rounding_that_the_planner_would_beat(name):
    turns = np.array([math.tan(0.6)])
    k, planned = choice_of(name).best(turns, 1.0, 12)
    bearable = [
        option
        for option in options(12, name)
        if is_bearable(turns, choice_of(name).cosines(option.rounding, 1.0, 12, option.k))
    ]
    best = max(option.rounding.predicted_agreement(0.05, option.k) for option in bearable)
    assert best == pytest.approx(planned.predicted_agreement(0.05, k), abs=0.02)


def test_the_rows_needed_are_enough_and_far_fewer_are_not(found):
    assert found.predicted_agreement < 0.9
    assert found.rows_needed > ROWS
    enough = tune(*lab(0, 1000), rows=found.rows_needed)
    assert (found.answer, enough.answer) == ("no", "yes")
    assert enough.predicted_agreement >= 0.9
    assert enough.rows_needed <= found.rows_needed
    with warnings.catch_warnings(action="error"):
        fit = enough.estimator.fit(*lab(1, found.rows_needed))
    assert fit.predicted_agreement_ == pytest.approx(enough.predicted_agreement, abs=0.03)


def test_the_frontier_trades_error_for_agreement(found):
    frontier = found.frontier
    assert len(frontier) > 4
    assert frontier["error"].is_monotonic_increasing
    assert frontier["agreement"].is_monotonic_increasing
    assert frontier["error"].max() < 0.5
    last = found.pick(len(frontier) - 1)
    assert last.predicted_agreement == frontier["agreement"].iloc[-1] > 0.9
    with pytest.raises(InputError, match="no point 99"):
        found.pick(99)


@pytest.mark.filterwarnings("ignore::replhalf_core.SmallSampleWarning")
def test_the_estimator_is_explicit_shares_its_scaler_and_saves(found, tmp_path):
    estimator = pickle.loads(pickle.dumps(found.estimator))
    assert not hasattr(estimator, "fingerprint_")
    assert "auto" not in (estimator.batch_size, estimator.n_components, estimator.codebook_size)
    X, y = lab(1)
    ReplicableModel.from_estimator(estimator.fit(X, y)).save(tmp_path / "model.json")
    model = ReplicableModel.load(tmp_path / "model.json")
    assert model.fingerprint == estimator.fingerprint_
    assert list(model.predict(X[list("dcba")])) == list(estimator.predict(X))
    theirs = found.estimator.fit(*lab(2))
    assert model.compare(theirs).verdict != "settings differ"
    assert model.replicate(*lab(2)).model.fingerprint == theirs.fingerprint_


def test_a_rare_class_is_not_given_up_for_agreement():
    rare = tune(*lab(0, 3000, share=0.04), rows=20_000)
    X, y = lab(1, 20_000, share=0.04)
    assert 1 - rare.estimator.fit(X, y).score(X, y) < 0.03


@pytest.mark.parametrize("rounding", ["alon-klartag", "foams"])
def test_a_named_rounding_is_the_only_one_tried(rounding):
    X, y = lab(0, 100)
    assert set(tune(X.to_numpy(), y, rows=100, rounding=rounding).frontier["rounding"]) == {
        rounding
    }


@pytest.mark.filterwarnings("ignore::replhalf_core.SmallSampleWarning")
@pytest.mark.parametrize(
    "X", [[[0], [1], [5], [6]], [[1, 1]] * 4, [[0, 0], [0, 1], [0, 5], [0, 6]]]
)
def test_the_smallest_pilots_still_give_an_estimator(X):
    y = [0, 0, 1, 1]
    assert tune(X, y, rows=4).estimator.fit(X, y).predict(X).shape == (4,)


@pytest.mark.parametrize(
    ("message", "changes"),
    [
        ("rows is 0", {"rows": 0}),
        ("rows is out of range", {"rows": 10**400}),
        ("rows is True", {"rows": True}),
        ("rho is 10", {"rho": 10}),
        ("rounding is 'grid'", {"rounding": "grid"}),
        ("complete rows.*NaN", {"X_pilot": np.full((ROWS, 2), np.nan)}),
        ("3 class", {"y_pilot": np.arange(ROWS) % 3}),
    ],
)
def test_bad_input_is_refused(message, changes):
    X, y = lab(0)
    with pytest.raises(InputError, match=message):
        tune(**{"X_pilot": X, "y_pilot": y, "rows": 100, **changes})


def test_a_trial_on_very_wide_rows_keeps_few_solutions(monkeypatch):
    def recorder(keep):
        raise MemoryError(keep * 100_000)

    monkeypatch.setattr(trials, "Recorder", recorder)
    wide = trials.Scaling(None, False, np.ones((8, 100_000), np.float32), None, None)
    with pytest.raises(MemoryError) as asked:
        trials._trial(wide, 0.3, 5)
    assert asked.value.args[0] <= 5_000_000


def test_rows_past_the_widest_are_refused():
    with pytest.raises(ValueError, match="at most 100,000 columns"):
        tune(csc_array((100, 100_001)), np.arange(100) % 2, rows=1000)
