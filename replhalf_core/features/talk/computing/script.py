"""A talk as its Markdown file describes it. Nothing is computed or drawn here."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from markdown_it.token import Token

from replhalf_core.features.talk.computing import foreign, limits
from replhalf_core.features.talk.computing.fields import Fields
from replhalf_core.features.talk.computing.files import Album, Files, Image, Uploads
from replhalf_core.features.talk.computing.front_matter import (
    read_front_matter,
    report_unread_front_matter,
    talk_values,
)
from replhalf_core.features.talk.computing.markup import line_of, tokens_of
from replhalf_core.features.talk.computing.mistakes import Message, Report, TalkError
from replhalf_core.features.talk.computing.notes import NOTE, NOTES_FOLLOW
from replhalf_core.features.talk.computing.shows import Show
from replhalf_core.features.talk.computing.slides import Slide, SlideReader
from replhalf_core.player.palette import Theme
from replhalf_core.runtime.errors import InputError

_SETTING = re.compile(r"([a-z][\w-]*):(?: .*)?")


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
    tokens = tokens_of(text)
    reader = SlideReader(Fields(report), Album(files or Uploads()), report)
    if tokens and tokens[0].type == "front_matter":
        reader.front, reader.ignored = read_front_matter(tokens.pop(0).content, report)
    else:
        report_unread_front_matter(text, report)
    if lab and "lab" not in reader.front.texts:
        reader.front.texts["lab"], reader.front.lines["lab"] = lab, 1
    lines = text.split("\n")
    parts = [part for part in _parts(tokens, reader) if not _sets_a_slide(part, lines, reader)]
    limits.refuse_too_much(parts)

    values = talk_values(reader.front)
    title, *slides = _with_loose_notes(list(map(reader.read, parts)), bool(values.get("title")))
    if not slides and not values.get("title") and not report.mistakes:
        report.mistake(1, "this talk is empty. Write a slide, such as # My first slide.")
    if reader.ignored:
        report.remark(min(reader.ignored.values()), foreign.ignoring(reader.ignored))
    for show in (slide.show for slide in slides if slide.show):
        with report.catching(show.line()):
            check(show)
    report.refuse_mistakes()
    images = reader.album.by_key
    return Talk(slides=slides, notes=title.notes, images=images, remarks=report.remarks, **values)


def _parts(tokens: Sequence[Token], reader: SlideReader) -> Iterator[list[Token]]:
    """A slide ends at a ---, or at a heading that ranks with its headline."""
    part: list[Token] = []
    first, is_in_notes = None, False
    for token in tokens:
        is_rule = token.type == "hr" and token.markup.startswith("-") and not token.level
        is_heading = token.type == "heading_open" and not token.level
        outranks = is_heading and first and first.type == token.type and token.tag <= first.tag
        if outranks and is_in_notes:
            problem = "this heading follows Note:, so it is in the notes. Put --- before it."
            reader.report.remark(line_of(token), problem)
        elif is_rule or outranks:
            yield from filter(None, [part])
            part, first, is_in_notes = [], None, False
        elif is_heading and first and reader.ignored.keys() & {"format", "headingDivider"}:
            problem = "this heading does not start a slide here. Put --- before it, if it should."
            reader.report.remark(line_of(token), problem)
        if not is_rule:
            part.append(token)
            first = first or (None if token.type == NOTE else token)
            is_in_notes |= token.type == NOTES_FOLLOW
    yield from filter(None, [part])


def _sets_a_slide(part: Sequence[Token], lines: Sequence[str], reader: SlideReader) -> bool:
    """Whether it is Slidev's block of `name: value` lines, with a --- just above and below."""
    start, end = line_of(part[0]) - 1, max(token.map[1] for token in part if token.map)
    edges = [line.strip() for line in (*lines[max(0, start - 1) : start], *lines[end : end + 1])]
    unindented = [line for line in lines[start:end] if not line.startswith((" ", "- "))]
    names = [found[1] for line in unindented if (found := _SETTING.fullmatch(line))]
    if edges != ["---", "---"] or not names or len(names) < len(unindented):
        return False
    if part[0].type != NOTES_FOLLOW and foreign.NAMES.isdisjoint(names):
        problem = "a slide has no settings, so these lines are shown as one. Delete them."
        reader.report.remark(start + 1, problem)
    if foreign.NAMES.isdisjoint(names):
        return False
    reader.ignored |= {name: start + 1 for name in names if name not in reader.ignored}
    return True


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
