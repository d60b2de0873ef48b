"""Does the promise hold when counted? Every setting is planned, then counted to a verdict.

An argument lowers the cap on the pairs of one count, as in `python -m benchmarks.promise 300`.
It prints every count, and then a summary for each rounding.
"""

import sys
from collections import Counter
from dataclasses import replace
from statistics import geometric_mean

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import print_table
from replhalf_core import Settings
from replhalf_core.data.table import Table
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.reports import measurement_report

TABLE = [
    Settings(),
    Settings(d=2, tau=0.3),
    Settings(d=20, tau=0.3),
    Settings(d=200, tau=0.5, rho=0.2),
    Settings(d=1000, tau=0.7, eps=0.1, rho=0.3),
    Settings(data="clouds", d=3, tau=0.1, eps=0.02),
    Settings(data="clouds", d=20, tau=0.3),
    Settings(data="clouds", d=10, tau=0.5, eps=0.01, rho=0.02),
    Settings(data="near-margin", d=5, tau=0.2, rho=0.05),
    Settings(data="near-margin", d=50, tau=0.4),
    Settings(data="digits"),
    Settings(data="digits", classes="1,7", eps=0.1, rho=0.3),
    Settings(data="iris"),
    Settings(data="wine"),
]


def small_and_wide(rows, features, shift, seed, jitter=True):
    """A table on which a few batches land far from the rest, and carry most of the variance."""
    y = np.arange(rows) % 2
    X = np.random.default_rng(seed).normal(size=(rows, features)) + shift * y[:, None]
    names, name = tuple(map(str, range(features))), f"normal, {rows} × {features}"
    table = Table(X, (2 * y - 1).astype(np.int8), names, ("0", "1"), name)
    return Settings(data="own", table=table, jitter=jitter)


HARD_TABLES = [
    small_and_wide(60, 30, 0.7, seed=0),
    small_and_wide(60, 30, 0.7, seed=0, jitter=False),
    small_and_wide(30, 50, 0.7, seed=1),
    Settings(data="iris", classes="versicolor,virginica"),
]
ROUNDINGS = {"alon-klartag": "Alon–Klartag", "box": "box", "codebook": "codebook"}
MARKS = {"kept": "✓", "missed": "✗", "undecided": "undecided"}


def measure(settings, cap):
    return measurement_report(count_agreement(prepare(settings), at_most=cap), seconds=0.0)


def main(cap=None):
    rows, reports, savings, above_box = [], [], [], 0
    trials = [(each, learner) for each in TABLE for learner in ("svm", "sgd")]
    for settings, learner in [*trials, *((each, "svm") for each in HARD_TABLES)]:
        found = [
            measure(replace(settings, learner=learner, rounding=name), cap) for name in ROUNDINGS
        ]
        paper, box, codebook = (report["samples_per_run"] for report in found)
        reports += found
        savings += [paper / codebook] if found[0]["d"] >= 10 else []
        above_box += codebook > box
        data = settings.table.name if settings.table else settings.data
        data += f" {settings.classes or ''}".rstrip() + ("" if settings.jitter else ", no jitter")
        problem = [found[0][name] for name in ("d", "tau", "eps", "rho")]
        rows.append([data, *problem, learner, *(cell for each in found for cell in cells(each))])
        print(*rows[-1], file=sys.stderr, flush=True)
    columns = [
        name
        for label in ROUNDINGS.values()
        for name in (f"{label}: samples", "agreement", "error", "within ε", "pairs")
    ]
    print_table(["data", "d", "τ", "ε", "ρ", "solver", *columns], rows)
    print()
    print_table(
        ["rounding", "counts", *MARKS, "lowest agreement above 1 − ρ", "lowest share within ε"],
        [summary(name, reports[n :: len(ROUNDINGS)]) for n, name in enumerate(ROUNDINGS)],
    )
    verdicts = Counter(report["verdict"] for report in reports)
    gap = max(abs(each["agreement"] - each["predicted_agreement"]) for each in reports)
    print(
        f"\nOf {len(reports)} counts, {verdicts['kept']} kept the promise, {verdicts['missed']} "
        f"missed it, and {verdicts['undecided']} were undecided at their cap"
        f"{f', of at most {cap} pairs' if cap else ''}. The predicted agreement "
        f"was at most {gap:.3f} from the count. Where d ≥ 10, codebook rounding takes "
        f"{geometric_mean(savings):.1f} times fewer samples than Alon–Klartag (geometric mean). It "
        f"takes more than box rounding in {above_box} of {len(rows)} rows."
    )
    return verdicts["missed"] > 0


def summary(name, reports):
    verdicts = Counter(report["verdict"] for report in reports)
    spare = min(each["agreement"] - (1 - each["rho"]) for each in reports)
    within = min(each["share_within_eps"] for each in reports)
    counts = (verdicts[each] for each in MARKS)
    return [ROUNDINGS[name], len(reports), *counts, f"{spare:+.3f}", f"{within:.3f}"]


def cells(report):
    reach = max(
        abs(report[end] - report["agreement"]) for end in ("agreement_low", "agreement_high")
    )
    return [
        f"{report['samples_per_run']:,}",
        f"{report['agreement']:.3f} ± {reach:.3f} {MARKS[report['verdict']]}",
        f"{report['error']:.3f}",
        f"{report['share_within_eps']:.3f}",
        report["pairs"],
    ]


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main(*map(int, sys.argv[1:])))
