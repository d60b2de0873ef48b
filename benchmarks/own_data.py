"""People's own data: python -m benchmarks.own_data [files] [page] [fit] [prediction] [tuning]

files       reading, as the table grows and at the limits
page        from choosing a file of 100,000 rows and 50 columns to its pictures and its verdict
fit         the estimator on a million such rows
prediction  predicted_agreement_ against the counted rate, on the promise table
tuning      tune's predictions against the count, on the promise table
"""

import io
import sys
import tempfile
import time
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from threadpoolctl import threadpool_limits

from benchmarks.harness import chromium, print_table, running_server
from benchmarks.promise import TABLE
from replhalf_core import (
    InputError,
    MarginWarning,
    ReplicabilityWarning,
    ReplicableHalfspaceClassifier,
    tune,
)
from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import read_sheet
from replhalf_core.learners.row_fit import average_rows
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import population_of, prepare
from replhalf_core.mechanisms.streams import key_of, numbered, shared_randomness
from replhalf_core.runtime.workers import no_tick

# How far apart the two classes' means are, in standard deviations of each feature.
SEPARATIONS = {"with a margin": 2.0, "overlapping": 0.4}
FITS = 5
PILOT_ROWS, DRAWS = 2000, 20


def two_classes(rows, columns, separation):
    generator = np.random.default_rng(0)
    second = generator.random(rows) < 0.5
    features = generator.standard_normal((rows, columns))
    features += separation * (second[:, np.newaxis] - 0.5)
    return features, np.where(second, "well", "ill").astype(object)


def csv_file(rows, columns, separation=2.0):
    features, labels = two_classes(rows, columns, separation)
    table = {f"x{index}": column for index, column in enumerate(features.round(4).T)}
    out = io.BytesIO()
    pyarrow.csv.write_csv(pa.table({**table, "label": labels}), out)
    return out.getvalue()


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def files():
    usual = csv_file(100_000, 50)
    cases = {
        "25,000 × 50": csv_file(25_000, 50),
        "100,000 × 50": usual,
        "100,000 × 50, decimal commas": usual.replace(b",", b";").replace(b".", b","),
        "1,000,000 × 5": csv_file(1_000_000, 5),
        "1,000 × 4,999": csv_file(1000, 4999),
        "3,000,000 × 1": csv_file(3_000_000, 1),
    }
    rows = []
    for name, content in cases.items():
        started, outcome = time.perf_counter(), "read"
        try:
            make_table(read_sheet(content, name), Choices())
        except InputError:
            outcome = "refused"
        rows.append([name, len(content) >> 20, outcome, f"{time.perf_counter() - started:.1f}"])
    print_table(["Rows × features", "MB", "Outcome", "Seconds"], rows)


def page():
    sights = {
        "Preview": ".rh-preview",
        "Verdict": ".st-key-own-verdict h3",
        "Trade-off": ".st-key-own-trade-off .js-plotly-plot .points",
    }
    # The first file is small, and warms the server and the browser's cache.
    cases = {"warm-up": (200, 2.0)} | {name: (100_000, s) for name, s in SEPARATIONS.items()}
    rows = []
    with running_server() as server, chromium() as browser, tempfile.TemporaryDirectory() as folder:
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        tab.set_default_timeout(300_000)
        for name, (count, separation) in cases.items():
            path = Path(folder) / f"{name}.csv"
            path.write_bytes(csv_file(count, 50, separation))
            tab.goto(f"{server.url}/your_data")
            tab.get_by_role("button", name="Try the example").wait_for()
            started, row = time.perf_counter(), [name]
            tab.locator(".st-key-upload-table input").set_input_files(path)
            for selector in sights.values():
                tab.locator(selector).first.wait_for()
                row.append(f"{time.perf_counter() - started:.1f} s")
            rows.append(row)
    print_table(["100,000 × 50", *sights], rows[1:])


def fit():
    rows = []
    for name, separation in SEPARATIONS.items():
        features, labels = two_classes(1_000_000, 50, separation)
        frame, row = pd.DataFrame(features).add_prefix("x"), [name]
        for solver in ("svm", "sgd"):
            estimator = ReplicableHalfspaceClassifier(solver=solver)
            estimator.fit(frame[:2000], labels[:2000])
            seconds = np.median([timed(estimator.fit, frame, labels) for _ in range(3)])
            row.append(f"{seconds:.2f} s")
        rows.append(row)
    print_table(["1,000,000 × 50, a frame with string labels", "SVM", "SGD"], rows)


