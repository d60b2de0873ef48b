"""Any setting, and any link, gives a true result or a clear message, with bounded work."""

import json
import tracemalloc
from contextlib import contextmanager

import numpy as np
from hypothesis import example, given
from hypothesis import settings as examples
from hypothesis import strategies as st

from replhalf_core import InputError, Settings
from replhalf_core.data.catalogue import OWN
from replhalf_core.features.walkthrough.pictures import walkthrough_deck
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.reports import measurement_report
from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.measurement.sharing import read_link
from replhalf_core.measurement.trace import trace_pair
from replhalf_core.player import encode_deck

# Time is capped through the counted cost and the samples drawn, so that no clock is involved.
MOST_PREDICTED_SECONDS, MOST_NUMBERS, MOST_BYTES = 4, 6e8, 400e6
HOSTILE = [
    "nan",
    "inf",
    "-inf",
    "1e308",
    "-1",
    "0",
    "",
    " ",
    "text",
    "9" * 5000,
    "1.5",
    "<b>",
    "\0",
]


def allowed_texts(setting):
    if setting.choices:
        return st.sampled_from([name for name in setting.choices if name != OWN])
    if setting.kind is bool:
        return st.sampled_from(["on", "off"])
    if setting.kind is str:
        return st.sampled_from(["1,2", "2", "3,8"])
    between = st.integers if setting.kind is int else st.floats
    extremes = st.sampled_from([setting.low, setting.high])
    return (extremes | between(setting.low, setting.high)).map(str)


def links(texts):
    return st.fixed_dictionaries({}, optional={name: texts(SETTINGS[name]) for name in SETTINGS})


@contextmanager
def memory_cap():
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < MOST_BYTES
    finally:
        tracemalloc.stop()


def check(settings):
    try:
        experiment = prepare(settings).live()
    except InputError as error:
        assert len(str(error).split(". ")) >= 2, "a cause and a remedy"  # noqa: PT017
        return
    assert experiment.plan.seconds <= MOST_PREDICTED_SECONDS
    assert experiment.plan.samples * experiment.population.d <= MOST_NUMBERS
    counted = count_agreement(experiment, pairs=1)
    report = json.loads(json.dumps(measurement_report(counted, 0.0), allow_nan=False))
    assert 0 <= report["agreement_low"] <= report["agreement"] <= report["agreement_high"] <= 1
    assert 0 <= report["error"] <= 1
    if settings.learner in ("svm", "sgd"):
        trace = trace_pair(experiment)
        assert trace.agree == counted.results[0].agree
        assert np.isfinite(trace.runs[0].weights).all()
        json.dumps(encode_deck(walkthrough_deck(trace)), allow_nan=False)


@examples(max_examples=60)
@given(links(allowed_texts), st.sampled_from(["svm", "sgd", None]))
@example({"d": "1000", "tau": "0.05", "eps": "0.01", "rho": "0.01", "L": "0.01"}, "svm")
@example({"d": "1000", "tau": "0.05", "eps": "0.01", "data": "near-margin"}, "sgd")
@example({"d": "2", "tau": "0.9", "eps": "0.3", "rho": "0.5", "L": "2"}, "svm")
@example({"d": "2", "tau": "0.05", "data": "near-margin", "batch-size": "1000000"}, "svm")
@example({"d": "3", "k": "4"}, "svm")
@example({"k": "1", "batches": "1", "batch-size": "1"}, "sgd")
def test_the_whole_range_of_the_settings(parameters, learner):
    with memory_cap():
        check(read_link(parameters | ({"learner": learner} if learner else {})).settings)


@given(links(lambda setting: st.sampled_from(HOSTILE) | st.text(max_size=8)))
def test_a_hostile_value_is_either_valid_or_explained(parameters):
    link = read_link(parameters)
    for name, text in parameters.items():
        setting = SETTINGS[name]
        value = getattr(link.settings, setting.attribute)
        if any(problem.startswith(f"{name} ") for problem in link.problems):
            assert value == getattr(Settings(), setting.attribute)
        else:
            assert value == setting.parse(text)
    assert all(len(problem) < 300 for problem in link.problems)
