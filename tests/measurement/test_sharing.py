import json
import shlex
import subprocess
import sys
from urllib.parse import parse_qsl

import pytest

from replhalf_core import Settings
from replhalf_core.cli import main
from replhalf_core.measurement.count import count_pair
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import SETTINGS, UNALTERED
from replhalf_core.measurement.sharing import command, link_query, read_link, snippet

every_kind = pytest.mark.parametrize(
    "settings",
    [
        Settings(d=7, seed=3, data_seed=4, rounding="box"),
        Settings(data="wine", classes="1", learner="sgd", samples=4000, jitter=False),
    ],
    ids=["synthetic", "real"],
)


def on_screen(experiment, pair):
    return list(count_pair(experiment, pair).fingerprints)


@every_kind
def test_a_link_spells_out_everything_and_opens_the_same_pair(settings):
    parameters = dict(parse_qsl(link_query(prepare(settings), 5)))
    assert parameters.keys() == {*SETTINGS, "pair"} - UNALTERED.keys()
    assert "auto" not in [parameters[name] for name in ("k", "L", "batches", "batch-size")]
    link = read_link(parameters)
    assert link.problems == ()
    assert on_screen(prepare(link.settings), link.pair) == on_screen(prepare(settings), 5)


@every_kind
def test_the_code_that_is_shown_reproduces_the_fingerprints(settings, capsys):
    experiment = prepare(settings)
    printed = subprocess.check_output([sys.executable, "-c", snippet(experiment, 2)], text=True)
    assert printed.strip() == str(on_screen(experiment, 2))
    assert main([*shlex.split(command(experiment, 2))[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["fingerprints"] == on_screen(experiment, 2)


def test_a_bad_value_is_explained_and_the_good_ones_are_kept():
    link = read_link({"preset": "plane", "tau": "nan", "eps": "0.2", "pair": "-1"})
    assert (link.settings.d, link.settings.tau, link.settings.eps, link.pair) == (2, 0.3, 0.2, 0)
    assert link.problems == (
        "tau is 'nan'. Use a number from 0.05 to 0.9.",
        "pair is '-1'. Use a whole number from 0 to 1,000,000.",
    )


@pytest.mark.parametrize("data", ["own", __file__])
def test_a_link_cannot_name_a_file(data):
    link = read_link({"data": data})
    assert link.settings == Settings()
    assert len(link.problems) == 1


def test_a_link_can_trade_a_preset_s_samples_for_batches():
    link = read_link({"preset": "clothes-paper", "batches": "100", "samples": "auto"})
    assert (link.settings.batches, link.settings.samples, link.problems) == (100, None, ())
