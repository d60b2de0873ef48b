import numpy as np
import pytest

from replhalf_core.algorithm import project_and_round, solve_and_average
from replhalf_core.data.synthetic import Clouds
from replhalf_core.mechanisms.projection import project
from replhalf_core.mechanisms.rounding import AlonKlartag
from replhalf_core.mechanisms.streams import numbered, shared_randomness
from replhalf_core.runtime.workers import no_tick
from replhalf_core.solvers import SGD


def sgd(batch, tau):
    w, total = np.zeros(batch.shape[1]), 0
    for point in batch:
        if w @ point < tau:
            w = w + point / np.sqrt(len(batch))
            w /= max(1, np.linalg.norm(w))
        total = total + w
    return total / np.linalg.norm(total)


@pytest.mark.parametrize("seed", range(5))
def test_plain_numpy_gets_the_same_vertex_under_the_same_xi(seed):
    d, tau, B, m, k, L = 12, 0.4, 200, 25, 8, 0.1
    population, rounding, xi = Clouds(d, tau), AlonKlartag(L), shared_randomness(seed)
    A = project(xi, np.eye(d), k)[0].T
    offsets, thresholds = rounding.offsets(xi, k)[0], rounding.thresholds(xi, k)[0]

    solutions = [sgd(batch, tau) for batch in population.draw(numbered(seed, B), m)]
    average = np.mean(solutions, axis=0)
    s = (A @ average - offsets) / L
    vertex = np.floor(s) + (thresholds < s % 1)
    w = A.T @ (offsets + L * vertex)

    ours = solve_and_average(population.batches(seed, B, m, no_tick), SGD, tau)
    decision = project_and_round(ours, k, rounding, xi)
    assert decision.vertex[0].tolist() == vertex.tolist()
    assert decision.weights[0] == pytest.approx(w / np.linalg.norm(w))
