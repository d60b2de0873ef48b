import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from replhalf_core import ReplicableHalfspaceClassifier, ReplicableModel, Settings, run_pair
from replhalf_core.cli import main
from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import read_sheet
from replhalf_core.data.files.writing import rows_csv
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.sharing import OWN_ROWS_FILE, command, snippet

SAMPLES = Path(__file__).parents[1] / "data" / "files" / "samples"


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kinds = np.arange(90) % 3
    values = np.random.default_rng(0).uniform(0, 1, (90, 11)) + 3 * kinds[:, np.newaxis]
    frame = pd.DataFrame(values.round(3)).add_prefix("size ")
    return frame.assign(kind=np.array(["ash", "elm, red", "oak"])[kinds])


def printed(capsys, words):
    main(shlex.split(words))
    return capsys.readouterr().out


def test_measure_gives_one_report_for_every_form_of_a_file(frame, capsys):
    frame.to_csv("clean.csv", index=False)
    frame.to_csv("messy.txt", sep=";", decimal=",", encoding="utf-16", lineterminator="\r")
    frame[frame.columns[::-1]].to_excel("book.xlsx")
    flags = """--label KIND --classes 'Ash,"elm, red"' --json"""
    clean, *others = (
        json.loads(printed(capsys, f"measure --data {name} {flags}")) | {"seconds": 0, "notes": 0}
        for name in ("clean.csv", "messy.txt", "book.xlsx")
    )
    assert others == [clean, clean]
    assert (clean["rows"], clean["classes"]) == (60, ["ash", "elm, red"])


@pytest.mark.parametrize("flags", ["--pairs 2", "--batches 5 --rho 0.5", "--resample --rho 0.5"])
def test_resampled_rows_are_counted_only_on_request(frame, capsys, flags):
    frame[["size 0", "kind"]][:45].to_csv("clean.csv", index=False)
    words = "measure --data clean.csv --classes oak --json"
    alone, both = (json.loads(printed(capsys, f"{words} {each}")) for each in ("--rho 0.5", flags))
    assert alone.keys() == both.keys()
    assert (alone["verdict"], alone["agreement"], alone["plan"]) == (None, None, None)
    assert both["pairs"] >= 2
    assert both["two_labs"]["answer"] == alone["two_labs"]["answer"]
    assert not {"halves", "predicted_rows_needed"} & both.keys()


def test_the_text_report_is_honest_about_size(frame, capsys):
    frame.to_csv("clean.csv", index=False)
    text = printed(capsys, "measure --data clean.csv --classes oak")
    for words in ("with 90 rows in each lab", "A check on smaller labs", "ordinary SVM"):
        assert words in text
    assert "Promise" not in text


def test_a_deciding_column_of_words_gets_a_yes_that_other_labs_bear_out(frame, capsys):
    def lab(seed):
        generator = np.random.default_rng(seed)
        soil = generator.choice(["clay", "sand", "loam", "peat"], 2000, p=[0.4, 0.3, 0.25, 0.05])
        tree = np.where(np.isin(soil, ["clay", "peat"]), "oak", "elm")
        return pd.DataFrame({"soil": soil, "mass": generator.normal(5e4, 1e4, 2000), "tree": tree})

    lab(0).to_csv("trees.csv", index=False)
    report = json.loads(printed(capsys, "measure --data trees.csv --label tree --json"))
    assert report["two_labs"]["answer"] == "yes"
    estimator = ReplicableHalfspaceClassifier(**report["two_labs"]["estimator"])
    pairs, same = 60, 0
    for pair in range(pairs):
        fingerprints = set()
        for rows in (lab(2 * pair + 1), lab(2 * pair + 2)):
            encoded = pd.get_dummies(rows, prefix_sep=" = ", columns=["soil"])
            estimator.set_params(random_state=pair).fit(encoded[report["features"]], rows["tree"])
            fingerprints.add(estimator.fingerprint_)
        same += len(fingerprints) == 1
    assert same / pairs >= 0.9 - 2 * np.sqrt(0.9 * 0.1 / pairs)


