import json
import math
import os
import pickle
import subprocess
import sys
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, OneHotEncoder
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from replhalf_core import (
    InputError,
    MarginWarning,
    ReplicabilityWarning,
    ReplicableHalfspaceClassifier,
    ReplicableModel,
    SmallSampleWarning,
)
from replhalf_core.data.synthetic import Lopsided
from replhalf_core.mechanisms.streams import numbered

pytestmark = pytest.mark.filterwarnings("ignore::replhalf_core.ReplicabilityWarning")
POPULATION = Lopsided(8, 0.4)


def sample(key, rows=4000):
    drawn = POPULATION.labelled(numbered(key, 1), rows)
    return drawn.points, drawn.labels


def classifier(**changes):
    return ReplicableHalfspaceClassifier(**{"margin": 0.4, "fit_intercept": False, **changes})


@pytest.mark.filterwarnings("ignore::replhalf_core.MarginWarning")
@parametrize_with_checks([ReplicableHalfspaceClassifier()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("solver", ["svm", "sgd"])
def test_it_works_in_a_pipeline_a_search_and_a_pickle(solver):
    pipeline = make_pipeline(Normalizer(), classifier(solver=solver))
    grid = {"replicablehalfspaceclassifier__grid_length": [50.0, 0.1]}
    search = pickle.loads(pickle.dumps(GridSearchCV(pipeline, grid, cv=2).fit(*sample(1))))
    assert search.best_estimator_[-1].grid_length_ == 0.1
    assert search.score(*sample(2)) >= 0.95


@pytest.mark.parametrize("rounding", ["alon-klartag", "codebook"])
def test_auto_depends_on_neither_the_values_nor_the_size_of_the_sample(rounding):
    small, large = (classifier(rounding=rounding).fit(*sample(rows, rows)) for rows in (500, 5000))
    for name in ("batch_size_", "n_components_", "grid_length_", "blocks_", "codebook_size_"):
        assert getattr(small, name) == getattr(large, name)
    assert large.n_batches_ == 5000 // large.batch_size_
    assert large.score(*sample(1)) >= 0.95


@pytest.mark.parametrize(
    ("options", "rows"),
    [({"solver": "svm"}, 1000), ({"solver": "sgd"}, 4000), ({"rounding": "codebook"}, 300)],
)
def test_predicted_agreement_is_near_the_counted_rate(options, rows):
    pairs, same, predicted = 250, 0, []
    for pair in range(pairs):
        first, second = (
            classifier(**options, batch_size=20, random_state=pair).fit(*sample(key, rows))
            for key in (2 * pair, 2 * pair + 1)
        )
        same += first.fingerprint_ == second.fingerprint_
        predicted.append(first.predicted_agreement_)
    assert 0.3 < same / pairs < 0.9  # Away from 0 and 1, where any formula would do.
    assert abs(np.mean(predicted) - same / pairs) <= 3 * math.sqrt(0.25 / pairs)


def test_too_few_batches_predict_nothing():
    assert math.isnan(classifier(batch_size=100).fit(*sample(1, 999)).predicted_agreement_)
    assert classifier(batch_size=100).fit(*sample(1, 1000)).predicted_agreement_ > 0


def test_too_few_rows_warn_and_still_fit():
    with pytest.warns(SmallSampleWarning, match="60 rows do not fill one batch of 125"):
        assert classifier().fit(*sample(1, 60)).n_batches_ == 1


@pytest.mark.parametrize("solver", ["svm", "sgd"])
@pytest.mark.parametrize("fit_intercept", [False, True])
def test_the_margin_warning_comes_exactly_when_the_margin_is_broken(solver, fit_intercept):
    X, y = sample(1, 2000)
    options = {"solver": solver, "fit_intercept": fit_intercept}
    with warnings.catch_warnings(action="error", category=MarginWarning):
        classifier(**options).fit(X, y)
    with pytest.warns(MarginWarning, match="0 of them on its wrong side"):
        classifier(margin=0.6, **options).fit(X, y)
    y[7] *= -1
    with pytest.warns(MarginWarning, match=" 1 of them on its wrong side"):
        classifier(**options).fit(X, y)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_frames_and_string_labels_give_the_model_of_the_arrays(dtype):
    X, y = sample(1)
    frame = pd.DataFrame(X, columns=list("abcdefgh"))
    names = pd.Series(np.where(y > 0, "well", "ill"), dtype=dtype)
    model = classifier().fit(frame, names)
    assert model.fingerprint_ == classifier().fit(X, y).fingerprint_
    assert list(model.classes_) == ["ill", "well"]
    assert np.mean(model.predict(frame) == names) >= 0.95


def test_a_missing_label_is_named():
    with pytest.raises(ValueError, match="no label in row 2"):
        classifier().fit(np.eye(4), np.array(["a", "b", None, "a"], dtype=object))
    with pytest.raises(ValueError, match="no label in row 2"):
        classifier().fit(np.eye(4), pd.Series([True, False, None, True], dtype="boolean"))


def test_rows_sorted_by_label_do_no_harm():
    # Off centre, so that a batch of one class would point the wrong way.
    generator = np.random.default_rng(0)
    y = np.repeat([0, 1], [16_000, 4000])
    X = generator.uniform(-0.1, 0.1, (20_000, 2)) + np.outer(y, [2, 0]) + [0, 1]
    assert ReplicableHalfspaceClassifier(grid_length=0.05).fit(X, y).score(X, y) == 1


def test_too_few_batches_warn_with_the_rows_that_would_do():
    with pytest.warns(SmallSampleWarning, match="takes 1,250 rows.*tune"):
        classifier().fit(*sample(1, 1249))


def test_low_agreement_warns_and_the_rows_that_it_asks_for_are_enough():
    fine = classifier(batch_size=20, grid_length=0.2)
    with pytest.warns(SmallSampleWarning, match="only .* each lab needs about") as caught:
        fine.fit(*sample(1))
    assert caught[0].filename == __file__
    needed = int(str(caught[0].message).split("about ")[1].split()[0].replace(",", ""))
    with warnings.catch_warnings(action="error"):
        assert fine.fit(*sample(2, needed)).predicted_agreement_ == pytest.approx(0.9, abs=0.02)


@pytest.mark.parametrize("copies", ["tiled", "drawn"])
def test_copies_of_rows_do_not_raise_the_prediction(copies):
    X, y = sample(1, 300)
    rows = np.arange(30_000) % 300
    if copies == "drawn":
        rows = np.random.default_rng(0).integers(300, size=30_000)
    alone = classifier(batch_size=20).fit(X, y).predicted_agreement_
    with pytest.warns(SmallSampleWarning, match="Only 300 of the 30,000 rows are distinct"):
        copied = classifier(batch_size=20).fit(X[rows], y[rows])
    assert copied.predicted_agreement_ == pytest.approx(alone, abs=0.1)


def test_rows_that_are_equal_by_chance_are_not_taken_for_copies():
    X = np.random.default_rng(0).choice([-1.0, 1.0], (20_000, 4))
    with warnings.catch_warnings(action="error"):
        assert classifier().fit(X, X[:, 0]).predicted_agreement_ > 0.9


def test_a_seed_that_is_not_shared_predicts_no_agreement():
    with pytest.warns(ReplicabilityWarning, match="random_state=7"):
        assert classifier(random_state=None).fit(*sample(1)).predicted_agreement_ == 0


@pytest.mark.parametrize(
    "wrong",
    [
        {"margin": 2},
        {"solver": "adam"},
        {"batch_size": 0.5},
        {"blocks": 0},
        {"codebook_size": 2**40},
    ],
)
def test_a_bad_argument_is_refused_by_name_when_fitting(wrong):
    with pytest.raises(ValueError, match=f"'{next(iter(wrong))}' parameter"):
        classifier(**wrong).fit(*sample(1, 50))


@pytest.mark.parametrize(
    "solver",
    [
        Perceptron(random_state=None),
        LinearSVC(dual=True),
        LogisticRegression(),
        SVC(kernel="linear"),
        LinearDiscriminantAnalysis(),
    ],
)
def test_any_linear_classifier_solves_the_batches_the_same_way_every_time(solver):
    before = solver.get_params()
    first, second = (
        classifier(solver=solver, grid_length=1e-9).fit(*sample(1, 1500)) for _ in "ab"
    )
    assert first.fingerprint_ == second.fingerprint_
    assert first.score(*sample(2)) >= 0.95
    assert solver.get_params() == before
    assert pickle.loads(pickle.dumps(first)).fingerprint_ == first.fingerprint_


def test_the_solver_is_really_used_and_its_arguments_are_in_the_fingerprint():
    def fit(solver, grid_length):
        return classifier(solver=solver, grid_length=grid_length).fit(*sample(1, 500))

    assert fit(Perceptron(), 0.01).vertex_.tolist() != fit("svm", 0.01).vertex_.tolist()
    usual, patient = fit(Perceptron(), 1.0), fit(Perceptron(max_iter=2000), 1.0)
    assert usual.vertex_.tolist() == patient.vertex_.tolist()
    assert usual.fingerprint_ != patient.fingerprint_


@pytest.mark.parametrize(
    ("solver", "message"),
    [
        (SVC(), "no coef_"),
        (KMeans(), "not a classifier"),
        (Perceptron(class_weight={1: 2}), "class_weight"),
    ],
)
def test_a_solver_that_cannot_work_is_refused(solver, message):
    with pytest.raises(InputError, match=message):
        classifier(solver=solver).fit(*sample(1, 200))


@pytest.mark.parametrize("threads", ["1", "5"])
def test_a_codebook_fit_is_the_same_in_another_process(threads):
    program = (
        "from tests.learners.test_estimator import classifier, sample;"
        "print(classifier(rounding='codebook', batch_size=20).fit(*sample(1, 60_000)).fingerprint_)"
    )
    env = os.environ | {"REPLHALF_THREADS": threads, "OPENBLAS_NUM_THREADS": threads}
    printed = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
    assert printed.strip() == "cc436245c75b3156"


@pytest.mark.filterwarnings("ignore::replhalf_core.MarginWarning")
def test_a_fixed_centre_and_scale_take_raw_units_and_are_in_the_fingerprint():
    X, y = sample(1)
    units = 2.0 ** np.arange(8)
    raw = pd.DataFrame(X.astype(float) * units + 100, columns=list("abcdefgh"))
    scale = dict(zip(raw, units, strict=True))
    scaled = classifier(centre=[100] * 8, scale=scale, fit_intercept=True).fit(raw, y)
    plain = classifier(fit_intercept=True).fit(X, y)
    assert scaled.decision_function(raw) == pytest.approx(plain.decision_function(X), abs=1e-6)
    assert scaled.fingerprint_ != plain.fingerprint_
    with pytest.raises(InputError, match="is for the columns"):
        scaled.fit(raw[list("hgfedcba")], y)
    with pytest.raises(InputError, match="one finite number for each"):
        classifier(centre=[0, 0]).fit(X, y)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SVC(kernel="linear", C=10), SVC(kernel="linear", C=10.0)),
        (SVC(kernel="linear", C=np.float64(1)), SVC(kernel="linear", cache_size=20)),
        (Perceptron(n_jobs=2, max_iter=np.int64(50)), Perceptron(max_iter=50, warm_start=True)),
        (Perceptron(eta0=1), Perceptron()),
    ],
)
def test_equal_solvers_give_one_fingerprint(first, second):
    fits = [classifier(solver=solver).fit(*sample(1, 250)) for solver in (first, second)]
    assert fits[0].fingerprint_ == fits[1].fingerprint_