def predictions(experiment):
    """What the estimator predicts from each of a few samples, given the experiment's plan."""
    population, plan = experiment.population, experiment.plan
    estimator = ReplicableHalfspaceClassifier(
        margin=population.tau,
        solver=experiment.settings.learner,
        batch_size=plan.recipe.batch_size,
        n_components=plan.recipe.k,
        grid_length=plan.recipe.grid.L,
        fit_intercept=False,
    )
    for index in range(FITS):
        keys = numbered(key_of("benchmark", index), plan.n_batches)
        sample = population.labelled(keys, plan.recipe.batch_size)
        yield estimator.fit(sample.points, sample.labels).predicted_agreement_


def prediction(table=TABLE):
    rows = []
    for settings in table:
        for solver in ("svm", "sgd"):
            planned = prepare(replace(settings, learner=solver))
            row = [
                f"{settings.data}, d = {planned.population.d}, τ = {planned.population.tau}",
                solver,
            ]
            fewer = max(10, planned.averaging.n_batches // 16)
            for experiment in (planned, prepare(replace(planned.pinned(), batches=fewer))):
                counted = count_agreement(experiment).agreement
                gap = max(abs(predicted - counted) for predicted in predictions(experiment))
                row += [f"{counted:.3f}", f"{gap:.3f}"]
            rows.append(row)
            print(*row, file=sys.stderr)
    gap = f"Worst gap of {FITS} fits"
    print_table(["Setting", "Solver", "Counted", gap, "Counted at B/16", gap], rows)


def count_estimator(estimator, population, rows):
    """Agreement and mean error over fresh pairs of samples, each under many seeds."""

    def sample(*name, size=rows):
        drawn = population.labelled(numbered(key_of("tuning", *name), 1), size)
        return drawn.points, drawn.labels

    spec = estimator.fit(*sample("recipe"))._record.spec
    recipe, same, errors = spec.recipe, [], []
    for pair in range(int(np.clip(2e7 / ((rows + 2000) * recipe.d), 80, 300))):
        xi, labs = shared_randomness(0, pair, DRAWS), (sample(pair, lab) for lab in "AB")
        means = (average_rows(spec.signed(*lab), np.arange(rows), recipe, no_tick) for lab in labs)
        first, second = (recipe.decide(mean, xi) for mean in means)
        same.append((first.vertex == second.vertex).all(axis=1).mean())
        errors.append(np.mean(spec.signed(*sample(pair, size=2000)) @ first.weights.T <= 0))
    return np.mean(same), np.mean(errors)


def tuning(table=TABLE):
    """Each setting at the rows that tune says it needs, and at a tenth of them."""
    rows, worst = [], np.zeros((2, 2))
    for settings in table:
        population = population_of(settings)
        pilot = population.labelled(numbered(key_of("tuning", "pilot"), 1), PILOT_ROWS)
        plan = partial(tune, pilot.points, pilot.labels, epsilon=settings.eps, rho=settings.rho)
        row = [f"{settings.data}, d = {population.d}, τ = {population.tau}"]
        needed = min(plan(rows=1000).rows_needed, 100_000)
        for gaps, size in zip(worst, (needed, max(50, needed // 10)), strict=True):
            found = plan(rows=size)
            predicted = np.array([found.predicted_agreement, found.predicted_error])
            counted = count_estimator(found.estimator, population, size)
            np.maximum(gaps, np.abs(predicted - counted), out=gaps)
            row += [f"{size:,}", *map("{:.3f} / {:.3f}".format, predicted, counted)]
        rows.append(row)
        print(*row, file=sys.stderr)
    columns = ["Agreement, predicted / counted", "Error, predicted / counted"]
    print_table(["Setting", "Rows needed", *columns, "A tenth", *columns], rows)
    for where, (agreement, error) in zip(("the rows needed", "a tenth"), worst, strict=True):
        print(f"\nAt {where}, the worst gaps: agreement {agreement:.3f}, error {error:.3f}.")


if __name__ == "__main__":
    warnings.simplefilter("ignore", MarginWarning)
    warnings.simplefilter("ignore", ReplicabilityWarning)
    parts = {part.__name__: part for part in (files, page, fit, prediction, tuning)}
    for chosen in sys.argv[1:] or parts:
        with threadpool_limits(1):
            parts[chosen]()
        print()