def test_the_saved_model_holds_the_words_that_are_listed_and_no_remark(frame, capsys, tmp_path):
    assert (
        main(["measure", "--data", str(SAMPLES / "private_remarks.csv"), "--save-model", "m"]) == 0
    )
    listed = "Columns: “bmi”, “glucose”, “notes”, “diagnosis”. Classes: “diabetic”, “healthy”. "
    assert f"{listed}In “notes”: “routine visit”.\n" in capsys.readouterr().err
    assert not re.search("extension|expecting|bakery", (tmp_path / "m").read_text())


def test_noise_gets_no_figure_of_agreement_and_no_model(frame, capsys, tmp_path):
    frame[["size 0"]].assign(kind=["ash", "elm"] * 45).to_csv("noise.csv", index=False)
    text = printed(capsys, "measure --data noise.csv")
    assert "No useful model" in text
    assert "identical" not in text
    assert main(shlex.split("measure --data noise.csv --save-model m.json")) == 2
    assert "m.json was not written. No useful model" in capsys.readouterr().err
    assert not (tmp_path / "m.json").exists()


@pytest.mark.parametrize("name", ["clean.csv", "./clean.csv", "link.json"])
def test_the_model_never_replaces_the_table(frame, capsys, tmp_path, name):
    frame.to_csv("clean.csv", index=False)
    (tmp_path / "link.json").symlink_to("clean.csv")
    before = (tmp_path / "clean.csv").read_bytes()
    assert main(["measure", "--data", "clean.csv", "--save-model", name]) == 2
    assert "would replace clean.csv" in capsys.readouterr().err
    assert (tmp_path / "clean.csv").read_bytes() == before


@pytest.mark.filterwarnings("ignore::replhalf_core.SmallSampleWarning")
@pytest.mark.parametrize("rounding", ["box", "codebook"])
def test_a_picked_point_is_reported_and_saved(frame, capsys, rounding):
    frame.to_csv("clean.csv", index=False)
    words = f"measure --data clean.csv --classes oak --rounding {rounding}"
    report = json.loads(printed(capsys, f"{words} --seed 3 --point 1 --save-model m.json --json"))
    labs = report["two_labs"]
    assert {point["rounding"] for point in labs["frontier"]} == {rounding}
    assert labs["predicted"]["replicable"]["error"] == labs["frontier"][1]["error"]
    assert labs["predicted"]["commonest_class"]["error"] == pytest.approx(1 / 3)
    model = ReplicableModel.load("m.json")
    assert model.replicate("clean.csv")
    estimator = ReplicableHalfspaceClassifier(**labs["estimator"])
    estimator.fit(frame[report["features"]], frame["kind"] == "oak")
    assert estimator.fingerprint_ == model.fingerprint == labs["model"]["fingerprint"]
    assert labs["model"]["error"] == np.mean(
        (model.predict("clean.csv") == "oak") != (frame["kind"] == "oak")
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--data clean.csv --point 99", "no point 99"),
        ("--data clean.csv --save-model no/m.json", "Could not write"),
        ("--data iris --resample", "is for a file"),
        ("--data iris --point 0", "need --data FILE"),
    ],
)
def test_a_bad_point_or_path_is_refused(frame, capsys, flags, message):
    frame.to_csv("clean.csv", index=False)
    assert main(shlex.split(f"measure {flags}")) == 2
    assert message in capsys.readouterr().err


def test_the_code_shown_for_an_upload_prints_its_fingerprints(frame, capsys, tmp_path):
    # A row number is a feature that the command would not pick by itself.
    sheet = read_sheet(frame.to_csv(index_label="'; rm id").encode(), "$(secret).csv")
    table = make_table(sheet, Choices("kind", ("oak", "ash"), tuple(sheet.names[:-1])))
    counter = np.column_stack([np.arange(60.0), table.features[:, 1:]])
    table = replace(table, features=counter)
    experiment = prepare(Settings(data="own", table=table, batches=5, seed=4))
    (tmp_path / OWN_ROWS_FILE).write_bytes(rows_csv(table))
    expected = run_pair(experiment.settings, 2)["fingerprints"]

    shell, python = command(experiment, 2), snippet(experiment, 2)
    assert not any(word in shell + python for word in ("secret", "rm id", "oak"))
    report = printed(capsys, shell.removeprefix("replhalf ") + " --json")
    assert json.loads(report)["fingerprints"] == expected
    exec(python, {})
    assert capsys.readouterr().out.strip() == str(expected)
