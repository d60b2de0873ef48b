from dataclasses import replace

import pytest

from replhalf_core import Settings, measure, run_pair
from replhalf_core.features.walkthrough.computing import record, sizes
from replhalf_core.features.walkthrough.computing.counts import Counts
from replhalf_core.features.walkthrough.computing.details import about_count, about_run
from replhalf_core.features.walkthrough.computing.home_run import home_run
from replhalf_core.features.walkthrough.computing.opening_pair import opening_pair
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.ladder import ladder_of
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.runtime.workers import no_tick

SMALL = Settings(d=6, tau=0.5, rho=0.2)


def counted(settings, pairs):
    experiment = prepare(settings)
    counts = Counts(experiment, ladder_of(experiment))
    list(counts.count([("cell", pairs)], no_tick))
    return about_count(counts, False, no_tick)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_opens_on_the_first_pair_that_shows_its_lesson(name):
    preset = PRESETS[name]
    experiment = prepare(preset.settings)
    pair = opening_pair(preset, experiment)
    runs = [run_pair(preset.settings, index) for index in range(pair + 1)]
    ends = [
        (len(set(run["fingerprints"])) == 1, run["errors"][0] <= experiment.error_target)
        for run in runs
    ]
    assert ends.index((preset.labs_agree, preset.is_accurate)) == pair


@pytest.mark.parametrize("settings", [Settings(tau=0.1), Settings(d=1000)])
def test_a_plan_of_a_few_seconds_is_run_unasked_and_opens_before_its_labs_have_trained(settings):
    asked = prepare(settings)
    assert sizes.size_to_show(asked, in_full=False) is asked
    labs = next(home_run(settings, 0, False, tick=no_tick))["record"]["labs"]
    assert 2 <= len(labs) < record.MOST_LABS
    assert {lab["means"]["base64"] for lab in labs} == {""}


def test_a_longer_plan_waits_to_be_asked_for_and_its_link_says_the_same_of_the_smaller_run():
    asked = prepare(Settings(rho=0.01))
    smaller = sizes.size_to_show(asked, in_full=False)
    assert sizes.size_to_show(asked, in_full=True) is asked
    linked = prepare(smaller.pinned())
    (sent,), (received,) = (about_run(each, shown, 0, False, [])["notices"] for each, shown in
                            ((asked, smaller), (linked, linked)))  # fmt: skip
    assert sent["words"] == received["words"]
    assert "A smaller run" in sent["words"]
    assert ladder_of(linked) == ladder_of(smaller)


def test_a_fine_grid_or_one_batch_short_is_not_undersized():
    batches = prepare(Settings()).averaging.n_batches
    assert not prepare(Settings(batches=batches - 1, L=0.01)).is_undersized


def test_the_labs_and_the_ordinary_samples_do_not_depend_on_the_threads(monkeypatch):
    for threads in ("1", "16"):
        monkeypatch.setenv("REPLHALF_THREADS", threads)
        assert record.labs_to_show(prepare(Settings())) == 12
        assert record.ordinary_samples(prepare(Settings())) == prepare(Settings()).plan.samples
        assert record.labs_to_show(prepare(Settings(d=1000))) < 12


def test_the_job_ends_with_measure_s_count_and_a_map_that_reaches_past_the_plan():
    *_, parts = home_run(SMALL, 0, False, tick=no_tick)
    scene, counts, report = parts["record"], parts["count"]["counts"], measure(SMALL)
    own = counts[f"{scene['batches']}/{scene['rounding']['value']:g}"]
    assert (own["pairs"], own["verdicts"]) == (report["pairs"], ["kept", "kept"])
    assert own["agreement"] == pytest.approx(report["agreement"], abs=1e-6)
    assert len(counts) == len(scene["sizes"]) * len(scene["rounding"]["values"])
    assert scene["sizes"][-1] > scene["plannedBatches"]
    assert sum("verdicts" in count for count in counts.values()) == 1


def own_count(parts):
    return next(count for count in parts["count"]["counts"].values() if "verdicts" in count)


def test_the_figure_is_settled_before_any_larger_sample_is_drawn():
    parts = next(
        parts
        for parts in home_run(Settings(tau=0.3, data_seed=5), 0, False, tick=no_tick)
        if len(parts.get("count", {}).get("counts", ())) > 1
    )
    own = own_count(parts)
    assert max(own["agreement"] - own["low"], own["high"] - own["agreement"]) <= 0.03


def test_an_undecided_count_says_why_and_counts_on_to_its_verdict(monkeypatch):
    monkeypatch.setattr("replhalf_core.measurement.interval.MOST_PAIRS", 30)
    monkeypatch.setattr(f"{home_run.__module__}._VERDICT_SECONDS", 4)
    *earlier, parts = home_run(SMALL, 0, False, tick=no_tick)
    (notice,) = parts["count"]["notices"]
    assert "40 pairs of labs are too few" in notice["words"]
    assert notice["changes"] == {"pairs": "200"}
    assert not earlier[-1]["count"]["notices"]
    later = list(home_run(SMALL, 0, False, 1000, tick=no_tick))
    assert own_count(later[-1])["verdicts"] == ["kept", "kept"]
    assert not later[-1]["count"]["notices"]
    pairs = [own_count(each)["pairs"] for each in later if "count" in each]
    assert pairs == sorted(pairs)
    assert pairs[-1] < 1000  # It stops at the verdict.


def test_moving_on_the_map_keeps_the_runs_and_anything_else_does_not():
    def name(**changes):
        return record.runs_name(prepare(replace(SMALL, **changes)))

    assert name() == name(L=0.02, batches=3)
    others = [{"seed": 1}, {"data_seed": 1}, {"k": 2}, {"noise": 0.1}, {"without": "sharing"}]
    assert len({name(), *(name(**changes) for changes in others)}) == 1 + len(others)


@pytest.mark.parametrize("changes", [{"batches": 2}, {"without": "rounding"}, {"drift": 20}])
def test_a_run_that_the_promise_is_not_about_is_not_judged(changes):
    counts = counted(replace(SMALL, **changes), 12)["counts"].values()
    assert {"verdicts" in count for count in counts} == {False}


def test_a_step_that_does_not_help_says_so_and_one_that_does_stays_silent():
    (notice,) = counted(replace(SMALL, without="randomness"), 20)["notices"]
    lucky = replace(SMALL, without="randomness", turn=float(notice["changes"]["turn"]))
    on_edge = counted(lucky, 20)
    ((cell, whole),) = on_edge["wholeCounts"].items()
    assert on_edge["counts"][cell]["agreement"] < whole["agreement"]
    assert counted(replace(SMALL, without="sharing"), 20)["notices"] == []
