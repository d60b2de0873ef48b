"""What a release gave out must mean the same in every later one. Never regenerate these values."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import replhalf_core
from replhalf_core import ReplicableHalfspaceClassifier, ReplicableModel, measure, run_pair
from replhalf_core.measurement.sharing import read_link
from replhalf_core.mechanisms.projection import project
from replhalf_core.mechanisms.rounding import AlonKlartag
from replhalf_core.mechanisms.streams import normal, shared_randomness

FIXTURES = Path(__file__).parent / "fixtures"
LINKS, LEARNERS, ESTIMATOR = (
    json.loads((FIXTURES / f"{name}-v1.json").read_text())
    for name in ("links", "learners", "estimator")
)


def test_xi_has_its_known_values():
    xi = shared_randomness(0)
    assert xi.tolist() == [7641911487481147600]
    assert normal(xi, 3).tolist() == [
        [-0.019824158400297165, 1.0516583919525146, 0.21914248168468475]
    ]
    assert AlonKlartag(1.0).thresholds(xi, 2).tolist() == [
        [0.3339561912545891, 0.14730464886441452]
    ]
    offset = AlonKlartag(1.0).offsets(xi, 2)
    assert offset.tolist() == [[0.600176675453429, 0.8757730482301787]]
    projected = project(xi, np.eye(1, 3), 2).ravel()
    assert projected == pytest.approx([0.8351636913002848, -0.35374055535684706], abs=1e-12)


@pytest.mark.parametrize("saved", LINKS, ids=range(len(LINKS)))
def test_a_copied_link_gives_its_fingerprints(saved):
    link = read_link(dict(parse_qsl(saved["query"])))
    assert link.problems == ()
    assert run_pair(link.settings, link.pair)["fingerprints"] == saved["fingerprints"]


@pytest.mark.parametrize("threads", ["1", "5"])
def test_another_process_and_thread_count_give_the_same_fingerprints(threads):
    flags = [word for name, text in parse_qsl(LINKS[0]["query"]) for word in (f"--{name}", text)]
    printed = subprocess.check_output(
        [sys.executable, "-m", "replhalf_core", "run", "--json", *flags],
        env=os.environ | {"REPLHALF_THREADS": threads},
    )
    assert json.loads(printed)["fingerprints"] == LINKS[0]["fingerprints"]


def test_every_public_name_is_still_there():
    released = [
        "InputError",
        "MarginWarning",
        "ReplicabilityWarning",
        "ReplicableHalfspaceClassifier",
        "ReplicableModel",
        "Settings",
        "SmallSampleWarning",
        "measure",
        "read_table",
        "run_pair",
        "trace",
        "tune",
    ]
    assert all(getattr(replhalf_core, name) for name in released)
    assert set(released) <= set(replhalf_core.__all__)


@pytest.mark.parametrize("saved", LEARNERS["runs"], ids=range(len(LEARNERS["runs"])))
def test_every_learner_and_rounding_gives_its_fingerprints(saved):
    link = read_link(dict(parse_qsl(saved["query"])))
    assert link.problems == ()
    report = run_pair(link.settings, link.pair)
    for key in ("fingerprints", "rounding", "samples_per_run"):
        assert report[key] == saved[key]
    assert saved["plan"].items() <= report["plan"].items()


def test_every_json_key_is_still_there():
    settings = read_link(dict(parse_qsl(LEARNERS["runs"][0]["query"]))).settings
    assert set(LEARNERS["run_keys"]) <= run_pair(settings).keys()
    assert set(LEARNERS["measure_keys"]) <= measure(settings, 3).keys()


@pytest.fixture
def rows():
    frame = pd.read_csv(FIXTURES / "model-v1-rows.csv")
    return frame.iloc[:, :-1], frame.iloc[:, -1]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("saved", ESTIMATOR["fits"], ids=["default", "positional", "foams"])
def test_the_estimator_keeps_its_defaults_its_order_and_its_fits(saved, rows):
    fit = ReplicableHalfspaceClassifier(*saved["arguments"]).fit(*rows)
    assert saved["parameters"].items() <= fit.get_params().items()
    assert (fit.fingerprint_, fit.vertex_.tolist()) == (saved["fingerprint"], saved["vertex"])
    assert [*fit.coef_[0], *fit.intercept_] == pytest.approx([*saved["coef"], saved["intercept"]])
    resolved = [fit.batch_size_, fit.n_batches_, fit.n_components_, fit.grid_length_]
    assert resolved == saved["resolved"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_pickled_estimator_predicts_saves_clones_and_refits(rows):
    saved, old = ESTIMATOR["pickled"], pickle.loads((FIXTURES / "estimator-v1.pickle").read_bytes())
    assert old.score(*rows) == saved["score"]
    assert "batch_size=10" in repr(old)
    assert ReplicableModel.from_estimator(old).fingerprint == saved["model_fingerprint"]
    assert clone(old).fit(*rows).fingerprint_ == saved["fingerprint"]
    assert old.fit(*rows).fingerprint_ == saved["fingerprint"]
