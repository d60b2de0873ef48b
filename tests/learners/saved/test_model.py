import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Perceptron
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from replhalf_core import InputError, ReplicableHalfspaceClassifier, ReplicableModel

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
FIXTURES = Path(__file__).parents[2] / "fixtures"


def lab(seed, rows=6000):
    generator = np.random.default_rng(seed)
    ill = generator.random(rows) < 0.5
    frame = pd.DataFrame(generator.uniform(-1, 1, (rows, 2)), columns=["mass", "age"])
    frame["mass"] = (3000 + 100 * frame["mass"] + 600 * ill).round(1)
    frame["age"] = (40 + 10 * frame["age"] - 20 * ill).round(1)
    return frame.assign(state=np.where(ill, "ill", "well"))


def fitted(frame, scaler=None, **options):
    classifier = ReplicableHalfspaceClassifier(**{"margin": 0.4, "batch_size": 30, **options})
    pipeline = make_pipeline(scaler or StandardScaler(), classifier)
    return pipeline.fit(frame[["mass", "age"]], frame["state"])


@pytest.fixture(scope="module")
def model():
    return ReplicableModel.from_estimator(fitted(lab(0)))


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "model.json")
    return tmp_path / "model.json"


def test_a_loaded_model_predicts_as_its_pipeline_did(model, saved):
    loaded = ReplicableModel.load(saved)
    grid = pd.DataFrame({"age": np.arange(200) % 60, "mass": np.linspace(2800, 3800, 200)})
    assert loaded.fingerprint == model.fingerprint
    assert list(loaded.predict(grid)) == list(fitted(lab(0)).predict(grid[["mass", "age"]]))


@pytest.mark.parametrize("rounding", ["alon-klartag", "box", "foams", "codebook"])
@pytest.mark.parametrize("fit_intercept", [False, True])
def test_a_bare_estimator_keeps_its_fingerprint_and_its_labels(rounding, fit_intercept, tmp_path):
    y = np.arange(400) % 2
    X = np.random.default_rng(0).uniform(-0.2, 0.2, (400, 3)) + np.outer(2 * y - 1, [1, 0, 0])
    estimator = ReplicableHalfspaceClassifier(0.5, rounding=rounding, fit_intercept=fit_intercept)
    estimator.fit(X, y).set_params(random_state=5, solver="sgd")
    ReplicableModel.from_estimator(estimator).save(tmp_path / "model.json")
    loaded = ReplicableModel.load(tmp_path / "model.json")
    assert loaded.fingerprint == estimator.fingerprint_
    assert loaded.predict(X).tolist() == estimator.predict(X).tolist()
    assert loaded.replicate(X, y)
    pd.DataFrame(X).assign(label=y).to_csv(tmp_path / "rows.csv", index=False)
    assert loaded.replicate(tmp_path / "rows.csv")


def test_a_messy_file_replicates_as_its_clean_frame_does(model, tmp_path):
    theirs = lab(1)
    messy = theirs.rename(columns=str.upper).assign(STATE=theirs["state"].str.title())
    messy[["STATE", "AGE", "MASS"]].to_csv(tmp_path / "b.csv", sep=";", decimal=",")
    from_file, from_frame = model.replicate(tmp_path / "b.csv"), model.replicate(theirs)
    assert from_file.model.fingerprint == from_frame.model.fingerprint
    assert from_file.error == from_frame.error <= 0.05


def test_other_labs_match_about_as_often_as_predicted():
    trials, same, predicted = 100, 0, 0.0
    for seed in range(trials):
        ours = fitted(lab(2 * seed, 1500), random_state=seed)
        model = ReplicableModel.from_estimator(ours)
        same += bool(model.replicate(lab(2 * seed + 1, 1500)))
        predicted += model._record.predicted_agreement
    assert same > trials / 2
    assert abs(same - predicted) <= 3 * np.sqrt(trials / 4)


def test_a_mismatch_says_whether_the_settings_differ_or_only_the_vertex(model):
    fine = ReplicableModel.from_estimator(fitted(lab(0), grid_length=1e-5))
    result = fine.replicate(lab(1))
    assert (bool(result), result.verdict) == (False, "vertex differs")
    assert "in 3 of 3 coordinates" in result.message

    own_scaler = model.compare(ReplicableModel.from_estimator(fitted(lab(1), random_state=3)))
    assert own_scaler.verdict == "settings differ"
    assert "seed is 0 against 3; the scalers differ" in own_scaler.message
    shared = fitted(lab(0), FrozenEstimator(fitted(lab(0))[0]))
    assert model.compare(ReplicableModel.from_estimator(shared)).verdict == "identical"


def test_a_version_1_file_still_opens_predicts_and_replicates():
    old, rows = ReplicableModel.load(FIXTURES / "model-v1.json"), FIXTURES / "model-v1-rows.csv"
    assert list(old.predict(rows)) == list(pd.read_csv(rows)["state"])
    assert old.replicate(rows).model.fingerprint == old.fingerprint == "006adeea66ec8d57"


