"""`replhalf lab`: one page that runs the algorithm in any browser."""

import argparse
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from replhalf_core.cli.flags import add_settings, read_settings
from replhalf_core.cli.output import checked_suffix, write_whole
from replhalf_core.features.pocket_lab.computing.plans import OPENING, plan_table, table_size
from replhalf_core.features.pocket_lab.pictures.page import lab_html
from replhalf_core.measurement.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"The lab opens on d = {OPENING.d}, τ = {OPENING.tau} and ρ = {OPENING.rho}, unless a flag "
        "or a preset says otherwise. --seed is the first round."
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="The lab, as .html."
    )
    add_settings(parser)


def execute(arguments: argparse.Namespace) -> None:
    checked_suffix(arguments.out, (".html",))
    write_whole(arguments.out, _lab(_opening(arguments)).encode())


def _opening(arguments: argparse.Namespace) -> Settings:
    own = ("seed",) if arguments.preset else ("d", "tau", "rho", "seed")
    unset = {name: getattr(OPENING, name) for name in own if getattr(arguments, name) is None}
    return replace(read_settings(arguments), **unset)


def _lab(opening: Settings) -> str:
    with tqdm(total=table_size(opening), unit=" plans", leave=False) as bar:
        return lab_html(plan_table(opening, tick=bar.update))
