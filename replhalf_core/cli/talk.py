"""`replhalf talk`: build a talk from a Markdown file, or write a file to start from."""

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from tqdm import tqdm

from replhalf_core.cli.output import checked_suffix, write_whole
from replhalf_core.features.talk.computing.files import Folder
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.script import Talk, parse_talk, read_text
from replhalf_core.features.talk.pictures.building import Built, build
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.templates import TEMPLATES, template
from replhalf_core.player import handouts, media
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.files import refuse_overwriting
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
    if suffix == _SOURCE:
        if out.exists():
            raise InputError(
                f"{out} exists, and may hold your work. Give another --out, or delete it."
            )
        write_whole(out, template(arguments.template).encode())
        print(f"Edit it, then build it with: replhalf talk {out}", file=sys.stderr)
        return
    if suffix != ".html":
        media.check_tools(suffix)
    built = build_with_progress(file or template(arguments.template), outputs=[out])
    write_whole(out, _converted(built.page, suffix))


def build_with_progress(
    source: Path | str, *, outputs: Iterable[Path] = (), lab: str | None = None, notes: bool = True
) -> Built:
    """From a talk's file or its text. It refuses `outputs` that are among the files it reads."""
    file = source if isinstance(source, Path) else None

    def read(gallery: Gallery) -> Talk:
        folder = Folder(file.parent) if file else None
        text = read_text(source) if isinstance(source, Path) else source
        talk = parse_talk(text, folder, lab=lab, check=gallery.check)
        refuse_overwriting(outputs, [file, *(folder.opened if folder else [])])
        return talk if notes else talk.without_notes()

    return build_in_terminal(read, file)


def build_in_terminal(talk_for: Callable[[Gallery], Talk], file: Path | None = None) -> Built:
    """With a progress bar. Mistakes and remarks name the `file`."""
    samples, title = 0, ""
    shape = "{l_bar}{bar:20}| {n}/{total} slides, {elapsed}{postfix}"
    with tqdm(total=1, leave=False, bar_format=shape, miniters=0) as bar:

        def tick(drawn: int) -> None:
            nonlocal samples
            samples += drawn
            bar.set_postfix_str(f"{big_number(samples)} samples. {title[:40]}", refresh=False)
            bar.update(0)

        def on_slide(done: int, at_work: str) -> None:
            nonlocal title
            title, bar.n, bar.total = at_work, done, len(talk.slides)
            tick(0)

        gallery = Gallery(tick)
        try:
            talk = talk_for(gallery)
            built = build(talk, gallery, on_slide)
        except TalkError as error:
            raise InputError("\n".join(each.placed(file) for each in error.messages)) from error
    for remark in built.remarks:
        print(f"Note: {remark.placed(file)}", file=sys.stderr)
    return built


def _converted(page: str, suffix: str) -> bytes:
    if suffix == ".html":
        return page.encode()
    if suffix == ".pdf":
        return handouts.as_pdf(page)
    return handouts.as_pptx(page, lambda steps: tqdm(steps, unit=" slides", leave=False))
