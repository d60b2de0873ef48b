from dataclasses import replace

import pytest

from replhalf_core.features.talk.computing import budget
from replhalf_core.features.talk.pictures.building import build
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.pictures.layouts import OWN_ROWS_NOTICE
from replhalf_core.features.talk.pictures.ready_talk import ready_talk
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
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


def test_the_picked_chapters_stand_round_the_walkthrough_in_order():
    ids = [id for id in stages_of(SMALL, [8, 7, 4, 7]) if id != "failure"]
    scene = ["labs", "batches", "average", "projection", "rounding", "verdict", "map"]
    assert ids == ["title", "batch", "by-hand", "setting", *scene, "count", "theorem"]


@pytest.mark.parametrize("chapter", [0, 10, "why", 1.5])
def test_an_unknown_chapter_is_refused(chapter):
    with pytest.raises(InputError, match="from 1 to 9"):
        exported(SMALL, [chapter])


def test_a_learner_without_a_walkthrough_is_refused():
    with pytest.raises(InputError, match="svm or sgd"):
        exported(replace(SMALL, learner="constant"))


def test_the_scene_holds_the_count_of_every_grid_length_for_the_pair_asked_for():
    stages = stages_of(SMALL, pair=3)
    record = stages["rounding"].steps[0].widget.data
    assert record["pair"] == 3
    for length in record["rounding"]["values"][::5]:
        shown = record["counts"][f"{record['batches']}/{length:g}"]
        counted = count_agreement(prepare(replace(SMALL, L=length)), shown["pairs"])
        assert shown["agreement"] == pytest.approx(counted.agreement, abs=1e-6)


def test_the_failed_pair_is_the_first_that_the_count_found():
    fine = replace(SMALL, L=0.02)
    failed = next(pair for pair in count_agreement(prepare(fine), 6).results if not pair.agree)
    assert stages_of(fine, pair=5)["failure"].steps[-1].widget.data["pair"] == failed.index


def test_no_failure_is_shown_where_there_was_none():
    coarse = replace(SMALL, L=2.0, batches=4000)
    assert all(pair.agree for pair in count_agreement(prepare(coarse), 6).results)
    assert "failure" not in stages_of(coarse)


def test_a_huge_plan_gives_a_small_file_that_says_it_ran_smaller(monkeypatch):
    monkeypatch.setattr(budget, "_MOST_PAIRS", 2)
    html = exported(Settings(d=1000, k=1000, batch_size=20, batches=10**9)).page
    assert len(html.encode()) < 10_000_000
    assert "The full plan needs 20 billion" in html
    assert OWN_ROWS_NOTICE not in html
