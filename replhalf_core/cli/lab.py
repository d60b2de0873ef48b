"""`replhalf lab`: one page that runs the algorithm in any browser."""

import argparse
import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from replhalf_core.cli.flags import add_settings, read_settings
from replhalf_core.cli.output import checked_suffix, write_whole
from replhalf_core.features.pocket_lab.computing.links import LAB_FILE, round_link
from replhalf_core.features.pocket_lab.computing.plans import (
    OPENING,
    PlanTable,
    plan_table,
    problems,
)
from replhalf_core.features.pocket_lab.computing.site import refuse_replacing_own, stamped
from replhalf_core.features.pocket_lab.pictures.page import lab_html
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.errors import InputError, WriteError
from replhalf_core.runtime.files import check_writable, write_together

_SITE = (LAB_FILE, "index.html", "lesson.html", "talk.html", "worksheet.html", "preview.png")
_DEMO_MINUTES = 10
_LAB_SLIDE = """
---
```replhalf
show: lab
round: {round}
```
<!--
Everyone scans the code and presses Train. Ask for the left badge, and then for the right one.
-->
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"The lab opens on d = {OPENING.d}, τ = {OPENING.tau} and ρ = {OPENING.rho}, unless a flag "
        "or a preset says otherwise. --seed is the first round."
    )
    parser.add_argument(
        "--site",
        type=Path,
        metavar="FOLDER",
        help="A folder for any static host: the paper's web page, the lab, the lesson, the "
        "worksheet, and a talk without its speaker's notes.",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="The lab alone, as .html. With --site: your own copy of the talk, with its notes.",
    )
    parser.add_argument(
        "--talk", type=Path, metavar="TALK.md", help="For --site: your talk; else the class demo."
    )
    parser.add_argument(
        "--address",
        metavar="URL",
        help="For --site: where the folder will be published, for the talk's QR code.",
    )
    add_settings(parser)


def execute(arguments: argparse.Namespace) -> None:
    if arguments.site:
        _write_site(arguments)
        return
    if not arguments.out:
        raise InputError("Give --site FOLDER for the whole site, or --out FILE for the lab alone.")
    if arguments.talk or arguments.address:
        raise InputError("--talk and --address are for --site. Give that too.")
    checked_suffix(arguments.out, (".html",))
    write_whole(arguments.out, stamped(lab_html(_planned(_opening(arguments)))))


def _write_site(arguments: argparse.Namespace) -> None:
    # Imported here: the lab alone does without the lesson and the talk, which are slow to load.
    from replhalf_core.cli.talk import build_with_progress
    from replhalf_core.features.pocket_lab.pictures.site import site_files
    from replhalf_core.features.talk.templates import template

    opening, address = _opening(arguments), arguments.address
    link = None if address is None else round_link(address)
    demo = template(_DEMO_MINUTES) + (_LAB_SLIDE.format(round=opening.seed) if link else "")
    folder = Path(os.path.expanduser(arguments.site))  # noqa: PTH111 (Path's own may raise)
    paths = [folder / name for name in _SITE]
    if own_copy := arguments.out:
        _check_own_copy(own_copy, folder)
    _check_before_the_work(folder, paths)
    talk = partial(build_with_progress, arguments.talk or demo, lab=link)
    files = {own_copy: talk(outputs=[own_copy, *paths]).page.encode()} if own_copy else {}
    published = talk(outputs=paths, notes=False).page
    table = _planned(opening)
    # The web page shows the app's own data, whatever the class trains on.
    for_index = table if opening.data == OPENING.data else _planned(OPENING)
    with tqdm(desc="The web page", unit=" samples", unit_scale=True, leave=False) as bar:
        pages = site_files(for_index, link or "", bar.update)
    pages |= {LAB_FILE: lab_html(table), "talk.html": published}
    files |= {path: stamped(pages[path.name]) for path in paths}
    refuse_replacing_own(paths)  # Again, because a file may have been saved meanwhile.
    _make_folder(folder)
    write_together(files)
    for path, content in files.items():
        print(f"{path}: {len(content) / 1e6:.2f} MB")
    if not own_copy:
        print("For a copy of the talk with its notes, add --out demo.html.", file=sys.stderr)


def _check_own_copy(own_copy: Path, folder: Path) -> None:
    target = Path(os.path.realpath(os.path.expanduser(own_copy)))  # noqa: PTH111
    if folder.resolve() in target.parents:
        raise InputError(
            f"{own_copy} would hold the speaker's notes, and be published with {folder}. Give "
            "--out a file outside that folder."
        )
    checked_suffix(own_copy, (".html",))


def _check_before_the_work(folder: Path, paths: list[Path]) -> None:
    """It leaves nothing behind, not even the folder."""
    if missing := [each for each in (folder, *folder.parents) if not os.path.lexists(each)]:
        check_writable(missing[-1])
        return
    _make_folder(folder)
    refuse_replacing_own(paths)
    for path in paths:
        check_writable(path)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(
            f"Could not make {folder}: {error.strerror}. Try another --site."
        ) from None


def _opening(arguments: argparse.Namespace) -> Settings:
    own = ("seed",) if arguments.preset else ("d", "tau", "rho", "seed")
    unset = {name: getattr(OPENING, name) for name in own if getattr(arguments, name) is None}
    return replace(read_settings(arguments), **unset)


def _planned(opening: Settings) -> PlanTable:
    with tqdm(total=len(problems(opening)), unit=" plans", leave=False) as bar:
        return plan_table(opening, tick=bar.update)
