"""Each answer to a hard question is true of its count."""

import numpy as np
import pytest

from replhalf_core.features.lesson.computing import questions
from replhalf_core.features.lesson.computing.questions import PAIRS, SEEDS, TRIES
from replhalf_core.features.lesson.pictures import passage
from replhalf_core.measurement.pairs import count_pair
from replhalf_core.player.marks import Badge
from replhalf_core.runtime.workers import no_tick


def rows_of_badges(step):
    (panel,) = passage(9, step).figure.usual.frames[0].panels
    rows = {}
    for mark in panel.marks:
        if isinstance(mark, Badge):
            rows.setdefault(mark.id[0], set()).add(mark.fingerprint)
    return [len(each) for each in rows.values()]


def test_a_seed_repeats_an_ordinary_fit_only_on_the_same_data():
    assert rows_of_badges("seed") == [1, 8, 1]


def test_the_first_two_labs_of_the_room_are_the_counted_pair():
    room = questions.room(no_tick)
    assert np.sum(room.models[:, 1] == 0) == count_pair(room.experiment, 0, draws=SEEDS).matches


def test_a_larger_room_splits_more_often_but_most_labs_stay_together():
    together, largest = zip(*map(questions.room(no_tick).groups, (2, 12, 30, 100)), strict=True)
    assert list(together) == sorted(together, reverse=True)
    assert together[-1] > 0.5
    assert largest[0] == pytest.approx((1 + together[0]) / 2)
    assert largest[-1] > together[-1]


def test_a_tolerance_notices_drift_sooner():
    by_angle, by_match = questions.drift_noticed(3, no_tick)
    assert by_angle - by_match > 3 * 0.5 / PAIRS**0.5


def test_rounding_an_svm_works_only_along_an_axis():
    assert questions.rounded_svms(0.1, False, no_tick)[0] == 1
    assert questions.rounded_svms(0.1, True, no_tick)[0] < 0.5
    numbers = passage(9, "round-weights").figure.numbers
    best, ours = (float(numbers[name].rstrip("%")) / 100 for name in ("best", "agreement"))
    assert ours - best > 3 * (0.5 / (PAIRS * TRIES)) ** 0.5


def test_the_worst_seed_is_wrong_and_yet_replicates():
    room = questions.room(no_tick)
    assert room.errors.max() > room.experiment.error_target
    assert np.mean(room.models[room.errors.argmax()] == 0) > 0.5


def test_one_example_seldom_changes_the_model_but_can():
    assert 0 < questions.one_example_replaced(no_tick)[1].mean() < 0.01
    assert rows_of_badges("privacy") == [1, 2]
