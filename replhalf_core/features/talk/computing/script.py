"""A talk as its Markdown file describes it. Nothing is computed or drawn here."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from markdown_it.token import Token

from replhalf_core.features.talk.computing import limits
from replhalf_core.features.talk.computing.fields import Fields
from replhalf_core.features.talk.computing.files import Album, Files, Image, Uploads
from replhalf_core.features.talk.computing.front_matter import (
    read_front_matter,
    report_unread_front_matter,
    talk_values,
)
from replhalf_core.features.talk.computing.hidden import shown_parts
from replhalf_core.features.talk.computing.markup import tokens_of
from replhalf_core.features.talk.computing.mistakes import Message, Report, TalkError
from replhalf_core.features.talk.computing.notes import NOTE, NOTES_FOLLOW
from replhalf_core.features.talk.computing.shows import Show
from replhalf_core.features.talk.computing.slides import Slide, SlideReader
from replhalf_core.player.palette import Theme
from replhalf_core.runtime.errors import InputError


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
    images: Mapping[str, Image] = field(default_factory=dict)
    remarks: Sequence[Message] = ()

    def without_notes(self) -> "Talk":
        return replace(self, notes="", slides=[replace(each, notes="") for each in self.slides])


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(4 * limits.MOST_CHARACTERS + 8)
        is_whole = len(content) <= 4 * limits.MOST_CHARACTERS
        # What is cut short here is refused for its length.
        return content.decode("utf-8-sig", "strict" if is_whole else "replace")
    except OSError as error:
        raise InputError(
            f"Could not read {path}: {error.strerror}. To start a talk, run replhalf talk "
            "--template 15 --out talk.md."
        ) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TalkError(line, "this is not UTF-8 text. Save the file as UTF-8.") from None


def parse_talk(
    text: str,
    files: Files | None = None,
    *,
    lab: str | None = None,
    check: Callable[[Show], object] = lambda _: None,
) -> Talk:
    """Raises one `TalkError` for all mistakes, with whatever `check` refuses in any picture.

    Without `files`, it reads none. `lab` is the lab's address, unless the text gives one.
    """
    text, report = re.sub(r"\r\n?", "\n", text), Report()
    limits.refuse_long_text(text)
    # Without a last line end, a block that is never closed would look closed.
    tokens, lines, front_matter = tokens_of(text + "\n"), text.split("\n"), ""
    reader = SlideReader(Fields(report), Album(files or Uploads()), report, lines)
    if tokens and tokens[0].type == "front_matter":
        front_matter = tokens.pop(0).content
        reader.front = read_front_matter(front_matter, report)
    else:
        report_unread_front_matter(text, report)
    if lab and "lab" not in reader.front.texts:
        reader.front.texts["lab"], reader.front.lines["lab"] = lab, 1
    for fence in (token for token in tokens if token.type == "fence"):
        reader.check_closed(fence)
    parts = list(shown_parts(_parts(tokens), lines, front_matter, report))
    limits.refuse_too_much(parts)

    values = talk_values(reader.front)
    title, *slides = _with_loose_notes(list(map(reader.read, parts)), bool(values.get("title")))
    if not slides and not values.get("title") and not report.mistakes:
        report.mistake(1, "this talk is empty. Write a slide, such as # My first slide.")
    for show in (slide.show for slide in slides if slide.show):
        with report.catching(show.line()):
            check(show)
    report.refuse_mistakes()
    images = reader.album.by_key
    return Talk(slides=slides, notes=title.notes, images=images, remarks=report.remarks, **values)


def _parts(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """A slide ends at a ---, or at a heading that ranks with its headline."""
    part: list[Token] = []
    rank = None  # Such as "h2". It is empty once no heading can end this slide.
    for token in tokens:
        is_rule = token.type == "hr" and token.markup.startswith("-") and not token.level
        is_heading = token.type == "heading_open" and not token.level
        if is_rule or (is_heading and token.tag <= (rank or "")):
            yield from filter(None, [part])
            part, rank = [], None
        if not is_rule:
            part.append(token)
            if token.type == NOTES_FOLLOW or (rank is None and token.type != NOTE):
                rank = token.tag if is_heading else ""
    yield from filter(None, [part])


def _with_loose_notes(slides: Sequence[Slide], has_title: bool) -> list[Slide]:
    """The title's notes, and then the slides. Notes alone belong to the slide before."""
    kept = [Slide()]
    for slide in slides:
        if replace(slide, notes="") == Slide():
            kept[-1] = replace(kept[-1], notes=kept[-1].notes + slide.notes)
        else:
            kept.append(slide)
    if not has_title and kept[1:]:
        kept[:2] = Slide(), replace(kept[1], notes=kept[0].notes + kept[1].notes)
    return kept
