import itertools

import numpy as np
import pytest
from scipy import stats

from replhalf_core import InputError
from replhalf_core.mechanisms.mean import ReplicableMean
from replhalf_core.mechanisms.rounding import (
    AlonKlartag,
    Box,
    Foams,
)
from replhalf_core.mechanisms.streams import shared_randomness
from tests.formulas import corner_probability, exact_agreement

DRAWS, L = 40_000, 0.7
ALON_KLARTAG, BOX, FOAMS = AlonKlartag(L), Box(L), Foams(L)
XI = shared_randomness(0, draws=DRAWS)
Z = np.array([0.31, -1.2, 0.05])
every_rounding = pytest.mark.parametrize(
    "rounding", [ALON_KLARTAG, BOX, FOAMS], ids=lambda r: r.name
)


def rounded(rounding, z):
    return rounding.round(XI, np.broadcast_to(z, (DRAWS, z.shape[-1])))


def matches(rounding, z, other):
    return int(np.all(rounded(rounding, z)[0] == rounded(rounding, other)[0], axis=1).sum())


@every_rounding
def test_it_is_unbiased_with_the_stated_variance(rounding):
    noise = rounded(rounding, Z)[1] - Z
    assert stats.ttest_1samp(noise, 0).pvalue.min() > 1e-3
    assert stats.ttest_1samp(noise**2, rounding.variance * L**2).pvalue.min() > 1e-3


def test_alon_klartag_picks_each_corner_by_its_area():
    s = np.array([0.2, 0.65])
    vertices = ALON_KLARTAG.vertex(XI, np.tile(s, (DRAWS, 1)))
    corners = np.array(list(itertools.product((0, 1), repeat=2)))
    counts = [np.all(vertices == corner, axis=1).sum() for corner in corners]
    chances = np.array([corner_probability(s, corner, 1) for corner in corners])
    assert chances == pytest.approx([0.28, 0.52, 0.07, 0.13])
    assert stats.chisquare(counts, DRAWS * chances).pvalue > 1e-3


@pytest.mark.parametrize("rounding", [ALON_KLARTAG, BOX], ids=lambda r: r.name)
@pytest.mark.parametrize("gap", [[0.01, 0.02, -0.03], [0.3, -0.2, 0.1], [0.8, 0, 0]])
def test_agreement_is_the_product_formula_and_within_the_l1_bound(rounding, gap):
    exact = exact_agreement(Z, Z + gap, L)
    assert stats.binomtest(matches(rounding, Z, Z + gap), DRAWS, exact).pvalue > 1e-3
    assert 1 - exact <= np.abs(gap).sum() / L


@pytest.mark.parametrize("gap", [[0.01, 0.02, -0.03], [0.05, 0, 0]])
def test_foams_keep_their_l2_bound(gap):
    disagreement = 1 - matches(FOAMS, Z, Z + gap) / DRAWS
    assert 0 < disagreement <= 2 * np.pi * np.linalg.norm(gap) / L


@every_rounding
def test_the_prediction_for_a_random_direction_is_near_the_count(rounding):
    directions = stats.uniform_direction(6).rvs(DRAWS, random_state=0)
    counted = matches(rounding, np.zeros(6), 0.02 * L * directions) / DRAWS
    # Four standard errors, and a tenth of the disagreement for an approximate formula.
    allowed = 4 * np.sqrt(counted * (1 - counted) / DRAWS) + 0.1 * (1 - counted)
    assert rounding.predicted_agreement(0.02 * L, 6) == pytest.approx(counted, abs=allowed)


def test_foams_refuse_many_coordinates():
    with pytest.raises(InputError, match=r"2\^k draws, so it stops at k = 16"):
        FOAMS.round(XI[:1], np.zeros((1, 17)))


def test_the_replicable_mean_needs_its_shift_on_a_cell_s_edge():
    mean = ReplicableMean(tolerance=0.1, rho=0.2)
    # Hoeffding's inequality asks for ln(2/δ) / 2t² samples, for an error of t.
    allowed = mean.cell_width * (mean.rho - 2 * mean.delta) / 2
    edge, n = 2 * mean.cell_width, int(np.log(2 / mean.delta) / (2 * allowed**2)) + 1
    first, second = np.random.default_rng(0).binomial(n, edge, (2, DRAWS)) / n
    offsets = mean.offsets(XI)
    assert np.mean(mean.round(first, offsets) != mean.round(second, offsets)) <= mean.rho
    assert np.mean(np.abs(mean.round(first, offsets) - edge) > mean.tolerance) <= mean.delta
    unshifted = np.mean(mean.round(first, 0.0) != mean.round(second, 0.0))
    assert unshifted == pytest.approx(0.5, abs=2 / np.sqrt(DRAWS))
