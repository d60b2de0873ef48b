import math
import subprocess
import sys
import traceback
import warnings
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse, stats
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.random_projection import GaussianRandomProjection
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from replhalf_core import AuditError, InputError, Settings, audit
from replhalf_core.measurement.interval import is_precise, rate_interval


def clouds(rows, seed):
    """Unit normal clouds about (±1, 0), so the first axis errs with chance Φ(−1)."""
    generator = np.random.default_rng(seed)
    y = generator.choice([-1, 1], rows)
    return generator.normal(size=(rows, 2)) + np.outer(y, [1, 0]), y


def rounded_mean(X, y, seed, cell=0.5):
    shift = np.random.default_rng(seed).uniform(0, cell)
    return [np.round((np.mean(y * X[:, 0]) - shift) / cell) * cell + shift, 0]


def first_axis(X, y, seed):
    return np.eye(X.shape[1])[0]


class Seeded(ClassifierMixin, BaseEstimator):
    """Its weights come from its seeds, and not from the data."""

    def __init__(self, random_state=0, cv=None):
        self.random_state, self.cv = random_state, cv

    def fit(self, X, y):
        seeds = [self.random_state, *next(self.cv.split(X))[1]] if self.cv else self.random_state
        self.coef_ = np.random.default_rng(seeds).uniform(1, 2, X.shape[1])
        return self

    def decision_function(self, X):
        return X @ self.coef_

    def predict(self, X):
        return np.where(self.decision_function(X) > 0, 1, -1)


@pytest.mark.parametrize("rows", [25, 400])
def test_agreement_and_error_match_their_closed_forms(rows):
    # Two means are D ~ N(0, 2 / rows) apart, and a shifted cell holds both with chance 1 − |D|/L.
    cells = 0.5 / math.sqrt(2 / rows)
    normal = stats.norm
    truth = 2 * normal.cdf(cells) - 1 - 2 * (normal.pdf(0) - normal.pdf(cells)) / cells
    report = audit(rounded_mean, clouds, rows=rows, pairs=1000)
    assert report.agreement == pytest.approx(truth, abs=3.5 * math.sqrt(truth * (1 - truth) / 1000))
    assert report.error == pytest.approx(normal.cdf(-1), abs=3.5 * math.sqrt(0.14 / (1000 * 500)))
    matches = round(1000 * report.agreement)
    exact = stats.binomtest(matches, 1000).proportion_ci()
    assert (report.agreement_low, report.agreement_high) == pytest.approx(tuple(exact))
    assert report.differing_predictions == 0  # Equal predictions are not identical models.


def test_it_stops_as_soon_as_the_products_rule_allows():
    report = audit(first_axis, clouds, rows=10)
    assert is_precise([1] * report.pairs, 1)
    assert not is_precise([1] * (report.pairs - 1), 1)
    assert report.agreement_low == rate_interval([1] * report.pairs, 1)[0]


def test_an_ordinary_svm_never_replicates():
    report = audit(LinearSVC(), clouds, rows=200, pairs=10)
    assert report.agreement == 0
    assert 0 < report.differing_predictions < report.error < 0.2


@pytest.mark.parametrize("threshold", [None, 0.8])
def test_the_error_is_that_of_the_models_own_predictions(threshold):
    model = RidgeClassifier()
    if threshold:
        model = FixedThresholdClassifier(model, threshold=threshold)
    X, y = clouds(500, 0)
    names = np.array(["", "up", "down"])
    model = make_pipeline(StandardScaler(), model).fit(X, names[y])

    def sample(rows, seed):
        points, signs = clouds(rows, 0 if rows == 500 else seed)
        return points, names[signs]

    report = audit(lambda *_: model, sample, rows=10, pairs=1)
    assert report.error == pytest.approx(1 - model.score(X, names[y]))


def test_a_scaler_fitted_in_each_lab_spoils_equal_weights():
    def with_scaler(X, y, seed):
        model = make_pipeline(StandardScaler(), Seeded()).fit(X, y)
        model.coef_ = model[-1].coef_
        return model

    assert audit(Seeded(), clouds, rows=50, pairs=5).agreement == 1
    for learner in (make_pipeline(StandardScaler(), Seeded()), with_scaler):
        assert audit(learner, clouds, rows=50, pairs=5).agreement == 0