@pytest.mark.parametrize("dtype", ["boolean", "bool[pyarrow]", "Int64", "int8[pyarrow]"])
def test_nullable_labels_keep_their_classes(dtype):
    X, y = sample(1, 250)
    plain = y > 0 if "bool" in dtype else y
    fit = classifier().fit(X, pd.Series(plain).astype(dtype))
    assert list(map(str, fit.classes_)) == list(map(str, np.unique(plain)))


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
@pytest.mark.parametrize("centre", [None, [0.25] * 4])
def test_sparse_rows_give_the_model_of_dense_ones(kind, centre):
    words = np.random.default_rng(0).choice(list("abcd"), (600, 1))
    X, y = OneHotEncoder(sparse_output=False).fit_transform(words), words[:, 0] < "c"
    options = {"batch_size": 20, "grid_length": 1e-6, "centre": centre, "check_margin": False}
    dense, thin = (ReplicableHalfspaceClassifier(**options).fit(each, y) for each in (X, kind(X)))
    assert thin.fingerprint_ == dense.fingerprint_
    assert thin.predicted_agreement_ == dense.predicted_agreement_
    assert thin.score(kind(X), y) == 1


@pytest.mark.filterwarnings("ignore::replhalf_core.MarginWarning")
def test_sparse_rows_are_never_all_made_dense(monkeypatch):
    monkeypatch.setenv("REPLHALF_THREADS", "2")
    rows, columns = 40_000, 1000
    codes = np.random.default_rng(0).integers(columns // 2, size=(rows, 2))
    X, estimator = OneHotEncoder().fit_transform(codes), classifier(n_components=10)
    estimator.fit(X[:200], codes[:200, 0] % 2)  # So that compiling is not counted.
    tracemalloc.start()
    estimator.fit(X, codes[:, 0] % 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows * columns * 8 / 3


@pytest.mark.filterwarnings("ignore::replhalf_core.MarginWarning")
def test_pickles_of_the_second_release_open_whole(tmp_path):
    fixtures = Path(__file__).parents[1] / "fixtures"
    frame = pd.read_csv(fixtures / "model-v1-rows.csv")
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    saved = json.loads((fixtures / "estimator-v2.json").read_text())
    old = pickle.loads((fixtures / "estimator-v2.pickle").read_bytes())
    for name in ("scaled", "solver"):
        assert [old[name].fingerprint_, old[name].score(X, y)] == saved[name]
    ReplicableModel.from_estimator(old["scaled"]).save(tmp_path / "model.json")
    model = ReplicableModel.load(tmp_path / "model.json")
    assert list(model.predict(X)) == list(old["scaled"].predict(X))
    assert model.fingerprint == old["unfitted"].fit(X, y).fingerprint_ == saved["scaled"][0]
    assert old["solver"].fit(X, y).fingerprint_ == saved["solver"][0]
