import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from replhalf_core.data.table import Table
from replhalf_core.features.compare.computing import findings, margins
from replhalf_core.features.compare.computing.ladder import OPENING, RUNGS, climb, compare, entered
from replhalf_core.features.compare.computing.timing import time_runs
from replhalf_core.features.compare.pictures.looks import look_of
from replhalf_core.features.compare.pictures.measured import counts_figure
from replhalf_core.learners.nets.learner import FirstAccurate
from replhalf_core.learners.registry import LEARNERS
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.runtime.workers import no_tick

BUDGET = 100_000


def final(learner, settings=OPENING, budget=BUDGET):
    *_, standing = climb(entered(settings, learner), budget, no_tick)
    assert standing.is_final
    return standing


def test_the_samples_needed_were_counted_and_the_rung_below_failed():
    standing = final("net")
    needed, by_size = standing.needed, {count.samples: count for count in standing.counts}
    assert not by_size[RUNGS[RUNGS.index(needed.samples) - 1]].keeps_promise
    again = count_agreement(prepare(replace(OPENING, learner="net", samples=needed.samples)))
    assert again.verdict == "kept"
    assert again.agreement == needed.agreement.value
    assert needed.agreement.value - needed.agreement.low <= 0.02
    assert standing.verdict == f"{needed.samples:,}"


def test_a_learner_that_does_not_get_there_reads_more_than_its_largest_count():
    standing = final("plain-sgd")
    assert standing.counts[-1].samples == BUDGET
    assert (standing.verdict, standing.timing) == ("more than 100,000", None)
    slow = final("plain-svm")
    assert slow.counts[-1].samples < BUDGET
    assert slow.verdict == f"more than {slow.counts[-1].samples:,}"
    assert "Raise the budget" in slow.obstacle


def test_a_refusal_stands_beside_the_others():
    *_, last = compare(replace(OPENING, d=20), ["boost-foams", "constant"], BUDGET, no_tick)
    assert last["boost-foams"].verdict == "did not run"
    assert "stops at d = 16" in last["boost-foams"].obstacle
    assert last["constant"].verdict.startswith("never")
    assert findings.winners(last.values(), "box").startswith("None of these")


def test_the_winner_the_chart_and_the_csv_hold_the_counts():
    standings = [final(name) for name in ("sgd", "net", "plain-sgd")]
    sgd, net, _ = standings
    assert net.needed.samples < sgd.needed.samples
    assert f"Fewest samples: Net ({net.verdict})" in findings.winners(standings, "alon-klartag")
    table = pd.read_csv(io.StringIO(findings.counts_csv(standings)))
    figure = counts_figure(standings, prepare(OPENING), BUDGET, "light")
    drawn = [trace for trace in figure.data if trace.meta == "measured"]
    assert [x for trace in drawn for x in trace.x] == list(table["samples_per_run"])
    assert [y for trace in drawn for y in trace.y] == pytest.approx(list(table["agreement"]))
    assert list(figure.data[-1].x) == [sgd.needed.samples, net.needed.samples]


def test_it_compares_on_a_table_of_ones_own_whatever_was_overridden():
    labels = np.resize([1, -1], 60)
    features = np.random.default_rng(0).normal(size=(60, 2)) + 6 * labels[:, np.newaxis]
    table = Table(features, labels, ("a", "b"), ("no", "yes"), "mine")
    settings = replace(OPENING, data="own", table=table, k=500, L=0.01, batches=3)
    *_, last = compare(settings, ["svm", "boost-box", "private"], BUDGET, no_tick)
    assert all(standing.needed for standing in last.values())
    *_, timings_by_learner = margins.time_against_margin(settings, ["svm"], no_tick)
    assert [run.tau for run in timings_by_learner["svm"].runs] == list(margins.MARGINS)


def test_each_timing_is_of_a_whole_run_on_a_new_sample(monkeypatch):
    experiment = prepare(replace(OPENING, learner="net", samples=123))
    count_agreement(experiment, pairs=3)
    seen, pick = [], FirstAccurate.pick

    def noted(self, points, plan, xi, tick):
        seen.append((points.tobytes(), len(xi)))
        return pick(self, points, plan, xi, tick)

    monkeypatch.setattr(FirstAccurate, "pick", noted)
    timing = time_runs(experiment, no_tick)
    assert len(set(seen)) == len(timing.seconds) >= 3
    assert {draws for _, draws in seen} == {1}


def test_a_timings_ends_with_its_reason(monkeypatch):
    monkeypatch.setattr(margins, "MARGINS", (0.8, 0.21, 0.1))
    *_, timings_by_learner = margins.time_against_margin(OPENING, ["net"], no_tick)
    assert [run.tau for run in timings_by_learner["net"].runs] == [0.8]
    assert timings_by_learner["net"].obstacle.startswith("Not timed from τ = 0.21")
    monkeypatch.setattr(margins, "MARGINS", (0.1,))
    *_, timings_by_learner = margins.time_against_margin(OPENING, ["net"], no_tick)
    assert "guesses a run" in timings_by_learner["net"].obstacle


def test_every_learner_has_a_shape_of_its_own():
    assert len({look_of(name).symbol for name in LEARNERS}) == len(LEARNERS)
