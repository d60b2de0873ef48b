import hashlib
import itertools

import numpy as np
import pytest
from scipy.optimize import linprog, minimize_scalar
from sklearn.svm import LinearSVC

from replhalf_core.data.synthetic import Clouds, Lopsided, NearMargin
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.streams import normal, numbered
from replhalf_core.solvers import SOLVERS
from replhalf_core.solvers.sgd import solve_sgd
from replhalf_core.solvers.svm import solve_svm, svm_passes


def scikit_learn_solution(signed, tau):
    labels = np.resize([1, -1], len(signed))
    peer = LinearSVC(
        C=1 / tau**2, loss="hinge", fit_intercept=False, tol=1e-7, max_iter=10**6, random_state=0
    )
    return unit(peer.fit(signed * labels[:, np.newaxis], labels).coef_[0])


@pytest.mark.parametrize("kind", [Clouds, Lopsided, NearMargin])
@pytest.mark.parametrize(
    ("d", "m", "tau"), [(2, 20, 0.3), (8, 60, 0.2), (50, 125, 0.4), (999, 30, 0.4)]
)
def test_the_svm_matches_scikit_learn(kind, d, m, tau):
    batches = kind(d, tau).draw(numbered(0, 5), m)
    for batch, ours in zip(batches, solve_svm(batches, tau), strict=True):
        assert np.linalg.norm(ours - scikit_learn_solution(batch, tau)) < 0.01


def test_large_batches_with_a_thin_margin_match_too():
    batches = Clouds(20, 0.1).draw(numbered(0, 5), 2000)
    for batch, ours in zip(batches, solve_svm(batches, 0.1), strict=True):
        assert np.linalg.norm(ours - scikit_learn_solution(batch, 0.1)) < 0.01


def test_a_batch_with_no_margin_gets_scikit_learn_s_soft_margin():
    batches = Clouds(10, 0.2).draw(numbered(1, 5), 200)
    batches[:, :30] *= -1
    for batch, ours in zip(batches, solve_svm(batches, 0.2), strict=True):
        assert (batch @ ours).min() < 0
        assert np.linalg.norm(ours - scikit_learn_solution(batch, 0.2)) < 0.01


@pytest.mark.parametrize(("d", "m"), [(2, 200), (5, 500)])
def test_overlapping_classes_reach_the_least_loss_when_tau_is_tiny(d, m):
    # LinearSVC does not converge here. The peer is the least hinge loss, a linear program.
    tau = 0.005
    batch = unit(np.random.default_rng(0).standard_normal((m, d)) + 0.5).astype(np.float32)

    def loss(w):
        return (w @ w) * tau**2 / 2 + np.maximum(0, 1 - batch @ w).sum()

    costs, limits = np.r_[np.zeros(d), np.ones(m)], [(None, None)] * d + [(0, None)] * m
    least = linprog(costs, -np.c_[batch, np.eye(m)], -np.ones(m), bounds=limits).x[:d]
    (ours,) = solve_svm(batch[np.newaxis], tau)
    at_best_length = minimize_scalar(lambda length: loss(length * ours), bounds=(0, 100)).fun
    assert at_best_length <= 1.001 * loss(least)


def test_sgd_is_the_averaged_projected_walk():
    tau, (batch,) = 0.9, Clouds(7, 0.4).draw(numbered(2, 1), 64)
    iterates = [np.zeros(7)]
    for point in batch:
        w = iterates[-1] + (point @ iterates[-1] < tau) * point / 8
        iterates.append(w / max(1, np.linalg.norm(w)))
    assert np.linalg.norm(iterates[-1]) == pytest.approx(1)
    assert solve_sgd(batch[np.newaxis], tau)[0] == pytest.approx(unit(sum(iterates)), abs=1e-5)


@pytest.mark.parametrize("name", SOLVERS)
def test_a_solution_does_not_depend_on_its_neighbours(name):
    batches, solve = Lopsided(13, 0.3).draw(numbered(3, 9), 40), SOLVERS[name].solve
    assert (solve(batches, 0.3)[5] == solve(batches[5:6], 0.3)[0]).all()


@pytest.mark.parametrize("name", SOLVERS)
def test_degenerate_batches_end_with_finite_answers(name):
    contradiction = np.tile([[1, 0, 0], [-1, 0, 0]], (5, 1))
    batches = np.stack([np.zeros((10, 3)), contradiction]).astype(np.float32)
    solutions = SOLVERS[name].solve(batches, 0.05)
    assert np.isfinite(solutions).all()
    assert not solutions[0].any()


def solutions_digest(push, tau):
    """Of every bit, and of the steps counted, which decide the plans."""
    digest = hashlib.sha256()
    shapes = itertools.product((1, 3, 4, 9), (1, 2, 7, 20, 130), (1, 2, 8, 9, 16, 17, 50, 333))
    for count, m, d in shapes:
        points = normal(numbered(m + d, count), m * d).reshape(count, m, d)
        points[:, :, 0] += np.float32(push)
        batches = unit(points)
        digest.update(solve_svm(batches, tau).tobytes() + repr(svm_passes(batches, tau)).encode())
    return digest.hexdigest()[:16]


# Written by release 0.1.0, which solved one batch at a time. The last case overlaps so much that
# it needs conjugate gradients.
@pytest.mark.parametrize(
    ("push", "tau", "digest"),
    [(4, 0.4, "61417f6de83a1155"), (1, 0.2, "eb36ba625abcf895"), (0.3, 0.01, "dae8f0a623f35cdc")],
)
def test_stored_fingerprints_keep_every_bit_of_the_svm(push, tau, digest):
    assert solutions_digest(push, tau) == digest
