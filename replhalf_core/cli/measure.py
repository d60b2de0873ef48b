"""`replhalf measure`: agreement and error, counted."""

import argparse
import time
from typing import Any

from tqdm import tqdm

from replhalf_core.cli.flags import add_flag, add_settings, read_settings
from replhalf_core.cli.terminal import planned, print_json, print_lines
from replhalf_core.data.catalogue import OWN
from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.measurement.baseline import count_baseline
from replhalf_core.measurement.count import Measurement, stream_measurement
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.reports import measurement_report
from replhalf_core.measurement.settings import AUTO, PAIRS, SETTINGS, Settings
from replhalf_core.measurement.wording import count_lines
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.files import check_writable, refuse_overwriting

# Every other setting bears only on the run on resampled rows, so giving it asks for that run.
_SETTINGS_OF_THE_ANSWER = {"data", "classes", "eps", "rho", "rounding", "seed", "data-seed"}
_RUN_KEYS = (
    "agreement", "agreement_low", "agreement_high", "pairs", "draws_per_pair",
    "predicted_agreement", "error", "share_within_eps", "verdict", "promise_kept", "learner",
    "rounding", "d", "tau", "has_margin", "best_linear_error", "samples_per_run",
    "theorem_samples", "plan", "caveat", "baseline", "without", "noise", "drift", "turn",
)  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    add_flag(parser, PAIRS)
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    group = parser.add_argument_group(
        "the answer for a file", "Would another lab with as many rows get the same model?"
    )
    group.add_argument("--point", type=int, metavar="N", help="Answer for this listed rounding.")
    group.add_argument("--save-model", metavar="FILE", help="Write the model, as JSON.")
    group.add_argument(
        "--resample",
        action="store_true",
        help="Also count the algorithm on as many resamples of the rows as its plan needs. "
        "--pairs and the flags of the plan ask for that too.",
    )


def execute(arguments: argparse.Namespace) -> None:
    started = time.perf_counter()
    pairs = PAIRS.parse(arguments.pairs or AUTO)
    if arguments.save_model is not None:
        refuse_overwriting([arguments.save_model], [arguments.data])
        check_writable(arguments.save_model)
    settings = read_settings(arguments)
    is_file = settings.data == OWN
    has_answer = is_file and settings.learner in AVERAGING
    if not has_answer and (arguments.point is not None or arguments.save_model):
        raise InputError("--point and --save-model need --data FILE, and the learner svm or sgd.")
    if arguments.resample and not is_file:
        raise InputError("--resample is for a file. Give --data FILE too, or drop it.")
    # Planned first, so that a plan that cannot run is refused at once.
    experiment = planned(settings) if not is_file or _asks_for_a_run(arguments) else None

    report = _about_the_file(settings, arguments, has_answer) if is_file else {}
    if experiment is None:
        asked = {
            name: getattr(settings, name) for name in ("data", "eps", "rho", "seed", "data_seed")
        }
        seconds = time.perf_counter() - started
        report = dict.fromkeys(_RUN_KEYS) | asked | {"seconds": seconds} | report
    else:
        measurement = _count(experiment, pairs)
        baseline = count_baseline(measurement)
        report = measurement_report(measurement, time.perf_counter() - started, baseline) | report
        if not arguments.json:
            if has_answer:
                print("\nOn resamples of the file, which say nothing about two labs of its size:")
            print_lines(experiment, count_lines(measurement, baseline))
    if arguments.json:
        print_json(report)


def _asks_for_a_run(arguments: argparse.Namespace) -> bool:
    flags = [
        each.attribute for name, each in SETTINGS.items() if name not in _SETTINGS_OF_THE_ANSWER
    ]
    is_given = (getattr(arguments, flag) is not None for flag in ("pairs", "preset", *flags))
    return arguments.resample or any(is_given)


def _about_the_file(
    settings: Settings, arguments: argparse.Namespace, has_answer: bool
) -> dict[str, Any]:
    from replhalf_core.cli import two_labs  # It loads scikit-learn, which is slow.

    table = settings.table
    assert table is not None
    answer = two_labs.two_labs_report(settings, arguments) if has_answer else None
    if answer and not arguments.json:  # It need not wait for a count.
        print(two_labs.two_labs_text(answer), flush=True)
    return {
        "rows": len(table.labels),
        "features": list(table.feature_names),
        "classes": list(table.class_names),
        "notes": list(table.notes),
        "two_labs": answer,
    }


def _count(experiment: Experiment, pairs: int | None) -> Measurement:
    with tqdm(total=pairs, unit=" pairs", leave=False) as bar:
        for so_far in stream_measurement(experiment, pairs):
            bar.total = pairs or so_far.expected_pairs
            bar.set_postfix_str(f"{so_far.agreement:.3f} ± {so_far.half_width:.3f}", refresh=False)
            bar.update()
    return so_far
