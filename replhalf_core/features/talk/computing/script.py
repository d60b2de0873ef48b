"""A talk as its Markdown file describes it. Nothing is computed or drawn here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from markdown_it.token import Token

from replhalf_core.features.talk.computing.budget import BUDGET
from replhalf_core.features.talk.computing.fields import Fields, read_fields
from replhalf_core.features.talk.computing.files import Files, Folder, Uploads
from replhalf_core.features.talk.computing.markup import (
    NOTE,
    html_of,
    notes_of,
    tokens_of,
    words_of,
)
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.shows import WORDS, Show, read_show
from replhalf_core.measurement.settings import Setting
from replhalf_core.player.palette import Theme
from replhalf_core.runtime.errors import InputError

BLOCK = "replhalf"
_MINUTES = Setting("minutes", int, "Minutes", "The slot, for the presenter's timer.", 1, 600)
_THEME = Setting("theme", str, "Theme", "", choices={"light": "Light", "dark": "Dark"})
_TEXTS = ("title", "subtitle", "speaker", "event", "closing")
_FRONT = (*_TEXTS, "url", "lab", *(each.name for each in (_MINUTES, _THEME, BUDGET, WORDS)))
_LONGEST_URL = 300
_MOST_SLIDES = 300


@dataclass(frozen=True, kw_only=True)
class Slide:
    """`headline`, `body`, `images` and `notes` are HTML, and `title` is the headline as text."""

    id: str = "slide"
    title: str = ""
    headline: str = ""
    body: str = ""
    #: Those that stand in paragraphs of their own, which are shown large.
    images: str = ""
    notes: str = ""
    show: Show | None = None


@dataclass(frozen=True, kw_only=True)
class Talk:
    """Its texts are plain. With a `title` it gets a title slide, and with a `url` a closing one."""

    slides: Sequence[Slide]
    title: str = ""
    subtitle: str = ""
    speaker: str = ""
    event: str = ""
    closing: str = "Thank you"
    url: str = ""
    #: For the title slide, as HTML.
    notes: str = ""
    minutes: int | None = None
    theme: Theme | None = None
    #: Laid out as the lesson is, under a row of its stages, and not as slides.
    as_lesson: bool = False


def read_talk(path: Path, *, lab: str | None = None) -> Talk:
    """The talk in a file. Its images and tables are found from the file's folder."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"Could not read {path}: {error.strerror}. To start a talk, run replhalf talk "
            "--template 15 --out talk.md."
        ) from error
    return parse_talk(decoded(content), Folder(path.parent), lab=lab)


def decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise TalkError(line, "this is not UTF-8 text. Save the file as UTF-8.") from None


def parse_talk(text: str, files: Files | None = None, *, lab: str | None = None) -> Talk:
    """Without `files`, it reads none. `lab` is the lab's address, unless the text gives one."""
    files, front = files or Uploads(), Fields({}, {})
    tokens = tokens_of(text)
    if tokens and tokens[0].type == "front_matter":
        source = tokens.pop(0).content
        front = read_fields(source, 2)
        if source.strip() and not front.texts:
            raise TalkError(1, "a --- here opens the front matter. Delete it, or add title: below.")
        front.allow_only(_FRONT, "the front matter")
    elif start := _unread_front_matter(text):
        raise TalkError(start, "the front matter must open with --- on line 1, and end with ---.")
    if lab:
        front = Fields({"lab": lab} | front.texts, {"lab": 1} | front.lines)
    # The first only gathers the title's notes: a slide of notes alone adds to the one before.
    slides = [Slide()]
    for its in _slides(tokens):
        slide = _slide(its, front, files)
        if replace(slide, notes="") == Slide():
            slides[-1] = replace(slides[-1], notes=slides[-1].notes + slide.notes)
        else:
            slides.append(slide)
        if len(slides) > _MOST_SLIDES + 1:
            problem = f"a talk holds at most {_MOST_SLIDES} slides. Split it here."
            raise TalkError(_line(its[0]), problem)
    texts: dict[str, Any] = {name: front.texts[name] for name in _TEXTS if name in front.texts}
    if not slides[1:] and not texts.get("title"):
        raise TalkError(1, "this talk is empty. Write a slide, such as # My first slide.")
    return Talk(
        slides=slides[1:],
        notes=slides[0].notes,
        url=_url(front),
        minutes=front.get(_MINUTES),
        theme=front.get(_THEME),
        **texts,
    )


def _unread_front_matter(text: str) -> int:
    """The line of a title: that opens the file but was not read as front matter, or else 0."""
    lines = ((number, line.strip()) for number, line in enumerate(text.splitlines(), 1))
    number, first = next(((n, line) for n, line in lines if line not in ("", "---")), (0, ""))
    return number if first.startswith(tuple(f"{name}:" for name in _FRONT)) else 0


def _url(front: Fields) -> str:
    url = front.texts.get("url", "")
    is_web = re.fullmatch(r"https?://[^\s/]\S*", url) and len(url.encode()) <= _LONGEST_URL
    if url and not is_web:
        raise TalkError(
            front.lines["url"],
            f"url is {url[:60]!r}. Give a web address of at most {_LONGEST_URL} characters and "
            "no spaces, such as https://example.org/talk.",
        )
    return url


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def _slides(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    slide: list[Token] = []
    for token in tokens:
        if token.type == "hr" and token.markup.startswith("-") and not token.level:
            yield slide
            slide = []
        else:
            slide.append(token)
    yield slide


def _slide(tokens: list[Token], front: Fields, files: Files) -> Slide:
    notes, show = notes_of(tokens, files), _show(tokens, front, files)
    tokens = [token for token in tokens if token.type != NOTE and not _is_block(token)]
    heading: list[Token] = []
    if tokens and tokens[0].type == "heading_open":
        heading, tokens = tokens[1:2], tokens[3:]
    images = [place for place in range(len(tokens)) if _is_images(tokens[place])]
    around = {place + step for place in images for step in (-1, 0, 1)}
    if show and images:
        problem = "a slide has room for one picture. Put --- between this image and the block."
        raise TalkError(_line(tokens[images[0]]), problem)
    return Slide(
        title=words_of(heading),
        headline=html_of(heading, files),
        body=html_of([each for place, each in enumerate(tokens) if place not in around], files),
        images=html_of([tokens[place] for place in images], files),
        notes=notes,
        show=show,
    )


def _is_images(token: Token) -> bool:
    kinds = {child.type for child in token.children or [] if child.content.strip() or child.attrs}
    return token.level == 1 and kinds - {NOTE} == {"image"}


def _is_block(token: Token) -> bool:
    return token.type == "fence" and token.info.strip().lower() == BLOCK


def _show(tokens: Sequence[Token], front: Fields, files: Files) -> Show | None:
    for fence in (token for token in tokens if token.type == "fence" and token.map):
        start, end = fence.map or (0, 0)
        is_closed = end - start == len(fence.content.splitlines()) + 2
        if not is_closed or f"{fence.markup}{BLOCK}" in fence.content:
            problem = f"this block is never closed. End it with a line of {fence.markup}."
            raise TalkError(start + 1, problem)
        if fence.content.startswith("show:") and not _is_block(fence) and not fence.info:
            raise TalkError(start + 1, f"to show a picture, open its block with ```{BLOCK}.")
    blocks = list(filter(_is_block, tokens))
    if blocks[1:]:
        problem = "a slide has room for one picture. Put --- before this block."
        raise TalkError(_line(blocks[1]), problem)
    if not blocks:
        return None
    line = _line(blocks[0])
    return read_show(read_fields(blocks[0].content, line + 1), front, files, line)
