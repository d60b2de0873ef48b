import numpy as np
import pytest
from scipy import stats

from replhalf_core.measurement.interval import rate_interval

TRIALS = 1000
# 95%, less three standard errors of a share of this many trials.
LEAST_COVERAGE = 0.95 - 3 * np.sqrt(0.95 * 0.05 / TRIALS)

PAIR_RATES = {
    "alike, as in many dimensions": stats.beta(180, 20),
    "skewed, as in the plane": stats.beta(9, 1),
    "nearly always": stats.beta(50, 0.5),
    "hardly ever": stats.beta(0.5, 20),
    "anything": stats.uniform(),
    "all or nothing": stats.bernoulli(0.9),
}


@pytest.mark.parametrize("law", PAIR_RATES.values(), ids=PAIR_RATES)
@pytest.mark.parametrize(("pairs", "draws"), [(2, 100), (6, 1), (6, 100), (30, 100), (150, 10)])
def test_coverage(law, pairs, draws):
    generator = np.random.default_rng(0)
    counts = generator.binomial(draws, law.rvs((TRIALS, pairs), random_state=generator))
    intervals = np.array([rate_interval(row, draws) for row in counts])
    covered = (intervals[:, 0] <= law.mean()) & (law.mean() <= intervals[:, 1])
    assert covered.mean() >= LEAST_COVERAGE


def test_coverage_when_counting_stops_as_soon_as_it_is_tight():
    generator, covered = np.random.default_rng(1), 0
    for _ in range(TRIALS):
        counts = generator.binomial(100, generator.beta(18, 2, 400))
        for pairs in range(20, 400):
            (low, high), rate = rate_interval(counts[:pairs], 100), counts[:pairs].mean() / 100
            if max(rate - low, high - rate) <= 0.02:
                break
        covered += low <= 0.9 <= high
    assert covered / TRIALS >= LEAST_COVERAGE


def test_unanimous_pairs_count_once_each():
    assert rate_interval([100] * 20, 100) == pytest.approx((0.025 ** (1 / 20), 1))
    assert rate_interval([0] * 20, 100) == pytest.approx((0, 1 - 0.025 ** (1 / 20)))