def test_every_random_state_gets_the_pairs_seed():
    seeds = []

    class Recording(Seeded):
        def fit(self, X, y):
            seeds.append((self.random_state, self.cv.random_state))
            return super().fit(X, y)

    last = Recording(random_state=7, cv=KFold(shuffle=True))
    report = audit(make_pipeline(GaussianRandomProjection(2), last), clouds, rows=20, pairs=4)
    assert report.agreement == 1
    assert seeds[::2] == seeds[1::2]
    assert len({own for own, splitters in seeds if own == splitters}) == 4
    assert (last.random_state, last.cv.random_state) == (7, None)


def test_a_model_or_an_array_that_is_reused_is_not_compared_with_itself():
    model, weights = RidgeClassifier(), np.zeros(2)
    for learner in (
        lambda X, y, seed: model.fit(X, y),
        lambda X, y, seed: np.dot(y, X, out=weights),
    ):
        assert audit(learner, clouds, rows=30, pairs=3).agreement == 0


def test_a_model_without_scores_says_what_was_compared():
    class Bare:
        def predict(self, X):
            return np.sign(X[:, 0])

    report = audit(lambda *_: Bare(), clouds, rows=10, pairs=2)
    assert report.compared == "predictions"
    assert "may be far lower" in repr(report)


@pytest.mark.parametrize(
    "kind", [np.array, pd.DataFrame, pl.DataFrame, sparse.coo_matrix, np.ndarray.tolist]
)
def test_a_sorted_table_is_dealt_into_labs_and_test_rows_that_share_none(kind):
    X = np.column_stack([np.repeat([-1, 1], 60), np.arange(120)])
    seen = []

    def note(X):
        X = X.toarray() if sparse.issparse(X) else np.asarray(X)
        seen.append(X[:, 1].tolist())
        return X

    class Model:
        def predict(self, X):
            return np.where(note(X)[:, 0] > 0, "yes", "no")

    def learner(X, y, seed):
        assert (note(X)[:, 0] > 0).tolist() == (y == "yes").tolist()
        assert set(y) == {"no", "yes"}
        return Model()

    report = audit(learner, (kind(X), np.repeat(["no", "yes"], 60)), rows=40, pairs=2)
    first, test, second, _, next_pairs = seen[:5]
    assert sorted(first + second + test) == list(range(120))
    assert set(next_pairs) != set(first)
    assert report.error == 0
    assert "not independent samples" in report.caveat


@pytest.mark.parametrize(
    "kind", [np.array, sparse.csr_array, lambda X: pd.DataFrame(X).astype({0: str})]
)
def test_copies_of_a_row_count_once(kind):
    generator = np.random.default_rng(0)
    X, tosses = generator.normal(size=(200, 4)), generator.integers(2, size=200)
    table = kind(np.tile(X, (10, 1))), np.tile(tosses, 10)
    report = audit(DecisionTreeClassifier(), table, rows=50, pairs=10)
    assert report.error == pytest.approx(0.5, abs=3 * math.sqrt(0.25 / 200))
    assert "200 rows (1,800 copies" in report.caveat
    with pytest.raises(InputError, match=r"1,800 copies.*rows=90 or less"):
        audit(DecisionTreeClassifier(), table, rows=900)


def test_a_polars_frame_keeps_its_names_and_gives_the_report_of_a_pandas_one():
    X, y = clouds(100, 0)
    columns = {"wing": X[:, 0], "name": ["a", "b"] * 50}
    learner = make_pipeline(make_column_transformer(("passthrough", ["wing"])), RidgeClassifier())
    reports = [
        audit(learner, (library.DataFrame(columns), library.Series(y)), rows=30, pairs=2)
        for library in (pl, pd)
    ]
    assert reports[0] == reports[1]


def test_a_threaded_forest_is_identical_to_itself():
    forest = RandomForestClassifier(40, max_depth=4, n_jobs=4, random_state=0).fit(*clouds(300, 0))
    assert audit(lambda *_: forest, clouds, rows=10, pairs=5).agreement == 1


