"""What subcommands share on the way out. Results go to stdout, and everything else to stderr."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.measurement.waiting import longest_seconds
from replhalf_core.measurement.wording import data_sentence, plan_sentence
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number, duration
from replhalf_core.runtime.workers import Tick

_LONG_SECONDS = 10


def planned(settings: Settings) -> Experiment:
    """Plan, pass on any warnings, and refuse what would never end."""
    experiment = prepare(settings)
    for warning in experiment.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    cost = (
        f"This needs {big_number(experiment.plan.samples)} samples in each lab, and about "
        f"{duration(experiment.pair_seconds)} for each pair of labs."
    )
    if experiment.pair_seconds > longest_seconds(experiment):
        raise InputError(f"{cost} Raise --tau, --eps or --rho, or set a smaller --samples.")
    if experiment.pair_seconds > _LONG_SECONDS:
        print(f"{cost} Ctrl-C stops it, and --samples gives each lab fewer.", file=sys.stderr)
    return experiment


@contextmanager
def sample_bar(total: int) -> Iterator[Tick]:
    """A progress bar, as the `tick` that moves it."""
    with tqdm(total=total, unit=" samples", unit_scale=True, leave=False) as bar:
        yield bar.update


def print_json(report: dict[str, Any]) -> None:
    print(json.dumps(report, indent=2, allow_nan=False))


def print_lines(experiment: Experiment, lines: dict[str, str]) -> None:
    everything = {"Data": data_sentence(experiment), "Plan": plan_sentence(experiment), **lines}
    width = max(map(len, everything)) + 2
    for name, words in everything.items():
        print(f"{name:<{width}}{words}")
