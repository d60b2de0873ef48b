"""The teachers' page: its links open, and its answers are what they open on."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from replhalf_core.measurement.count import count_agreement, count_pair
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.sharing import read_link

PAGE = (Path(__file__).resolve().parents[4] / "docs/teaching.md").read_text(encoding="utf-8")


def links(text):
    queries = re.findall(r"\(http://localhost:8501/\?([^)]+)\)", text)
    return [read_link(dict(parse_qsl(query))) for query in queries]


def exercise(number):
    (section,) = re.findall(rf"### {number}\. (.*?)\n##", PAGE, re.DOTALL)
    question, answer = section.split("**Answer.**")
    return [prepare(link.settings) for link in links(question)], " ".join(answer.split())


def test_every_link_is_understood():
    assert [link.problems for link in links(PAGE) if link.problems] == []
    assert len(links(PAGE)) > 10


def test_the_fingerprints():
    experiments, answer = exercise(1)
    usual, other_seed = re.findall("`(.+?)`", answer)
    found = [count_pair(experiment, 0).fingerprints for experiment in experiments]
    assert found == [(usual, usual), (usual, usual), (other_seed, other_seed)]


@pytest.mark.parametrize(("number", "share"), [(2, lambda a: a), (4, lambda a: 1 - a)])
def test_the_counted_agreements(number, share):
    experiments, answer = exercise(number)
    shares = [share(count_agreement(experiment).agreement) for experiment in experiments]
    assert "{:.0%}, {:.0%} and {:.0%} of trials".format(*shares) in answer


def test_the_plans():
    experiments, answer = exercise(5)
    samples = [float(f"{experiment.plan.samples:.2g}") for experiment in experiments]
    assert "{:,.0f}, {:,.0f} and {:,.0f} samples".format(*samples) in answer
    assert (
        "k = {}, {} and {}.".format(*(experiment.averaging.recipe.k for experiment in experiments))
        in answer
    )
