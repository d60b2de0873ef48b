"""Any setting, and any link, gives a true result or a clear message, with bounded work."""

import json
import re
import tracemalloc
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from replhalf_core import InputError, Settings
from replhalf_core.data.catalogue import OWN
from replhalf_core.features.walkthrough.pictures import scene_stages
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.reports import measurement_report
from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.measurement.sharing import read_link

# Time is capped through the counted cost and the samples drawn, so that no clock is involved.
MOST_PREDICTED_SECONDS, MOST_NUMBERS, MOST_BYTES = 4, 6e8, 400e6
# Any problem made of these alone has a plan.
NEVER_REFUSED = {"d", "tau", "eps", "rho", "L", "seed", "data-seed", "noise", "drift", "turn"}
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


def check(parameters):
    settings = read_link(parameters).settings
    try:
        experiment = prepare(settings).live()
    except InputError as error:
        refusal = str(error)
        assert parameters.keys() - NEVER_REFUSED, refusal
        assert re.search(r"\. (Use|Raise|Lower|Set|Give|Name)\b[^.]", refusal), refusal
        return
    assert experiment.plan.seconds <= MOST_PREDICTED_SECONDS
    assert experiment.plan.samples * experiment.population.d <= MOST_NUMBERS
    counted = count_agreement(experiment, pairs=1)
    report = json.loads(json.dumps(measurement_report(counted, 0.0), allow_nan=False))
    assert 0 <= report["agreement_low"] <= report["agreement"] <= report["agreement_high"] <= 1
    assert 0 <= report["error"] <= 1
    if settings.learner in ("svm", "sgd"):
        json.dumps(scene_stages(experiment, labs=2)[0].steps[0].widget.data, allow_nan=False)


@examples(max_examples=60)
@given(links(allowed_texts), st.sampled_from(["svm", "sgd", None]))
def test_the_whole_range_of_the_settings(parameters, learner):
    with memory_cap():
        check(parameters | ({"learner": learner} if learner else {}))


@pytest.mark.parametrize(
    "parameters",
    [
        {"d": "1000", "tau": "0.05", "eps": "0.01", "rho": "0.01", "L": "0.01"},
        {"d": "1000", "tau": "0.05", "eps": "0.01", "data": "near-margin", "learner": "sgd"},
        {"d": "2", "tau": "0.9", "eps": "0.3", "rho": "0.5", "L": "2"},
        {"d": "2", "tau": "0.05", "data": "near-margin", "batch-size": "1000000"},
        {"k": "1", "batches": "1", "batch-size": "1", "learner": "sgd"},
    ],
)
def test_the_corners_run(parameters):
    prepare(read_link(parameters).settings)  # None of these is refused.
    with memory_cap():
        check(parameters)


def test_a_refusal_names_the_value_and_what_to_use():
    with pytest.raises(InputError, match=r"k is 4.*\b3\b"):
        prepare(Settings(d=3, k=4))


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
