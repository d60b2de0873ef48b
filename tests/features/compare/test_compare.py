import io
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
import pytest

from replhalf_core.data.table import Table
from replhalf_core.features.compare.computing import comparison, findings, margins, search
from replhalf_core.features.compare.computing.comparison import (
    OPENING,
    compare_all,
    stream_comparison,
)
from replhalf_core.features.compare.computing.entries import ENTRIES, Group, entries_of
from replhalf_core.features.compare.computing.search import BUDGETS, SIZES
from replhalf_core.features.compare.computing.timing import time_runs
from replhalf_core.features.compare.pictures import slides
from replhalf_core.features.compare.pictures.measured import counts_chart
from replhalf_core.features.compare.pictures.styles import style_of
from replhalf_core.features.compare.ui.page import run_comparison
from replhalf_core.learners.averaging import choice
from replhalf_core.learners.nets.learner import NetLearner
from replhalf_core.learners.registry import LEARNERS
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.estimates import Estimate
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.rounding import Box
from replhalf_core.player.charts import two_panel_figure
from replhalf_core.player.marks import Points, Text
from replhalf_core.runtime.workers import no_tick

BUDGET = BUDGETS[0]


def final(learner, settings=OPENING):
    (result,) = compare_all(settings, learners=[learner])
    assert result.is_final
    return result


def timed(learner, settings=OPENING):
    *_, last = margins.time_margins(ENTRIES[learner], settings, no_tick)
    return last


@pytest.fixture(autouse=True)
def no_finished_rows():
    """Some tests change how rows are counted."""
    comparison._finished.clear()
    yield
    comparison._finished.clear()


def test_the_samples_needed_were_kept_and_the_size_below_was_not():
    result = final("net")
    needed, by_size = result.enough, {count.samples: count for count in result.counts}
    assert by_size[SIZES[SIZES.index(needed.samples) - 1]].verdict != "kept"
    again = count_agreement(
        prepare(replace(OPENING, learner="net", samples=needed.samples)), needed.pairs
    )
    assert again.verdict == "kept"
    assert again.agreement == needed.agreement.value
    assert result.samples_in_words == f"{needed.samples:,}"


def test_a_learner_that_does_not_get_there_reads_more_than_its_largest_miss():
    result = final("plain-sgd")
    assert (result.samples_in_words, result.timing) == ("more than 100,000", None)
    slow = final("plain-svm")
    assert slow.counts[-1].samples < BUDGET
    assert slow.samples_in_words == f"more than {slow.counts[-1].samples:,}"
    assert "A larger budget" in slow.obstacle


def test_a_count_that_runs_out_of_budget_is_undecided_and_no_miss(monkeypatch):
    monkeypatch.setattr(search, "_PLAIN_SECONDS", 0)
    result = final("plain-svm", replace(OPENING, d=2, data="near-margin"))
    undecided = [count for count in result.counts if count.verdict == "undecided"]
    assert undecided
    assert result.enough is None
    assert all(result.decisive.samples < count.samples for count in undecided)
    assert result.obstacle.startswith("Undecided at")


def test_the_headline_sets_this_paper_against_earlier_work_whoever_needs_fewest():
    results = compare_all(OPENING, learners=["net", "boost-box", "svm"])
    svm, boosting, net = (result.enough.samples for result in results)
    assert net < svm < boosting
    missed = results[1].too_few.samples
    assert findings.headline(results) == (
        f"{svm:,} samples are enough for this paper's algorithm. Earlier work still fails with "
        f"{missed:,} ({missed // svm:,} times as many), and succeeds with {boosting:,}."
    )
    assert findings.remarks(results)[0].startswith(f"{net} samples are enough for one of")
    assert (
        findings.headline(results[:1]) == f"{svm:,} samples are enough for this paper's algorithm."
    )
    beaten = [replace(results[0], counts=results[1].counts[:1]), results[1]]
    assert "samples are too few for this paper's algorithm." in findings.headline(beaten)
    words = [
        m.text
        for m in slides.samples_step(results, prepare(OPENING)).frames[0].panels[0].marks
        if type(m) is Text
    ]
    assert any(each.startswith(f"{net}, in time exponential") for each in words)


def test_the_headline_waits_for_the_whole_of_a_group():
    sgd, still_counting = final("sgd"), search.Result(ENTRIES["svm"])
    assert findings.headline([sgd]).endswith("are enough for this paper's algorithm.")
    assert findings.headline([still_counting, sgd]).startswith("No verdict so far")


def test_another_rounding_stands_beside_the_papers():
    entries = entries_of(("svm", "net"), "box")
    assert [(entry.name, entry.group) for entry in entries] == [
        ("svm", Group.PAPER),
        ("net", Group.EXPONENTIAL),
        ("svm-box", Group.OTHER_GRID),
    ]
    assert [entry.settings(OPENING).rounding for entry in entries[::2]] == ["alon-klartag", "box"]


def test_notes_hold_no_internal_name_and_no_advice_that_the_page_cannot_follow(monkeypatch):
    monkeypatch.setattr(margins, "MARGINS", (0.1,))
    refused = final("boost-foams", replace(OPENING, d=20))
    assert refused.samples_in_words == "did not run"
    assert refused.obstacle.startswith("It takes 2^d draws")
    assert refused.obstacle.endswith("this data has d = 20.")
    assert timed("net").obstacle.startswith("Not timed from τ = 0.1. It guesses directions")
    assert "Widen" not in timed("net").obstacle
    assert "larger budget" not in search._too_slow(10**7, BUDGETS[-1])


