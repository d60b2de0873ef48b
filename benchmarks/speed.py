"""The kernels against the obvious NumPy and scikit-learn code, as ratios from one run."""

import os
import time
import tracemalloc
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import SGDClassifier
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.harness import print_table
from replhalf_core import Settings
from replhalf_core.data.synthetic import Clouds
from replhalf_core.measurement.experiment import prepare
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.streams import numbered
from replhalf_core.runtime.workers import no_tick, on_pool, ordered_map
from replhalf_core.solvers.svm import solve_svm

TAU, M = 0.4, 125
BATCHES = {3: 4000, 50: 2000, 1000: 300}


def best_seconds(*contenders, rounds=5):
    """Each contender's best time. They take turns, so that a slow spell hits them all."""
    best = [np.inf] * len(contenders)
    for _ in range(rounds):
        for index, contender in enumerate(contenders):
            started = time.perf_counter()
            contender()
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def peer_solver(learner, tau, **options):
    if learner == "svm":
        return LinearSVC(C=1 / tau**2, loss="hinge", fit_intercept=False, random_state=0, **options)
    one_pass = {"max_iter": 1, "tol": None, "shuffle": False, "average": True, "penalty": None}
    rate = {"learning_rate": "constant", "eta0": 1 / (tau * np.sqrt(M))}
    return SGDClassifier(fit_intercept=False, **one_pass, **rate)


def peer_run(experiment):
    """The same run, written the obvious way."""
    d, plan, generator = experiment.population.d, experiment.plan, np.random.default_rng(0)
    total = np.zeros(d)
    for _ in range(plan.n_batches):
        margins = TAU + (1 - TAU) * generator.beta(2, 4, (M, 1))
        rest = unit(generator.standard_normal((M, d - 1))) * np.sqrt(1 - margins**2)
        y = generator.choice([-1, 1], M)
        x = np.hstack([margins, rest]) * y[:, np.newaxis]
        total += unit(peer_solver(experiment.settings.learner, TAU).fit(x, y).coef_[0])
    a = np.linalg.qr(generator.standard_normal((d, plan.recipe.k)))[0].T * np.sqrt(
        d / plan.recipe.k
    )
    offset = generator.uniform(0, plan.recipe.grid.L, plan.recipe.k)
    s = (a @ total / plan.n_batches - offset) / plan.recipe.grid.L
    return unit(
        a.T
        @ (offset + plan.recipe.grid.L * (np.floor(s) + (generator.random(plan.recipe.k) < s % 1)))
    )


def our_run(experiment):
    population, learner, plan = experiment.population, experiment.learner, experiment.plan
    summary = learner.summarise(population, plan, 0, no_tick)
    return learner.decide(population, plan, summary, experiment.xi(0), no_tick)


def clouds(d, learner, batches):
    settings = Settings(data="clouds", d=d, tau=TAU, learner=learner, batch_size=M, batches=batches)
    return prepare(settings)


def whole_run(d, learner):
    experiment, generator = clouds(d, learner, BATCHES[d]), np.random.default_rng(0)
    buffer = np.empty(100 * M * d, dtype=np.float32)

    def yardstick():
        for _ in range(BATCHES[d] // 100):
            generator.standard_normal(dtype=np.float32, out=buffer)

    one, all_threads, drawing, side_by_side = best_seconds(
        lambda: on_pool(lambda: our_run(experiment)),  # A task runs its own tasks in place.
        lambda: our_run(experiment),
        yardstick,
        # Two whole runs that share nothing: the most that a second core gives on this machine.
        lambda: list(ordered_map(our_run, [experiment] * 2)),
        rounds=7,
    )
    (peer,) = best_seconds(lambda: peer_run(experiment), rounds=1)
    threads = f"{one / all_threads:.2f}× ({2 * one / side_by_side:.2f}×)"
    ratios = (f"{peer / one:.0f}×", threads, f"{one / drawing:.2f}")
    return [learner, d, f"{one / BATCHES[d] * 1e6:.0f} µs", *ratios]


def solver_alone(d, tau, m, count):
    batches, y = Clouds(d, tau).draw(numbered(0, count), m), np.resize([1, -1], m)
    samples = (batches * y[:, np.newaxis]).astype(np.float64)

    def peer(**options):
        return np.array([peer_solver("svm", tau, **options).fit(x, y).coef_[0] for x in samples])

    ours, theirs = best_seconds(lambda: solve_svm(batches, tau), peer)
    exact = unit(peer(tol=1e-7, max_iter=10**6))
    furthest = np.linalg.norm(solve_svm(batches, tau) - exact, axis=1).max()
    return [d, tau, m, f"{ours / count * 1e6:.0f} µs", f"{theirs / ours:.1f}×", f"{furthest:.4f}"]


def growth():
    small, large = clouds(50, "svm", 2000), clouds(50, "svm", 20_000)
    times = best_seconds(lambda: our_run(small), lambda: our_run(large))
    peaks = []
    for experiment in (small, large):
        tracemalloc.start()
        our_run(experiment)
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    print(
        f"\nTen times the batches: {times[1] / times[0]:.1f}× the time; "
        f"peak memory {peaks[0]:.2f} MB, then {peaks[1]:.2f} MB."
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        print(f"{os.cpu_count()} cores.\n")
        print_table(
            [
                "solver",
                "d",
                "a batch",
                "faster than the peer",
                "two threads (ceiling)",
                "÷ yardstick",
            ],
            [whole_run(d, learner) for learner in ("svm", "sgd") for d in BATCHES],
        )
        print()
        print_table(
            ["d", "τ", "batch size", "a batch", "faster than LinearSVC", "furthest from exact"],
            [solver_alone(50, 0.4, 125, 200), solver_alone(20, 0.1, 2000, 60)],
        )
        growth()
