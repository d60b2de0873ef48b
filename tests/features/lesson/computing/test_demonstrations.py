import math

import numpy as np
import pytest

from replhalf_core import measure
from replhalf_core.data.synthetic import Clouds
from replhalf_core.features.lesson.computing import averages, coin, distortion
from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.workers import no_tick


def test_a_count_with_a_change_keeps_the_plan_and_is_that_of_the_command():
    settings = Settings(d=5, tau=0.5)
    whole, box = (counted(settings, no_tick, **changes) for changes in ({}, {"rounding": "box"}))
    assert box.experiment.plan.parameters == whole.experiment.plan.parameters
    assert whole.agreement == measure(settings, pairs=whole.pairs)["agreement"]


def test_a_fixed_grid_fails_half_the_time_on_an_edge_and_a_shifted_one_does_not():
    flips, truths = 2500, np.array([0.45, 0.5])
    inside, on_edge = coin.flip(truths, flips)
    noise = 4 * math.sqrt(0.25 / coin.PAIRS)
    assert coin.report(0.45, inside, shifted=False).agreement == 1
    assert coin.report(0.5, on_edge, shifted=False).agreement == pytest.approx(0.5, abs=noise)
    mean_gap = 2 * math.sqrt(0.25 / (math.pi * flips))
    shifted = coin.report(0.5, on_edge, shifted=True)
    predicted = 1 - mean_gap / coin.MECHANISM.cell_width
    assert shifted.agreement == pytest.approx(predicted, abs=noise)
    assert coin.MECHANISM.cell_width == pytest.approx(0.1)


def test_the_gap_between_averages_shrinks_as_predicted():
    found = averages.average_pairs(Clouds(2, 0.2), 8, (1, 16))
    # A root mean square of n normal gaps has a relative deviation of 1/√(2n).
    assert found.gaps == pytest.approx(found.predicted_gaps, rel=4 / math.sqrt(2 * averages.PAIRS))
    assert found.means[:, :, 1] == pytest.approx(found.solutions.mean(axis=2), abs=1e-5)


def test_a_projection_moves_scores_by_about_one_over_root_k_and_a_rotation_not_at_all():
    d, k = 200, 10
    projected, rotated = distortion.distort(Clouds(d, 0.4), (k, d))
    assert rotated.typical_change < 1e-5
    assert rotated.flipped == 0
    expected = math.sqrt((1 + np.mean(projected.before**2)) * (1 - k / d) / k)
    tolerance = 3 / math.sqrt(2 * distortion.PROJECTIONS)
    assert projected.typical_change == pytest.approx(expected, rel=tolerance)
    assert projected.flipped == np.sum(np.sign(projected.after) != np.sign(projected.before))
