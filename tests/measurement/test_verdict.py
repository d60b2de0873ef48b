import numpy as np
import pytest

from replhalf_core.measurement.interval import MOST_PAIRS, rate_interval
from replhalf_core.measurement.verdict import judge, progress_to_kept

COUNTS = 600
# 5%, and three standard errors of a share of this many counts.
MOST_WRONG = 0.05 + 3 * np.sqrt(0.05 * 0.95 / COUNTS)


def beta(weight):
    return lambda rng, mean: rng.beta(weight * mean, weight * (1 - mean), MOST_PAIRS)


def rare_failures(rng, mean):
    share = (1 - mean) / 5
    return (rng.random(MOST_PAIRS) >= share) * mean / (1 - share)


PAIR_RATES = {
    "alike, as in many dimensions": beta(1000),
    "skewed, as in the plane": beta(10),
    "all or nothing": lambda rng, mean: 1.0 * (rng.random(MOST_PAIRS) < mean),
    "alike, but for rare pairs that never agree": rare_failures,
}


def counts_of(law, mean, draws, counts=COUNTS):
    rng = np.random.default_rng(0)
    return [rng.binomial(draws, law(rng, mean)) for _ in range(counts)]


@pytest.mark.parametrize("law", PAIR_RATES.values(), ids=PAIR_RATES)
@pytest.mark.parametrize(("target", "draws"), [(0.9, 100), (0.98, 500), (0.6, 10), (0.9, 1)])
def test_a_rate_just_below_the_target_is_rarely_kept_wherever_the_count_stops(law, target, draws):
    # Evidence never falls, so this takes in every count that could stop as kept before the cap.
    ever = [
        progress_to_kept(row, draws, target) >= 1 for row in counts_of(law, target - 1e-4, draws)
    ]
    assert np.mean(ever) <= MOST_WRONG


def test_the_interval_alone_would_fail_that_simulation():
    def is_ever(test):
        rows = counts_of(rare_failures, 0.9 - 1e-4, 100, counts=200)
        return np.mean([any(test(row[:pairs]) for pairs in range(20, 400, 20)) for row in rows])

    assert is_ever(lambda row: rate_interval(row, 100)[0] >= 0.9) > 0.3
    assert is_ever(lambda row: judge(row, 100, 0.9) == "kept") <= 0.05 + 3 * np.sqrt(0.05 / 200)


@pytest.mark.parametrize("law", PAIR_RATES.values(), ids=PAIR_RATES)
def test_a_rate_just_above_the_target_is_rarely_missed(law):
    looks = (5, 20, 100, 400, MOST_PAIRS)
    rows = counts_of(law, 0.9 + 1e-4, 100)
    assert (
        np.mean([any(judge(row[:n], 100, 0.9) == "missed" for n in looks) for row in rows]) <= 0.05
    )


@pytest.mark.parametrize(
    ("mean", "draws", "pairs", "verdict"),
    [(0.915, 100, 300, "kept"), (0.885, 100, 150, "missed"), (0.97, 1, 250, "kept")],
)
def test_a_rate_that_is_clear_of_the_target_is_decided(mean, draws, pairs, verdict):
    rows = counts_of(beta(1000), mean, draws, counts=100)
    assert np.mean([judge(row[:pairs], draws, 0.9) == verdict for row in rows]) >= 0.9


def test_kept_is_taken_back_if_the_interval_comes_to_reach_below_the_target():
    assert judge([100] * 50, 100, 0.9) == "kept"
    assert judge([100] * 50 + [0] * 5, 100, 0.9) == "undecided"