def test_the_chart_the_slide_and_the_csv_hold_the_counts():
    results = [final(name) for name in ("sgd", "net", "plain-sgd")]
    table = pd.read_csv(io.StringIO(findings.counts_csv(results)))
    figure = two_panel_figure(counts_chart(results, prepare(OPENING), BUDGET), "light")
    drawn = [trace for trace in figure.data if trace.error_y.visible and trace.yaxis == "y"]
    counted = table[["samples_per_run", "agreement"]].to_numpy()
    assert np.array([at for t in drawn for at in zip(t.x, t.y, strict=True)]) == pytest.approx(
        counted
    )
    assert list(table["promise_kept"]) == list(table["verdict"] == "kept")
    upper, _ = slides.curves_step(results, prepare(OPENING), BUDGET).frames[0].panels
    curves = [mark.at for mark in upper.marks if isinstance(mark, Points)]
    assert np.vstack(curves) == pytest.approx(counted)


def test_the_job_tells_a_learner_that_has_not_started_from_one_that_has():
    steps = stream_comparison(OPENING, ["sgd", "net"], BUDGET, no_tick)
    words = [[each.samples_in_words for each in step.results] for step in [*islice(steps, 2)]]
    assert words == [["not started", "not started"], ["not finished", "not started"]]


def test_a_near_tie_is_passed_over_for_a_size_that_is_kept(monkeypatch):
    def judged(experiment, tick):
        samples = experiment.plan.samples
        verdict = "missed" if samples < 50 else "undecided" if samples < 100 else "kept"
        return search.Count(samples, 20, *[Estimate(0.79, 0.7, 0.9)] * 3, verdict)

    monkeypatch.setattr(search, "count_size", judged)
    result = final("net")
    assert (result.too_few.samples, result.enough.samples) == (30, 100)


def test_adding_a_rounding_keeps_the_finished_rows():
    *_, before = stream_comparison(OPENING, ["svm"], BUDGET, no_tick)
    added = next(stream_comparison(replace(OPENING, rounding="codebook"), ["svm"], BUDGET, no_tick))
    assert (added.results[:1], added.timings[:1]) == (before.results, before.timings)
    assert added.results[1].samples_in_words == "not started"
    for other in (replace(OPENING, rho=0.3), replace(OPENING, seed=1), replace(OPENING, d=5)):
        assert not next(stream_comparison(other, ["svm"], BUDGET, no_tick)).results[0].counts


@pytest.mark.parametrize("like", [Box, Codebook])
def test_a_rounding_that_is_added_by_the_guide_is_compared(monkeypatch, like):
    kind = type("New", (like,), {"name": "new", "label": "New"})
    planner = choice.GridChoice(kind) if like is Box else choice.CodebookChoice()
    monkeypatch.setitem(ROUNDINGS, "new", kind)
    monkeypatch.setitem(choice._CHOICES, "new", planner)
    monkeypatch.setitem(SETTINGS["rounding"].choices, "new", "New")  # Read from the catalogue.
    monkeypatch.setattr(margins, "MARGINS", (0.8,))
    settings = replace(OPENING, rounding="new")
    *_, page = run_comparison(settings, (), ("svm",), BUDGET, "light", False, tick=no_tick)
    assert 'data-learner="svm-new"' in page["table"]
    assert page["outcome"] == "2 of 2 learners counted"
    assert ("The cells of New" in page["cells"]) == (like is Box)


def test_it_compares_on_a_table_of_ones_own_whatever_was_overridden():
    labels = np.resize([1, -1], 60)
    features = np.random.default_rng(0).normal(size=(60, 2)) + 6 * labels[:, np.newaxis]
    table = Table(features, labels, ("a", "b"), ("no", "yes"), "mine")
    settings = replace(OPENING, data="own", table=table, k=500, L=0.01, batches=3)
    assert all(
        each.enough for each in compare_all(settings, learners=["svm", "boost-box", "private"])
    )
    assert [run.tau for run in timed("svm", settings).runs] == list(margins.MARGINS)


def test_each_timing_is_of_a_whole_run_on_a_new_sample(monkeypatch):
    experiment = prepare(replace(OPENING, learner="net", samples=123))
    count_agreement(experiment, pairs=3)
    seen, pick = [], NetLearner.pick

    def noted(self, points, plan, xi, tick):
        seen.append((points.tobytes(), len(xi)))
        return pick(self, points, plan, xi, tick)

    monkeypatch.setattr(NetLearner, "pick", noted)
    timing = time_runs(experiment, no_tick)
    assert len(set(seen)) == len(timing.seconds) >= 3
    assert {draws for _, draws in seen} == {1}


def test_timing_ends_with_its_reason(monkeypatch):
    monkeypatch.setattr(margins, "MARGINS", (0.8, 0.21, 0.1))
    timings = timed("net")
    assert [run.tau for run in timings.runs] == [0.8]
    assert timings.obstacle.startswith("Not timed from τ = 0.21")


def test_every_learner_has_a_shape_of_its_own():
    styles = [style_of(ENTRIES[name]) for name in LEARNERS]
    assert len({(style["shape"], style["hollow"]) for style in styles}) == len(LEARNERS)
