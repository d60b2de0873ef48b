"""`replhalf run`: one pair."""

import argparse

from replhalf_core.cli.flags import add_flag, add_settings, read_settings
from replhalf_core.cli.terminal import planned, print_json, print_lines, sample_bar
from replhalf_core.measurement.count import count_pair
from replhalf_core.measurement.reports import pair_report
from replhalf_core.measurement.settings import PAIR


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    add_flag(parser, PAIR, default="0")
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")


def execute(arguments: argparse.Namespace) -> None:
    pair = PAIR.parse(arguments.pair)
    experiment = planned(read_settings(arguments))
    with sample_bar(2 * experiment.plan.samples) as tick:
        result = count_pair(experiment, pair, tick, draws=1)
    if arguments.json:
        print_json(pair_report(experiment, result))
        return
    lines = {
        f"Lab {lab}": f"fingerprint {fingerprint}, error {error:.4f}"
        for lab, fingerprint, error in zip("AB", result.fingerprints, result.errors, strict=True)
    }
    verdict = f"different models, {result.angle_degrees:.3g}° apart"
    if result.agree:
        verdict = "the same model"
        verdict += ", within the solver's tolerance" if experiment.learner.tolerance else ""
    print_lines(experiment, {**lines, f"Pair {pair}": verdict})
