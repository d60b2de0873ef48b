from dataclasses import replace

import pytest

from replhalf_core import Settings
from replhalf_core.features.walkthrough.computing import sizes
from replhalf_core.features.walkthrough.computing.opening_pair import opening_pair, shows_lesson
from replhalf_core.features.walkthrough.pictures.scoreboard import scoreboard_html
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.rounding_range import predicted_range
from replhalf_core.measurement.trace import trace_pair

SMALL = Settings(d=20, tau=0.5, rho=0.2)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_opens_on_the_first_pair_that_shows_its_lesson(name):
    preset = PRESETS[name]
    experiment = prepare(preset.settings)
    pair = opening_pair(preset, experiment)
    shown = [shows_lesson(preset, trace_pair(experiment, index)) for index in range(pair + 1)]
    assert shown == [False] * pair + [True]
    assert trace_pair(experiment, pair).agree == (name != "too-fine")


@pytest.mark.parametrize("settings", [Settings(tau=0.1), Settings(d=1000)])
def test_a_plan_of_a_few_seconds_is_run_unasked(settings):
    asked = prepare(settings)
    assert sizes.size_to_show(asked, in_full=False) is asked


def test_a_longer_plan_waits_to_be_asked_for_and_its_smaller_run_is_known_from_its_link():
    asked = prepare(Settings(rho=0.01))
    smaller = sizes.size_to_show(asked, in_full=False)
    assert sizes.size_to_show(asked, in_full=True) is asked
    linked = prepare(smaller.pinned())
    assert (linked.is_undersized, linked.planned_samples) == (True, asked.plan.samples)
    assert all(0 < each.plan.seconds <= sizes.UNASKED_SECONDS for each in sizes.other_sizes(linked))
    assert sizes.predicted_curve(linked)[-1] == (asked.plan.samples, asked.plan.predicted_agreement)


def test_a_fine_grid_or_one_batch_short_is_not_undersized():
    batches = prepare(Settings()).averaging.n_batches
    assert not prepare(Settings(batches=batches - 1, L=0.01)).is_undersized


@pytest.mark.parametrize(
    ("rounding", "name"), [("alon-klartag", "L"), ("codebook", "codebook_size")]
)
def test_the_predicted_range_holds_the_plan_and_ends_where_agreement_falls_short(rounding, name):
    settings = replace(SMALL, rounding=rounding)
    experiment = prepare(settings)
    low, high = predicted_range(experiment)
    assert low <= experiment.plan.parameters[name] <= high
    inside, outside = (low, low - 0.01) if name == "L" else (high, 2 * high)
    agreements = [
        prepare(replace(settings, **{name: each})).plan.predicted_agreement
        for each in (inside, outside)
    ]
    assert agreements[0] >= 1 - settings.rho > agreements[1]


def test_counts_keep_the_error_within_the_range_of_l_and_miss_it_beyond():
    low, high = predicted_range(prepare(SMALL))
    inside, beyond = (prepare(replace(SMALL, L=L)) for L in ((low + high) / 2, 1.3 * high))
    assert count_agreement(inside, 30).within_eps_interval[1] >= 0.95
    assert count_agreement(beyond, 30).within_eps_interval[1] < 0.95


def test_no_mark_is_given_before_there_is_a_verdict():
    count = count_agreement(prepare(SMALL))
    assert scoreboard_html(count, None, counting=False).count("✓") == 2
    assert not {"✓", "✗"} & set(scoreboard_html(count.first(2), None, counting=True))