def test_scores_whose_last_bits_do_not_repeat_are_refused():
    noise = np.random.default_rng(0)

    class Jittery:
        def decision_function(self, X):
            return X[:, 0] + noise.normal(0, 1e-15, len(X))

    with pytest.raises(InputError, match="scores do not repeat"):
        audit(lambda *_: Jittery(), clouds, rows=10, pairs=1)


def test_a_weight_vectors_positive_side_is_the_second_class():
    X = np.repeat([[1.0], [-1.0]], 30, axis=0)
    assert audit(first_axis, (X, np.repeat(["b", "a"], 30)), rows=1, pairs=5).error == 0
    assert audit(first_axis, (X, np.repeat([0, 1], 30)), rows=1, pairs=5).error == 1


def test_settings_give_each_lab_new_points_of_that_distribution():
    seen = []
    report = audit(
        lambda X, y, seed: seen.append(y[:, np.newaxis] * X) or first_axis(X, y, seed),
        Settings(d=7, tau=0.3),
        rows=30,
        pairs=2,
    )
    points = np.concatenate(seen)
    assert np.unique(points, axis=0).shape == (120, 7)
    assert points[:, 0].min() >= 0.3 - 1e-6
    assert (report.error, report.caveat) == (0, None)


def test_a_bundled_table_that_is_resampled_says_so():
    report = audit(first_axis, Settings(data="iris"), rows=200, pairs=1)
    assert "150 rows, drawn with replacement" in repr(report).replace("\n", " ")


def test_altered_settings_reach_the_labs_and_leave_the_test_labels_true():
    means = []

    def second_axis(X, y, seed):
        means.append(np.mean(y * X[:, 1] > 0))
        return [0, 1]

    settings = Settings(d=2, turn=90, drift=180, noise=0.2, without="rounding")
    assert audit(second_axis, settings, rows=2500, pairs=1).error == 0
    assert means == pytest.approx([0.8, 0.2], abs=4 * math.sqrt(0.16 / 2500))


def test_a_list_of_sizes_gives_a_table_and_a_figure_of_the_same_counts():
    report = audit(rounded_mean, clouds, rows=np.array([400, 10]), pairs=40)
    table = report.table
    assert table["rows"].tolist() == [10, 400]
    assert table.iloc[[0]].equals(audit(rounded_mean, clouds, rows=10, pairs=40).table)
    assert report.agreement == table["agreement"][1] > table["agreement"][0]
    for drawn, name in zip(report.plot().data, ("agreement", "error"), strict=True):
        assert list(drawn.y) == table[name].tolist()
        assert np.add(drawn.y, drawn.error_y.array) == pytest.approx(table[f"{name}_high"])
        assert np.subtract(drawn.y, drawn.error_y.arrayminus) == pytest.approx(table[f"{name}_low"])


@pytest.fixture(params=["loky", "threading", "dask"])
def workers(request):
    if request.param != "dask":
        with joblib.parallel_config(request.param):
            yield
        return
    distributed = pytest.importorskip("distributed")
    on_this_computer = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.Client(processes=False, threads_per_worker=2, **on_this_computer),
        joblib.parallel_config("dask"),
    ):
        yield


