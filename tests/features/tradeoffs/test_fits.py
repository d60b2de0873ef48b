import math
from dataclasses import replace

import numpy as np
import pytest

from replhalf_core.features.tradeoffs.computing import fits
from replhalf_core.features.tradeoffs.computing.findings import answer
from replhalf_core.features.tradeoffs.computing.points import Point
from replhalf_core.features.tradeoffs.computing.questions import GRID
from replhalf_core.features.tradeoffs.computing.study import Chart
from replhalf_core.measurement.count import Measurement, PairResult
from replhalf_core.measurement.estimates import mean_error
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.prediction import ErrorPrediction
from replhalf_core.measurement.settings import Settings

DRAWS = 100


@pytest.fixture(scope="module")
def make_point():
    """Points with made-up plans and counts, whose right answers are therefore known."""
    base = prepare(Settings(d=4, tau=0.6, batch_size=20))

    def make(x, matches=(), accurate=2 * DRAWS, errors=None, within=1.0, **plan):
        experiment = replace(base, plan=replace(base.plan, draws_per_pair=DRAWS, **plan))
        errors = np.zeros(len(matches)) if errors is None else errors
        results = tuple(
            PairResult(i, int(count), error, accurate, True, ("", ""), (0.0, 0.0), 0.0)
            for i, (count, error) in enumerate(zip(matches, errors, strict=True))
        )
        counted = Measurement(experiment, results) if results else None
        return Point(x, experiment, "", ErrorPrediction(0.0, within), measurement=counted)

    return make


@pytest.mark.parametrize(
    ("matches", "words"),
    [
        (100, "Both targets are predicted to hold for every L drawn up to 0.40."),
        (60, "At L = 0.2 the promise was missed: labs agreed 60.0% of the time, and 100.0% of"),
    ],
)
def test_counts_that_contradict_the_band_are_given(make_point, matches, words):
    points = [make_point(x, predicted_agreement=0.99) for x in (0.1, 0.4)]
    points.insert(1, make_point(0.2, [matches] * 100, predicted_agreement=0.99))
    said = answer(Chart(GRID, points), points[0].experiment)
    assert words in said
    assert ("counts differ" in said) == (matches == 60)


def test_a_kept_count_outside_the_band_is_given(make_point):
    points = [make_point(x, [100] * 100, predicted_agreement=0.5) for x in (0.1, 0.2)]
    said = answer(Chart(GRID, points), points[0].experiment)
    assert "which was no L. At L = 0.1 the promise was kept" in said


def test_the_slopes_interval_covers_the_truth_though_points_share_their_pairs(make_point):
    generator, trials, covered, widths = np.random.default_rng(0), 200, 0, []
    for _ in range(trials):
        shared = generator.gamma(4, 1 / 4, 30)
        points = [
            make_point(b, generator.binomial(DRAWS, 1 - np.minimum(1, shared * 0.2 / math.sqrt(b))))
            for b in (1, 2, 4, 8)
        ]
        law = fits.disagreement_law(points)
        covered += abs(law.exponent + 0.5) <= law.half_width
        widths.append(law.half_width)
    assert covered / trials >= 0.95 - 3 * math.sqrt(0.95 * 0.05 / trials)
    assert max(widths) < 0.25


def test_no_slope_is_fitted_through_saturated_or_empty_counts(make_point):
    usable = [make_point(b, [80] * 12) for b in (2, 4)]
    saturated, empty = make_point(1, [20] * 12, predicted_agreement=0.2), make_point(8, [100] * 12)
    assert fits.disagreement_law([saturated, *usable, empty]) is None


def test_the_window_lies_between_the_two_crossings(make_point):
    curve = [(0.1, 0.85, 1.0), (0.4, 0.95, 1.0), (1.6, 0.99, 0.9)]
    points = [make_point(x, predicted_agreement=a, within=w) for x, a, w in curve]
    assert fits.predicted_window(points) == pytest.approx((0.2, 0.8), rel=0.01)
    never = [make_point(x, predicted_agreement=a, within=0.9) for x, a, _ in curve]
    assert fits.predicted_window(never) is None


@pytest.mark.parametrize(
    ("matches", "accurate", "verdict"),
    [
        ([], 200, None),
        ([95] * 3, 200, "undecided"),
        ([95] * 80, 200, "kept"),
        ([85] * 80, 200, "missed"),
        ([95] * 80, 180, "missed"),
    ],
)
def test_a_plan_is_confirmed_only_by_a_tight_count_of_both_targets(
    make_point, matches, accurate, verdict
):
    assert make_point(1, matches, accurate).verdict == verdict


def test_the_mean_errors_interval_is_students(make_point):
    estimate = mean_error(make_point(1, [90] * 3, errors=[0.10, 0.11, 0.12]).measurement)
    assert estimate.high - estimate.value == pytest.approx(4.303 * 0.01 / math.sqrt(3), rel=1e-3)
