"""`replhalf sweep`: a grid of settings, counted into a CSV file."""

import argparse
import sys
import warnings
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from replhalf_core.cli.flags import add_flag, add_settings, read_settings
from replhalf_core.data.catalogue import OWN
from replhalf_core.features.sweep.file import SweepFile, open_sweep
from replhalf_core.features.sweep.grid import GridPoint, grid_points, parse_axes
from replhalf_core.features.sweep.rows import COUNTED, REFUSED
from replhalf_core.features.sweep.run import Counter, counter
from replhalf_core.measurement.settings import PAIRS, SETTINGS
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.files import refuse_overwriting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--vary",
        action="append",
        required=True,
        metavar="NAME=V1,V2,...",
        help="A setting and its values. Repeat it to count every combination.",
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE.csv",
        help="Gets a row as each setting finishes. The same command resumes it.",
    )
    add_flag(parser, PAIRS, default="auto")
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="Count on this Dask cluster. Needs the dask extra."
    )
    add_settings(parser)


def execute(arguments: argparse.Namespace) -> None:
    points = _points(arguments)
    if points[0].settings.data == OWN:
        refuse_overwriting([arguments.out], [arguments.data])
    with counter(arguments.scheduler) as count, open_sweep(arguments.out, points) as file:
        if file.dropped:
            print(f"Removed a half-written last line: {file.dropped[:60]!r}", file=sys.stderr)
        done = len(points) - len(file.remaining)
        if done:
            print(f"Resuming: {done:,} of {len(points):,} rows are there.", file=sys.stderr)
        try:
            _fill(file, count, done)
        except KeyboardInterrupt:
            print("\nThe finished rows are saved. The same command resumes.", file=sys.stderr)
            raise
    counted, refused = file.statuses[COUNTED], file.statuses[REFUSED]
    why = f", {refused:,} refused (the note column says why)" if refused else ""
    print(f"{arguments.out}: {counted:,} counted{why}.")


def _points(arguments: argparse.Namespace) -> list[GridPoint]:
    axes = parse_axes(arguments.vary)
    for name in axes:
        if getattr(arguments, SETTINGS[name].attribute) is not None:
            raise InputError(f"--{name} fixes what --vary {name} varies. Give only one of them.")
    if "data" in axes:  # So that the other flags are checked against data that will be used.
        arguments.data = axes["data"][0]
    return grid_points(read_settings(arguments), axes, PAIRS.parse(arguments.pairs))


def _fill(file: SweepFile, count: Counter, done: int) -> None:
    with (
        warnings.catch_warnings(),
        tqdm(total=done + len(file.remaining), initial=done, unit=" rows", leave=False) as bar,
        closing(count(file.remaining)) as rows,
    ):
        # When stopped early, joblib advises on unused tasks, which is no advice for a user.
        warnings.filterwarnings("ignore", category=UserWarning, module="joblib")
        for row in rows:
            file.append(row)
            bar.update()
