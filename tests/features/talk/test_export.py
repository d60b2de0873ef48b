from dataclasses import replace

import pytest

from replhalf_core.features.talk.computing import budget
from replhalf_core.features.talk.pictures.building import build
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.pictures.layouts import OWN_ROWS_NOTICE
from replhalf_core.features.talk.pictures.ready_talk import ready_talk
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import STAGES, Settings
from replhalf_core.measurement.trace import trace_pair
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import no_tick

SMALL = Settings(d=4, tau=0.5, data="clouds", batch_size=8)


@pytest.fixture(autouse=True)
def few_pairs(monkeypatch):
    monkeypatch.setattr(budget, "_FEWEST_PAIRS", 2)
    monkeypatch.setattr(budget, "_MOST_PAIRS", 6)


def exported(settings, chapters=(), pair=0):
    gallery = Gallery(no_tick)
    return build(ready_talk(settings, chapters, pair, gallery), gallery)


def stages_of(*arguments, **more):
    return {stage.id: stage for stage in exported(*arguments, **more).deck.stages}


def badges(step):
    marks = [mark for panel in step.frames[-1].panels for mark in panel.marks]
    return {getattr(mark, "fingerprint", "") for mark in marks}


def test_the_picked_chapters_stand_round_the_walkthrough_in_order():
    ids = [id for id in stages_of(SMALL, [8, 7, 4, 7]) if id != "failure"]
    assert ids == ["title", "batch", "by-hand", "setting", *STAGES, "count", "theorem"]


@pytest.mark.parametrize("chapter", [0, 9, "why", 1.5])
def test_an_unknown_chapter_is_refused(chapter):
    with pytest.raises(InputError, match="from 1 to 8"):
        exported(SMALL, [chapter])


def test_a_learner_without_a_walkthrough_is_refused():
    with pytest.raises(InputError, match="svm or sgd"):
        exported(replace(SMALL, learner="constant"))


def test_each_grid_length_shows_its_own_count_and_its_own_fingerprints():
    stages = stages_of(SMALL, pair=3)
    (control,) = stages["verdict"].controls
    assert float(control.options[control.default]) == prepare(SMALL).plan.recipe.grid.L
    for option, length in enumerate(control.options):
        experiment = prepare(replace(SMALL, L=float(length)))
        counted = count_agreement(experiment, pairs=6)
        for id in ("rounding", "verdict", "count"):
            *_, agreement, error = stages[id].variants[option,][-1].figures
            assert agreement.value == f"{counted.agreement:.1%}"
            assert all(f"{end:.1%}" in agreement.note for end in counted.interval)
            assert float(error.value[:-1]) == pytest.approx(100 * counted.error, rel=0.05)
        assert set(counted.results[3].fingerprints) <= badges(
            stages["verdict"].variants[option,][-1]
        )


def test_the_failed_pair_is_the_first_that_the_count_found():
    fine = replace(SMALL, L=0.02)
    failed = next(pair for pair in count_agreement(prepare(fine), 6).results if not pair.agree)
    assert set(failed.fingerprints) <= badges(stages_of(fine)["failure"].steps[-1])


def test_no_failure_is_shown_where_there_was_none():
    coarse = replace(SMALL, L=2.0, batches=4000)
    assert all(trace_pair(prepare(coarse), pair).agree for pair in range(6))
    assert "failure" not in stages_of(coarse)


def test_a_huge_plan_gives_a_small_file_that_says_it_ran_smaller(monkeypatch):
    monkeypatch.setattr(budget, "_MOST_PAIRS", 2)
    html = exported(Settings(d=1000, k=1000, batch_size=20, batches=10**9)).page
    assert len(html.encode()) < 10_000_000
    assert "The full plan needs 20 billion" in html
    assert OWN_ROWS_NOTICE not in html
