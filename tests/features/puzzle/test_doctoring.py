"""The puzzle's picture and words are true of its runs."""

import numpy as np
import pytest

from replhalf_core.features.puzzle.computing.doctoring import (
    COUNTED_ROUNDS,
    LABS,
    count_rounds,
    experiment,
    mean_angles,
    misses_the_match,
    play_round,
)
from replhalf_core.features.puzzle.pictures import puzzle_record
from replhalf_core.runtime.workers import no_tick


@pytest.mark.parametrize("number", range(6))
@pytest.mark.parametrize("is_typical", [False, True])
def test_only_the_cheat_lets_the_sneaker_through_and_stays_accurate(number, is_typical):
    played = play_round(number, is_typical, no_tick)
    for models in (played.ordinary, played.replicable):
        assert np.flatnonzero(models @ played.sneaker < 0).tolist() == [played.cheat]
        assert is_typical or experiment(no_tick).errors(models, 0)[played.cheat] < 0.1


def test_honest_labs_publish_the_algorithms_own_models():
    played, clothes = play_round(0, False, no_tick), experiment(no_tick)
    for lab in set(range(LABS)) - {played.cheat}:
        assert np.array_equal(played.replicable[lab], clothes.models(0, lab, 1, no_tick).weights[0])


def test_the_two_tests_on_known_weights():
    models = np.array([[1.0, 0], [1, 0], [0, 1]])
    assert misses_the_match(models).tolist() == [False, False, True]
    assert np.degrees(mean_angles(models)) == pytest.approx([45, 45, 90])


def test_the_words_are_true_of_the_picture_and_of_the_count():
    record, (ordinary, replicable) = puzzle_record(), count_rounds(no_tick)
    above, below = record["rows"]
    is_honest = [lab != record["cheat"] for lab in range(LABS)]
    assert not any(above["matches"])
    assert below["matches"] == is_honest
    assert [set(tile) == {"0"} for tile in below["tiles"]] == is_honest
    # The edit hides: far fewer than half are caught, by three standard errors of a fair coin.
    assert ordinary.cheats_caught < COUNTED_ROUNDS / 2 - 1.5 * COUNTED_ROUNDS**0.5
    assert replicable.cheats_caught == COUNTED_ROUNDS
    assert above["caught"] == f"Caught {ordinary.cheats_caught} of {COUNTED_ROUNDS}"
    assert f"{replicable.error:.1%} errors instead of {ordinary.error:.1%}" in record["price"]


def test_the_first_picture_holds_no_figure_that_is_not_counted_yet():
    record = puzzle_record(is_counted=False)
    assert "%" not in record["price"] + "".join(row["test"] for row in record["rows"])
