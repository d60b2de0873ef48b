import json
import os
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from scipy import stats

from replhalf_core import Settings, run_pair
from replhalf_core.algorithm import project_and_round
from replhalf_core.learners.averaging.codebook_choice import simulated_cosines
from replhalf_core.measurement.count import count_agreement, count_pair
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.sharing import link_query, read_link
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.streams import shared_randomness

DEFAULT = Settings(rounding="codebook")


@pytest.mark.parametrize(
    ("settings", "most"),
    [(DEFAULT, 6000), (replace(DEFAULT, data="digits"), 20_000), (replace(DEFAULT, d=2), 480)],
)
def test_few_samples_keep_the_promise_as_predicted(settings, most):
    experiment = prepare(settings)
    counted = count_agreement(experiment)
    assert experiment.plan.samples <= most
    assert counted.verdict == "kept"
    assert abs(counted.agreement - experiment.plan.predicted_agreement) <= 2 * counted.half_width


@pytest.mark.parametrize(("d", "tau", "rho"), [(2, 0.4, 0.2), (2, 0.4, 0.5), (30, 0.2, 0.5)])
def test_the_error_holds_when_a_lab_has_very_few_samples(d, tau, rho):
    assert count_agreement(prepare(replace(DEFAULT, d=d, tau=tau, rho=rho))).verdict == "kept"


@pytest.mark.parametrize(
    ("d", "k", "codebook"), [(3, 3, Codebook(1, 20)), (60, 41, Codebook(2, 600))]
)
def test_the_planner_knows_how_far_the_output_turns(d, k, codebook):
    xi = shared_randomness(0, draws=1000)
    real = project_and_round(np.eye(1, d)[0], k, codebook, xi).weights[:, 0]
    assert stats.ks_2samp(real, simulated_cosines(codebook, d, k)).pvalue > 1e-3


def test_a_codebook_size_changes_only_the_rounding_and_l_is_named_as_unused():
    planned, own = prepare(DEFAULT), prepare(replace(DEFAULT, codebook_size=4, L=0.5))
    assert own.plan.parameters == planned.plan.parameters | {"codebook_size": 4}
    assert own.plan.predicted_agreement > planned.plan.predicted_agreement
    assert count_pair(own, 0).mean_error > count_pair(planned, 0).mean_error
    assert own.warnings == ("Rounding by codebook has no use for L, so it ran without.",)
    assert "no use for blocks" in prepare(Settings(blocks=2)).warnings[0]


def test_it_says_so_where_no_codebook_is_fine_enough():
    (warning,) = prepare(replace(DEFAULT, data="near-margin", d=20, tau=0.05)).warnings
    assert "box rounding" in warning


@pytest.mark.parametrize("threads", ["1", "3"])
def test_a_link_gives_its_fingerprints_in_another_process_with_other_threads(threads):
    query = link_query(prepare(replace(DEFAULT, blocks=2)), 1)
    flags = [word for name, text in parse_qsl(query) for word in (f"--{name}", text)]
    printed = subprocess.check_output(
        [sys.executable, "-m", "replhalf_core", "run", "--json", *flags],
        env=os.environ | {"REPLHALF_THREADS": threads, "OPENBLAS_NUM_THREADS": threads},
    )
    here = run_pair(read_link(dict(parse_qsl(query))).settings, 1)
    assert json.loads(printed)["fingerprints"] == here["fingerprints"]
    assert here["plan"]["blocks"] == 2


def test_no_table_of_all_scores_is_held():
    z, codebook = np.ones((400, 1000)), Codebook(blocks=13, codebook_size=4096)
    codebook.round(shared_randomness(0), z[:1])
    tracemalloc.start()
    codebook.round(shared_randomness(0, draws=400), z)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * z.nbytes
