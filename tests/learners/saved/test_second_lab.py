"""What one lab's model says about another lab's rows, and what its file keeps for that."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.preprocessing import StandardScaler

from replhalf_core import InputError, ReplicableHalfspaceClassifier, ReplicableModel, read_table
from replhalf_core.learners.saved.overlap import are_too_alike, row_tally
from replhalf_core.learners.saved.record import Columns, Summary

pytestmark = [
    pytest.mark.filterwarnings("ignore::replhalf_core.ReplicabilityWarning"),
    pytest.mark.filterwarnings("ignore::replhalf_core.MarginWarning"),
]
FIXTURES = Path(__file__).parents[2] / "fixtures"


def clouds(seed, rows=4071, gap=1.0):
    generator = np.random.default_rng(seed)
    y = generator.integers(0, 2, rows)
    return generator.uniform(-0.4, 0.4, (rows, 3)) + np.outer(2 * y - 1, [gap, 0, 0]), y


def fitted(X, y, **options):
    options = {"margin": 0.5, "batch_size": 20, "grid_length": 1.0} | options
    return ReplicableModel.from_estimator(ReplicableHalfspaceClassifier(**options).fit(X, y))


def reloaded(model, folder):
    model.save(folder / "model.json")
    return ReplicableModel.load(folder / "model.json")


def mushrooms(seed, rows=2000):
    generator = np.random.default_rng(seed)
    odour = generator.choice(["almond", "foul", "none"], rows)
    cap = generator.choice(["bell", "flat", None], rows)
    return pd.DataFrame({"odour": odour, "cap": cap, "class": np.where(odour == "foul", "p", "e")})


def model_of(frame):
    table = read_table(frame)
    record = fitted(table.features, table.labels, margin=0.3)._record
    return ReplicableModel(replace(record, columns=Columns.of(table)))


def test_lab_a_s_own_rows_prove_nothing_in_any_order_or_part(tmp_path):
    (X, y), (fresh, labels) = clouds(0), clouds(1)
    model = reloaded(fitted(X, y), tmp_path)
    for rows in (np.argsort(X[:, 1]), slice(1, None), slice(None, 3000)):
        assert "proves nothing" in " ".join(model.replicate(X[rows], y[rows]).doubts)
    assert model.replicate(np.vstack([X, fresh[:500]]), np.append(y, labels[:500])).doubts
    assert model.replicate(fresh, labels).doubts == ()


@pytest.mark.parametrize("decimals", [9, 3])
def test_lab_a_s_own_rows_prove_nothing_with_fewer_decimals(decimals, tmp_path):
    X, y = clouds(0)
    X[:, 2] /= 10
    model = reloaded(fitted(X, y), tmp_path)
    assert "proves nothing" in model.replicate(X[::-1].round(decimals), y[::-1]).doubts[0]


def test_a_match_says_how_large_an_overlap_could_pass():
    (X, y), (fresh, labels) = clouds(0), clouds(1)
    model = fitted(X, y, grid_length=5.0)
    said = re.search(r"up to about ([\d,]+)", model.replicate(fresh, labels).message)
    shared = int(said[1].replace(",", ""))
    assert 0.3 < shared / len(y) < 0.45
    fresh[:shared], labels[:shared] = X[:shared], y[:shared]
    assert "proves nothing" in model.replicate(fresh, labels).message
    assert "even a full overlap" in model.replicate(X[::10], y[::10]).doubts[0]


def tally(rows, steps):
    spec = replace(ReplicableModel.load(FIXTURES / "model-v2.json")._record.spec, scaler=None)
    width = rows.shape[1]
    return row_tally(rows, spec, Summary(np.zeros(width), np.ones(width), 0, steps=steps))


@pytest.mark.parametrize("values", [2, 4, 1000])
def test_independent_labs_are_not_taken_for_one_even_with_few_different_rows(values):
    generator = np.random.default_rng(values)
    tallies = [tally(generator.integers(0, values, (500, 3)), 32) for _ in range(600)]
    # At a rate of 1 in 10,000, two alarms among 300 pairs have a chance of 1 in 2,000.
    assert sum(map(are_too_alike, tallies[::2], tallies[1::2])) <= 1


@pytest.mark.parametrize(("steps", "bins"), [(0, [59, 134, 215]), (32, [80, 237, 241])])
def test_the_tally_is_the_same_however_the_rows_are_held(steps, bins):
    X = np.array([[0.1, 0.0], [-0.0, 2.5], [3.0, 1e200]])
    assert np.flatnonzero(tally(X, steps)).tolist() == bins  # Saved models hold these.
    for same in (X[::-1], np.asfortranarray(X), np.abs(X), sparse.csr_array(X)):
        np.testing.assert_array_equal(tally(same, steps), tally(X, steps))


def test_lab_b_must_scale_its_rows_with_lab_a_s_scaler(tmp_path):
    (X, y), (theirs, labels) = clouds(0), clouds(1)
    scaler = StandardScaler().fit(X)
    model = reloaded(fitted(scaler.transform(X), y, margin=0.3), tmp_path)
    shared = model.replicate(scaler.transform(theirs), labels)
    assert (shared.verdict, shared.doubts) == ("identical", ())
    own = model.replicate(StandardScaler().fit_transform(theirs), labels)
    assert own.model.fingerprint != model.fingerprint
    assert (own.verdict, "their own statistics" in own.message) == ("settings differ", True)


def test_swapped_class_codes_are_named_with_the_first_models_error():
    X, y = clouds(1)
    model = fitted(*clouds(0))
    result = model.replicate(X, 1 - y)
    assert result.original_error == np.mean(model.predict(X) != 1 - y) > 0.9
    assert f"gets {result.original_error:.1%} of these rows wrong" in result.message
    assert "“0” and “1” seem to be swapped" in result.message
    assert "more rows" not in result.message
    assert "swapped" not in model.replicate(X, np.roll(y, 1)).message


@pytest.mark.parametrize(
    ("gap", "check_margin", "is_reported"), [(1, True, True), (1, False, False), (0.3, True, False)]
)
def test_a_margin_is_reported_only_if_the_first_lab_had_it(
    gap, check_margin, is_reported, tmp_path
):
    model = reloaded(fitted(*clouds(0, gap=gap), check_margin=check_margin), tmp_path)
    assert ("margin" in model.replicate(*clouds(1, gap=0.3)).message) == is_reported


@pytest.mark.parametrize("dtype", ["boolean", "bool[pyarrow]"])
def test_nullable_truths_stay_truths(dtype, tmp_path):
    X, y = clouds(0)
    frame = pd.DataFrame(X, columns=[*"abc"]).assign(ripe=pd.array(y > 0, dtype=dtype))
    model = reloaded(fitted(frame[[*"abc"]], frame["ripe"]), tmp_path)
    assert repr(json.loads((tmp_path / "model.json").read_text())["classes"]) == "[False, True]"
    frame.to_csv(tmp_path / "rows.csv", index=False)
    assert model.replicate(frame)
    assert model.replicate(tmp_path / "rows.csv")
    frame.loc[7, "ripe"] = pd.NA
    with pytest.raises(InputError, match="Row 7 has no label"):
        model.replicate(frame)


def test_the_categories_travel_with_the_model(tmp_path):
    model, theirs = reloaded(model_of(mushrooms(0)), tmp_path), mushrooms(1)
    theirs.to_csv(tmp_path / "b.csv", index=False)
    for data in (theirs.iloc[:, ::-1], tmp_path / "b.csv"):
        result = model.replicate(data)
        assert (result.verdict, result.error, result.doubts) == ("identical", 0, ())
        assert model.predict(data).tolist() == theirs["class"].tolist()
    assert model.predict(pd.DataFrame({"cap": [None], "odour": [" FOUL"]})).tolist() == ["p"]


def test_a_category_that_lab_a_never_saw_is_reported_and_costs_no_row(tmp_path):
    model, theirs = model_of(mushrooms(0)), mushrooms(1)
    theirs.loc[:2, "cap"] = "conical"
    theirs.to_csv(tmp_path / "b.csv", index=False)
    for data in (theirs, tmp_path / "b.csv"):
        result = model.replicate(data)
        assert "“cap” has “conical” in 3 rows" in result.message
        assert result.model._record.rows == len(theirs)
        with pytest.warns(UserWarning, match="“conical” in 3 rows"):
            assert None not in model.predict(data)


def test_other_categories_make_another_classifier(tmp_path):
    model = reloaded(model_of(mushrooms(0)), tmp_path)
    other = model_of(mushrooms(0).replace("bell", "bulb"))
    assert other.fingerprint == model.fingerprint
    assert "the categories of “cap” differ" in model.compare(other).message
    file = json.loads((tmp_path / "model.json").read_text())
    file["categories"]["odour"].reverse()
    (tmp_path / "model.json").write_text(json.dumps(file))
    with pytest.raises(InputError, match="not those that it was saved with"):
        ReplicableModel.load(tmp_path / "model.json")


def test_missing_codes_in_lab_b_s_file_are_named_or_overruled(tmp_path):
    model, rows = ReplicableModel.load(FIXTURES / "model-v2.json"), tmp_path / "b.csv"
    frame = pd.read_csv(FIXTURES / "model-v1-rows.csv")
    frame.assign(pulse=[-999, *frame["pulse"][1:]]).to_csv(rows, index=False)
    with pytest.warns(UserWarning, match="-999 in “pulse”"):
        assert model.predict(rows)[0] is None
    assert model.predict(rows, missing="none")[0] is not None


@pytest.mark.parametrize("name", ["model-v1", "model-v1-with-summary", "model-v2"])
def test_an_earlier_file_is_saved_again_whole_in_the_newest_version(name, tmp_path):
    old = json.loads((FIXTURES / f"{name}.json").read_text())
    model = reloaded(ReplicableModel.load(FIXTURES / f"{name}.json"), tmp_path)
    new = json.loads((tmp_path / "model.json").read_text())
    assert (new.pop("version"), new["categories"]) == (4, {})
    assert old.pop("version") < 3
    assert old.pop("summary", {}).items() <= (new["summary"] or {}).items()
    assert old.items() <= new.items()
    assert model.replicate(FIXTURES / "model-v1-rows.csv").model.fingerprint == old["fingerprint"]


def test_a_version_3_file_predicts_and_knows_its_rows_as_it_did(tmp_path):
    old, rows = json.loads((FIXTURES / "model-v3.json").read_text()), FIXTURES / "model-v3-rows.csv"
    model = reloaded(ReplicableModel.load(FIXTURES / "model-v3.json"), tmp_path)
    new = json.loads((tmp_path / "model.json").read_text())
    assert new == old | {"version": 4, "summary": old["summary"] | {"steps": 0}}
    frame = pd.read_csv(rows)
    assert model.predict(rows).tolist() == frame["predicted"].tolist()
    for same in (frame[::-1], frame.round(5)):
        assert "proves nothing" in model.replicate(same).message


def test_true_and_false_match_a_yes_and_no_that_had_a_gap():
    ours, theirs = (mushrooms(seed).assign(bruised=["Yes", "No"] * 1000) for seed in (0, 1))
    ours.loc[0, "bruised"] = None
    model = model_of(ours)
    result = model.replicate(theirs.assign(bruised=["TRUE", "FALSE"] * 1000))
    assert result.notes == ()
    np.testing.assert_array_equal(
        result.model._record.summary.mean, model.replicate(theirs).model._record.summary.mean
    )


def test_lab_b_is_not_told_to_change_the_models_columns(tmp_path):
    frame = pd.read_csv(FIXTURES / "model-v3-rows.csv").assign(id=range(200))
    frame.loc[:3, "pulse"] = None
    frame.to_csv(tmp_path / "b.csv", index=False)
    notes = ReplicableModel.load(FIXTURES / "model-v3.json").replicate(tmp_path / "b.csv").notes
    assert "“pulse” costs 4 rows" in " ".join(notes)
    assert not re.search("--drop|--features|Left out", " ".join(notes))


def test_polars_frames_are_data_frames():
    frame = mushrooms(0)
    theirs, model = pl.from_pandas(frame), model_of(frame)
    assert read_table(theirs) == read_table(frame)
    assert model.predict(theirs).tolist() == frame["class"].tolist()
    assert model.replicate(theirs)
    X, y = clouds(0)
    numbers, labels = pl.DataFrame(X, schema=[*"abc"]), pl.Series("ripe", y > 0)
    model = fitted(numbers, labels)
    assert model.replicate(numbers[::-1][[*"cba"]], labels[::-1])
    assert model.replicate(numbers.with_columns(labels))


def test_a_genotype_against_the_rest_keeps_its_letter_case():
    X, y = clouds(0)
    frame = pd.DataFrame(X, columns=[*"abc"]).assign(label=np.where(y, "AA", "Aa"))
    table = read_table(frame, classes="AA")
    record = replace(fitted(X, y)._record, columns=Columns.of(table))
    assert ReplicableModel(record).replicate(frame).error == 0


def test_saving_costs_neither_the_earlier_model_nor_the_table(tmp_path, monkeypatch):
    model, rows = ReplicableModel.load(FIXTURES / "model-v2.json"), tmp_path / "b.csv"
    rows.write_bytes((FIXTURES / "model-v1-rows.csv").read_bytes())
    with pytest.raises(InputError, match="read as input"):
        model.replicate(rows).model.save(rows)

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "model.json").write_text("earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space left"):
        model.save(tmp_path / "model.json")
    assert (tmp_path / "model.json").read_text() == "earlier"
