"""`replhalf lab`: one page that runs the algorithm in any browser."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from replhalf_core.cli.flags import add_settings, read_settings
from replhalf_core.cli.output import checked_suffix, write_whole
from replhalf_core.features.pocket_lab.computing.links import LAB_FILE, round_link
from replhalf_core.features.pocket_lab.computing.plans import OPENING, plan_table, table_size
from replhalf_core.features.pocket_lab.computing.site import refuse_replacing_own, stamped
from replhalf_core.features.pocket_lab.pictures.page import lab_html
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.files import check_writable

_SITE = (LAB_FILE, "index.html", "lesson.html", "talk.html", "worksheet.html")
_DEMO_MINUTES = 10
_LAB_SLIDE = "\n---\n```replhalf\nshow: lab\nround: {round}\n```\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"The lab opens on d = {OPENING.d}, τ = {OPENING.tau} and ρ = {OPENING.rho}, unless a flag "
        "or a preset says otherwise. --seed is the first round."
    )
    written = parser.add_mutually_exclusive_group(required=True)
    written.add_argument("--out", type=Path, metavar="FILE", help="The lab alone, as .html.")
    written.add_argument(
        "--site",
        type=Path,
        metavar="FOLDER",
        help="A folder for any static host: the lab, the lesson, a talk and the worksheet.",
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
    if arguments.talk or arguments.address:
        raise InputError("--talk and --address are for --site. Give that in place of --out.")
    checked_suffix(arguments.out, (".html",))
    write_whole(arguments.out, stamped(_lab(_opening(arguments))))


def _write_site(arguments: argparse.Namespace) -> None:
    # Imported here: the lab alone does without the lesson and the talk, which are slow to load.
    from replhalf_core.cli.talk import built_with_progress
    from replhalf_core.features.pocket_lab.pictures.course import course_pages
    from replhalf_core.features.talk.computing.script import parse_talk, read_talk
    from replhalf_core.features.talk.templates import template

    opening, address = _opening(arguments), arguments.address
    link = None if address is None else round_link(address)
    demo = template(_DEMO_MINUTES) + (_LAB_SLIDE.format(round=opening.seed) if link else "")
    talk = read_talk(arguments.talk, lab=link) if arguments.talk else parse_talk(demo, lab=link)
    paths = _site_paths(arguments.site)
    pages = {LAB_FILE: _lab(opening), **course_pages(), "talk.html": built_with_progress(talk)}
    refuse_replacing_own(paths)  # Again, because a file may have been saved meanwhile.
    for path in paths:
        write_whole(path, stamped(pages[path.name]))
    print("Note: talk.html holds the speaker's notes too.", file=sys.stderr)


def _site_paths(folder: Path) -> list[Path]:
    """Refuse, before any long work, what could not or must not be written."""
    try:
        folder = folder.expanduser()
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", "There is no such home folder")
        raise InputError(f"Could not make {folder}: {cause}. Try another --site.") from None
    paths = [folder / name for name in _SITE]
    refuse_replacing_own(paths)
    for path in paths:
        check_writable(path)
    return paths


def _opening(arguments: argparse.Namespace) -> Settings:
    own = ("seed",) if arguments.preset else ("d", "tau", "rho", "seed")
    unset = {name: getattr(OPENING, name) for name in own if getattr(arguments, name) is None}
    return replace(read_settings(arguments), **unset)


def _lab(opening: Settings) -> str:
    with tqdm(total=table_size(opening), unit=" plans", leave=False) as bar:
        return lab_html(plan_table(opening, tick=bar.update))
