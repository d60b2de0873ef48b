"""`replhalf talk`: build a talk from a Markdown file, or write a file to start from."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from replhalf_core.cli.output import checked_suffix, write_whole
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.script import Talk, parse_talk, read_talk
from replhalf_core.features.talk.pictures.deck import has_own_rows, talk_deck
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.pictures.layouts import OWN_ROWS_NOTICE
from replhalf_core.features.talk.pictures.page import page_of
from replhalf_core.features.talk.templates import TEMPLATES, template
from replhalf_core.player import handouts, media
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number

_BUILT = (".html", ".pdf", ".pptx")
_SOURCE = ".md"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", type=Path, metavar="TALK.md", help="The talk to build.")
    source.add_argument(
        "--template",
        type=int,
        choices=list(TEMPLATES),
        help="A finished talk of so many minutes, with notes. 10 is a demo for a class.",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="Its ending picks what is written: .html the talk; .pdf or .pptx a copy for any "
        "machine, with the export extra; .md a template's text. Without it, a talk is written "
        "beside its file as HTML, and a template as talk.md.",
    )


def execute(arguments: argparse.Namespace) -> None:
    file: Path | None = arguments.file
    out: Path = arguments.out or (file.parent / f"{file.stem}.html" if file else Path("talk.md"))
    suffix = checked_suffix(out, _BUILT if file else (_SOURCE, *_BUILT))
    if out.exists() and (suffix == _SOURCE or (file and file.resolve() == out.resolve())):
        raise InputError(f"{out} exists, and may hold your work. Give another --out, or delete it.")
    if suffix == _SOURCE:
        write_whole(out, template(arguments.template).encode())
        print(f"Edit it, then build it with: replhalf talk {out}", file=sys.stderr)
        return
    if suffix != ".html":
        media.check_tools(suffix)
    try:
        talk = read_talk(file) if file else parse_talk(template(arguments.template))
        page = built_with_progress(talk)
    except TalkError as error:
        raise InputError(f"{file}, line {error.line}: {error.problem}") from error
    write_whole(out, _converted(page, suffix))


def built_with_progress(talk: Talk) -> str:
    samples, title = 0, ""
    shape = "{l_bar}{bar:20}| {n}/{total} slides, {elapsed}{postfix}"
    with tqdm(total=len(talk.slides), leave=False, bar_format=shape, miniters=0) as bar:

        def tick(drawn: int) -> None:
            nonlocal samples
            samples += drawn
            bar.set_postfix_str(f"{big_number(samples)} samples. {title[:40]}", refresh=False)
            bar.update(0)

        def on_slide(done: int, at_work: str) -> None:
            nonlocal title
            title, bar.n = at_work, done
            tick(0)

        gallery = Gallery(tick)
        deck = talk_deck(talk, gallery, on_slide)
    for remark in [*gallery.remarks, *[OWN_ROWS_NOTICE] * has_own_rows(talk)]:
        print(f"Note: {remark}", file=sys.stderr)
    return page_of(talk, deck)


def _converted(page: str, suffix: str) -> bytes:
    if suffix == ".html":
        return page.encode()
    if suffix == ".pdf":
        return handouts.as_pdf(page)
    with tqdm(unit=" slides", leave=False) as bar:

        def drawn(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return handouts.as_pptx(page, drawn)