def test_a_row_that_cannot_be_scored_keeps_its_place(model, tmp_path):
    (tmp_path / "new.csv").write_text("age,mass\n20,3600\n40,NA\n40,3000\n")
    assert list(model.predict(tmp_path / "new.csv")) == ["ill", None, "well"]


@pytest.mark.parametrize(
    ("message", "misuse"),
    [
        ("by name", lambda model: model.predict(np.ones((3, 2)))),
        ("no column “age”", lambda model: model.predict(lab(1).drop(columns="age"))),
        ("no column “state”", lambda model: model.replicate(lab(1).drop(columns="state"))),
        ("labels are “x”", lambda model: model.replicate(lab(1).assign(state="x"))),
        ("Row 0, feature “age”", lambda model: model.replicate(lab(1).assign(age=np.nan))),
        ("one label a row", lambda model: model.replicate(lab(1), ["ill", "well"])),
        ("Call fit first", lambda model: model.from_estimator(ReplicableHalfspaceClassifier())),
        ("cannot hold a Perceptron", lambda model: model.compare(Perceptron())),
        (
            "the solver Perceptron",
            lambda model: model.from_estimator(fitted(lab(1, 90), solver=Perceptron())),
        ),
        ("its own centre", lambda model: model.from_estimator(fitted(lab(1), centre=[0, 0]))),
        ("one StandardScaler", lambda model: model.from_estimator(fitted(lab(1), MinMaxScaler()))),
    ],
)
def test_misuse_gets_a_plain_message(model, message, misuse):
    with pytest.raises(InputError, match=message):
        misuse(model)


@pytest.mark.parametrize(
    ("message", "edit"),
    [
        ("version 5.*Upgrade", lambda file: file.update(version=5)),
        ("not those that it was saved with", lambda file: file["classes"].reverse()),
        ("not those that it was saved with", lambda file: file["features"].reverse()),
        ("“age” more than once", lambda file: file.update(features=["age", "age"])),
        ("not a model", lambda file: file.pop("format")),
        ("fingerprint does not match", lambda file: file["settings"].update(seed=1)),
        ("fingerprint does not match", lambda file: file["settings"].update(batch_size=31)),
        ("fingerprint does not match", lambda file: file["scaler"].update(centre=[0, 0])),
        ("fingerprint does not match", lambda file: file.update(vertex=[9, 9, 9])),
        ("weights are not those", lambda file: file.update(weights=[1, 0, 0])),
        ("not a list of 2 positive", lambda file: file["scaler"].update(scale=[1, 0])),
        ("not one of svm, sgd", lambda file: file["settings"].update(solver="os.system")),
    ],
)
def test_an_edited_or_newer_file_is_refused(saved, message, edit):
    file = json.loads(saved.read_text())
    edit(file)
    saved.write_text(json.dumps(file))
    with pytest.raises(InputError, match=message):
        ReplicableModel.load(saved)


@pytest.mark.parametrize("rounding", ["box", "codebook"])
def test_every_field_is_checked(saved, rounding):
    ReplicableModel.from_estimator(fitted(lab(0), rounding=rounding)).save(saved)
    file = json.loads(saved.read_text())
    assert file["version"] == 4
    for part in (file, file["settings"], file["scaler"], file["summary"]):
        for name, value in list(part.items()):
            for wrong in ([[]], float("nan"), -(10**400), {"a": 1}):
                part[name] = wrong
                saved.write_text(json.dumps(file))
                with pytest.raises(InputError):
                    ReplicableModel.load(saved)
            part[name] = value


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps({"format": "replhalf-model"}), "is a pickle"),
        (b'{"format": "replhalf-model", "vers', "cut short"),
        (b"[" * 100_000, "not JSON"),
        (b"", "not JSON"),
    ],
    ids=["pickle", "cut", "deep", "empty"],
)
def test_other_files_are_refused(saved, content, message):
    saved.write_bytes(content)
    with pytest.raises(InputError, match=message):
        ReplicableModel.load(saved)


def test_a_version_2_file_opens_predicts_and_replicates():
    model, rows = ReplicableModel.load(FIXTURES / "model-v2.json"), FIXTURES / "model-v1-rows.csv"
    assert model.settings["rounding"] == "codebook"
    assert list(model.predict(rows)) == list(pd.read_csv(rows)["state"])
    assert model.replicate(rows).model.fingerprint == model.fingerprint == "0a688a12ea193b03"


def bare(X, y, **options):
    return ReplicableModel.from_estimator(ReplicableHalfspaceClassifier(**options).fit(X, y))