def test_workers_change_neither_the_result_nor_the_error(workers):
    def sometimes(X, y, seed):
        return np.array([1.0, X[0, 1] > 2.8])

    def failing(X, y, seed):
        return np.ones(2) * (1 // (seed % 7))

    def normal(rows, seed):
        X = np.random.default_rng(seed).normal(size=(rows, 2))
        return X, X[:, 0] > 0

    def outcomes(n_jobs):
        with pytest.raises(AuditError, match="ZeroDivisionError") as failure:
            audit(failing, normal, rows=5, n_jobs=n_jobs)
        assert "in failing" in "".join(traceback.format_exception(failure.value))
        return audit(sometimes, normal, rows=5, n_jobs=n_jobs), str(failure.value)

    with joblib.parallel_config("sequential"):
        alone = outcomes(1)
    assert 0.9 < alone[0].agreement < 1
    assert outcomes(2) == alone


def test_an_error_is_shown_as_the_users_with_its_pair_and_seed():
    seeds = []

    def learner(X, y, seed):
        seeds.append(seed)
        return {}["oops"] if len(seeds) == 6 else [1, 0]

    with pytest.raises(AuditError, match="Your learner failed in pair 2, lab B") as failure:
        audit(learner, clouds, rows=10)
    assert f"seed {seeds[5]}. KeyError: 'oops'" in str(failure.value)
    assert isinstance(failure.value.__cause__, KeyError)
    with pytest.raises(AuditError, match=r"Your sample function failed in pair 0, with seed \d+"):
        audit(first_axis, lambda rows: None, rows=10)


def test_a_warning_at_every_fit_is_given_once():
    def learner(X, y, seed):
        warnings.warn(f"seed {seed}", RuntimeWarning, stacklevel=1)
        return [1, 0]

    with pytest.warns(RuntimeWarning, match="In 5 of 5 pairs") as given:
        audit(learner, clouds, rows=10, pairs=5)
    assert [each.filename for each in given] == [__file__]


def from_a_pool(size, kind=np.array):
    def sample(rows, seed):
        X, y = clouds(size, 0)
        chosen = np.random.default_rng(seed).permutation(size)[:rows]
        return kind(X[chosen]), y[chosen]

    return sample


@pytest.mark.parametrize(
    "sample",
    [
        lambda rows, seed: clouds(rows, 0),
        from_a_pool(100),
        from_a_pool(100, pd.DataFrame),
        from_a_pool(100, pl.DataFrame),
        from_a_pool(100, sparse.csr_matrix),
        from_a_pool(200),
    ],
)
def test_a_sampler_that_gives_both_labs_the_same_rows_is_refused(sample):
    with pytest.raises(InputError, match="both labs the same rows"):
        audit(first_axis, sample, rows=100)


@pytest.mark.parametrize("rows", [1, 4, 500])
def test_rows_that_are_equal_by_chance_are_not_refused(rows):
    def tosses(rows, seed):
        return np.ones((rows, 1)), np.random.default_rng(seed).integers(2, size=rows)

    for seed in range(10):
        assert audit(first_axis, tosses, rows=rows, pairs=1, seed=seed).agreement == 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"learner": LinearSVC}, r"LinearSVC\(\)"),
        ({"learner": "svm"}, "learner is a str"),
        ({"learner": lambda *_: None}, "returned None in pair 0"),
        ({"learner": lambda *_: [1, 2, 3]}, r"shape \(3,\).*each of the 2 columns"),
        ({"learner": lambda *_: [1, np.nan]}, "not all finite"),
        (
            {"learner": lambda X, y, _: RidgeClassifier().fit(X, (y > 0).astype(int))},
            r"predicts \{0, 1\} in pair 0.*classes in y are \{-1, 1\}",
        ),
        ({"sample": np.zeros((9, 2))}, r"Give them as \(X, y\)"),
        ({"sample": (np.zeros((9, 2)), [0, 1])}, "one label for each row"),
        ({"sample": clouds(39, 0)}, "Use rows=9 or less"),
        ({"sample": (clouds(90, 0)[0], np.arange(90) % 3)}, "y has 3"),
        ({"sample": lambda rows, seed: clouds(7, seed)}, "returned 7 rows"),
        ({"sample": Settings(data="clothes"), "rows": [10, 6001]}, "only 6,000"),
        ({"rows": 0}, "rows is 0"),
        ({"rows": [10, 2.5]}, "rows is 2.5"),
        ({"rows": []}, "from 1 to 100 sizes"),
        ({"pairs": 0}, "pairs is 0"),
        ({"seed": -1}, "seed is -1"),
        ({"n_jobs": 0}, "n_jobs is 0"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, words):
    with pytest.raises(InputError, match=words):
        audit(**{"learner": first_axis, "sample": clouds, "rows": 10, "pairs": 2} | change)


def test_importing_the_package_loads_nothing_heavy():
    program = "import sys, replhalf_core; sys.exit(bool({'numpy', 'plotly'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1], check=True)
