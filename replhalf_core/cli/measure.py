"""`replhalf measure`: agreement and error, counted."""

import argparse
import time
from typing import Any

from tqdm import tqdm

from replhalf_core.cli.flags import add_flag, add_settings, read_settings
from replhalf_core.cli.terminal import planned, print_json, print_lines
from replhalf_core.data.catalogue import OWN
from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.measurement.count import (
    Measurement,
    stream_measurement,
)
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.reports import measurement_report
from replhalf_core.measurement.settings import PAIRS
from replhalf_core.runtime.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    add_flag(parser, PAIRS, default="auto")
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    parser.add_argument(
        "--point", type=int, metavar="N", help="For a file: the point of the trade-off to report."
    )
    parser.add_argument(
        "--save-model", metavar="FILE", help="For a file: write that point's model, as JSON."
    )


def execute(arguments: argparse.Namespace) -> None:
    started = time.perf_counter()
    pairs = PAIRS.parse(arguments.pairs)
    settings = read_settings(arguments)
    has_two_labs = settings.data == OWN and settings.learner in AVERAGING
    if not has_two_labs and (arguments.point is not None or arguments.save_model):
        raise InputError("--point and --save-model need --data FILE, and the learner svm or sgd.")
    experiment = planned(settings)
    own: dict[str, Any] = {}
    if settings.data == OWN:
        from replhalf_core.cli import two_labs  # It loads scikit-learn, which is slow.

        own["two_labs"] = two_labs.two_labs_report(settings, arguments) if has_two_labs else None
        if has_two_labs and not arguments.json:  # The answer need not wait for the count.
            print(two_labs.two_labs_text(own["two_labs"]), flush=True)
    measurement = _count(experiment, pairs)
    lines = _lines(measurement)
    if own:
        own |= two_labs.table_report(experiment)
        lines |= two_labs.table_lines(own)
    if arguments.json:
        print_json(measurement_report(measurement, time.perf_counter() - started) | own)
    else:
        print_lines(experiment, lines)


def _count(experiment: Experiment, pairs: int | None) -> Measurement:
    with tqdm(total=pairs, unit=" pairs", leave=False) as bar:
        for so_far in stream_measurement(experiment, pairs):
            if pairs is None:  # The interval narrows like 1/√pairs.
                needed = so_far.pairs * (so_far.half_width / so_far.wanted_half_width) ** 2
                bar.total = max(so_far.pairs, min(round(needed), 2 * so_far.pairs + 40))
            bar.set_postfix_str(f"{so_far.agreement:.3f} ± {so_far.half_width:.3f}", refresh=False)
            bar.update()
    return so_far


def _lines(measurement: Measurement) -> dict[str, str]:
    experiment, (low, high) = measurement.experiment, measurement.interval
    predicted = experiment.plan.predicted_agreement
    promise: str = measurement.verdict
    if promise == "undecided":
        promise += f": judging it takes enough pairs for ±{measurement.wanted_half_width:g}"
    return {
        "Counted": f"{measurement.pairs} pairs of samples, each under "
        f"{measurement.draws_per_pair} draws of the shared randomness",
        "Agreement": f"{measurement.agreement:.3f} measured (95% interval {low:.3f} to {high:.3f}),"
        f" target {1 - experiment.settings.rho:g}"
        + ("" if predicted is None else f", predicted {predicted:.3f}"),
        "Error": f"{measurement.error:.4f} on average, and at most {experiment.error_target:.3g} "
        f"in {measurement.share_within_eps:.1%} of runs, target 95%",
        "Promise": promise,
    }