def clouds(seed, rows=6000):
    y = np.arange(rows) % 2
    X = np.random.default_rng(seed).uniform(-0.4, 0.4, (rows, 5))
    return X + np.outer(2 * y - 1, [1, 0, 0, 0, 0]), y


@pytest.mark.parametrize(
    ("names", "classes", "message"),
    [
        ("edcba", ["no", "yes"], "features are in another order"),
        ("abcdx", ["no", "yes"], "features differ"),
        ("abcde", ["cat", "dog"], "classes differ"),
    ],
)
def test_the_same_numbers_under_other_names_are_another_classifier(names, classes, message):
    X, y = clouds(0)
    ours = bare(pd.DataFrame(X, columns=list("abcde")), np.take(["no", "yes"], y))
    theirs = bare(pd.DataFrame(X, columns=list(names)), np.take(classes, y))
    result = ours.compare(theirs)
    assert ours.fingerprint == theirs.fingerprint
    assert (bool(result), result.verdict) == (False, "settings differ")
    assert message in result.message
    assert ours.compare(bare(pd.DataFrame(X, columns=list("ABCDE")), np.take(["No", "Yes"], y)))


def test_reordered_columns_are_not_blamed_on_too_few_rows():
    X, y = clouds(0)
    frame = pd.DataFrame(X, columns=list("abcde"))
    message = bare(frame, y).compare(bare(frame[list("edcba")], y)).message
    assert "another order" in message
    assert "more rows" not in message


def test_a_version_1_file_with_its_classes_swapped_is_not_identical(tmp_path):
    file = json.loads((FIXTURES / "model-v1.json").read_text())
    file["classes"].reverse()
    (tmp_path / "m.json").write_text(json.dumps(file))
    original = ReplicableModel.load(FIXTURES / "model-v1.json")
    assert "classes are swapped" in original.compare(str(tmp_path / "m.json")).message
    assert original.compare(FIXTURES / "model-v1.json")


def test_replicating_on_other_units_says_so_whatever_the_verdict():
    (X, y), (theirs, _) = clouds(0), clouds(1)
    model = bare(X, y, margin=0.5)
    sound = model.replicate(theirs, y)
    assert sound.doubts == ()
    assert "proves nothing" in model.replicate(X, y).message
    assert "margin" not in sound.message
    result = model.replicate(theirs * 0.001, y)
    assert result.error > 0.4
    for words in ("The error of", "plainly unlike"):
        assert words in result.message
    assert "more rows" not in result.message


def test_an_error_far_above_the_first_labs_is_named():
    X, y = clouds(1)
    noisy = np.where(np.arange(len(y)) % 7 == 0, 1 - y, y)
    (doubt,) = bare(*clouds(0), margin=0.5).replicate(X, noisy).doubts
    assert "far above the first lab's 0.0%" in doubt


def test_a_search_and_a_wrapper_save_the_model_inside():
    frame = lab(0)
    X, y = frame[["mass", "age"]], frame["state"]
    pipeline = fitted(frame)
    expected = ReplicableModel.from_estimator(pipeline)
    search = GridSearchCV(pipeline, {"replicablehalfspaceclassifier__margin": [0.4]}, cv=2)
    for wrapper in (search, OneVsRestClassifier(pipeline)):
        with pytest.raises(InputError, match="Call fit first"):
            ReplicableModel.from_estimator(wrapper)
        model = ReplicableModel.from_estimator(wrapper.fit(X, y))
        assert model.compare(expected)
        assert list(model.predict(X)) == list(wrapper.predict(X))
    with pytest.raises(InputError, match="holds 3 models"):
        ReplicableModel.from_estimator(OneVsRestClassifier(pipeline).fit(X, np.arange(len(y)) % 3))


@pytest.mark.parametrize("dtype", ["datetime64[D]", "datetime64[ns]"])
def test_dates_as_labels_are_saved_as_text(dtype, tmp_path):
    X, y = clouds(0)
    dates = np.array(["2024-01-01", "2024-06-01"], dtype=dtype)[y]
    bare(X, dates, margin=0.5).save(tmp_path / "m.json")
    loaded = ReplicableModel.load(tmp_path / "m.json")
    assert list(loaded.predict(X[:2])) == ["2024-01-01", "2024-06-01"]
    assert loaded.replicate(X, dates)


def test_a_workbook_says_which_sheet_was_read_and_takes_another(model, tmp_path):
    with pd.ExcelWriter(tmp_path / "b.xlsx") as book:
        lab(1, 20).to_excel(book, sheet_name="new", index=False)
        lab(2, 50).to_excel(book, sheet_name="old", index=False)
    with pytest.warns(UserWarning, match="sheet “old”"):
        assert len(model.predict(tmp_path / "b.xlsx")) == 50
    assert len(model.predict(tmp_path / "b.xlsx", sheet="new")) == 20
    assert "sheet “new”" in " ".join(model.replicate(tmp_path / "b.xlsx", sheet="new").notes)
