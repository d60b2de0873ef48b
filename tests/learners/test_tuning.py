import math
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from replhalf_core import InputError, ReplicableModel, tune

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


@pytest.mark.filterwarnings("ignore::replhalf_core.SmallSampleWarning")
@pytest.mark.parametrize("which", ["suggested", "finer"])
def test_the_predictions_are_near_the_count(found, which):
    picked = found if which == "suggested" else found.pick(found.point // 2)
    pairs, same, errors = 200, 0, []
    for pair in range(pairs):
        estimator = picked.estimator.set_params(random_state=pair)
        theirs = lab(2 * pair + 2)
        first, second = clone(estimator).fit(*lab(2 * pair + 1)), estimator.fit(*theirs)
        same += first.fingerprint_ == second.fingerprint_
        errors.append(1 - first.score(*theirs))
    assert abs(same / pairs - picked.predicted_agreement) <= 3 * math.sqrt(0.25 / pairs)
    # Three standard errors of an error that was estimated from 1,000 pilot rows.
    error = np.mean(errors)
    assert abs(error - picked.predicted_error) <= 3 * math.sqrt(error * (1 - error) / 1000)


def test_the_rows_needed_are_enough_and_far_fewer_are_not(found):
    assert found.predicted_agreement < 0.9
    assert found.rows_needed > ROWS
    enough = tune(*lab(0, 1000), rows=found.rows_needed)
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
