import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

from replhalf_core import ReplicabilityWarning, ReplicableHalfspaceClassifier, ReplicableModel
from replhalf_core.learners.own_scaling import own_scaling

SCALERS = [
    StandardScaler(),
    StandardScaler(with_mean=False),
    StandardScaler(with_std=False),
    MinMaxScaler(),
    MaxAbsScaler(),
    RobustScaler(),
    PCA(),
    make_column_transformer((StandardScaler(), [1]), remainder="passthrough"),
]


def lab(seed, rows=3000):
    generator = np.random.default_rng(seed)
    y = generator.integers(2, size=rows)
    return (generator.normal(size=(rows, 3)) + np.outer(y, [6, 6, 0])) * [1, 10, 100] + 50, y


def classifier():
    return ReplicableHalfspaceClassifier(batch_size=20, grid_length=1.0, check_margin=False)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("scaler", SCALERS, ids=repr)
def test_a_scaler_shows_only_in_the_rows_that_it_was_fitted_to(scaler, dtype):
    ours, theirs = (lab(seed)[0].astype(dtype) for seed in (1, 2))
    scaler = clone(scaler).fit(ours)
    name = own_scaling(scaler.transform(ours))
    assert name is not None
    assert own_scaling(csr_array(scaler.transform(ours))) == name
    assert own_scaling(scaler.transform(theirs)) is None
    assert own_scaling(scaler.fit_transform(theirs)) not in (None, name)


def test_scaling_by_hand_shows_too():
    frame = pd.DataFrame(lab(1)[0])
    assert own_scaling(((frame - frame.mean()) / frame.std()).round(6).to_numpy())


def test_rows_that_are_exact_by_design_show_no_scaler():
    generator = np.random.default_rng(0)
    rows = generator.normal(size=(500, 3))
    for features in (
        np.tile([[-1.0, -1], [-1, 1], [1, -1], [1, 1]], (100, 1)),
        np.vstack([rows, -rows]),
        generator.integers(11, size=(500, 3)) / 10,
        np.eye(5)[generator.integers(5, size=500)],
        np.ones((50, 2)),
    ):
        assert own_scaling(features) is None


def test_labs_with_their_own_scalers_are_not_told_that_they_agree():
    with pytest.warns(ReplicabilityWarning, match="fitted to these very rows"):
        fits = [make_pipeline(StandardScaler(), classifier()).fit(*lab(seed)) for seed in (1, 2)]
    first, second = (pickle.loads(pickle.dumps(fit[-1])) for fit in fits)
    assert first.vertex_.tolist() == second.vertex_.tolist()
    assert first.fingerprint_ != second.fingerprint_
    assert first.predicted_agreement_ == 0
    assert ReplicableModel.from_estimator(first).fingerprint == first.fingerprint_
    for ours, theirs in (fits, (first, second)):
        assert "scalers differ" in ReplicableModel.from_estimator(ours).compare(theirs).message


def test_the_first_labs_scaler_still_replicates(tmp_path):
    with warnings.catch_warnings(action="ignore", category=ReplicabilityWarning):
        ours = make_pipeline(StandardScaler(), classifier()).fit(*lab(1))
    X, y = lab(2)
    for fitted, rows in ((ours, X), (ours[-1], ours[0].transform(X))):
        ReplicableModel.from_estimator(fitted).save(tmp_path / "model.json")
        result = ReplicableModel.load(tmp_path / "model.json").replicate(rows, y)
        assert result
        assert not result.doubts


def test_a_shared_centre_and_scale_keep_their_fingerprint_and_prediction():
    scaler = StandardScaler().fit(lab(1)[0])
    shared = classifier().set_params(centre=scaler.mean_, scale=scaler.scale_)
    first, second = (clone(shared).fit(*lab(seed)) for seed in (1, 2))
    assert first.fingerprint_ == second.fingerprint_
    assert first.predicted_agreement_ > 0.9
