"""One slide's tokens as HTML: its headline, its text, its large images and its notes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from markdown_it.token import Token

from replhalf_core.features.talk.computing.fields import Fields, read_fields
from replhalf_core.features.talk.computing.files import Album
from replhalf_core.features.talk.computing.markup import (
    FINISHED,
    is_formula,
    line_of,
    lines_of,
    rendered,
    within,
    words_of,
)
from replhalf_core.features.talk.computing.mistakes import Report
from replhalf_core.features.talk.computing.notes import NOTE, NOTES_FOLLOW
from replhalf_core.features.talk.computing.raw_markup import report_raw_markup
from replhalf_core.features.talk.computing.shows import BLOCK, Show, read_show
from replhalf_core.player.formulas import comments_in, typeset

#: An image's address on a slide, before its key. The page holds each image once.
IMAGE = "image:"
_ONE_PICTURE = "a slide has room for one picture. Put ---"
_LETTERS_A_LINE = 90
_MOST_LINES, _MOST_LINES_OVER_A_PICTURE = 20, 8


@dataclass(frozen=True, kw_only=True)
class Slide:
    """`headline`, `body`, `images` and `notes` are HTML, and `title` is the headline as text."""

    id: str = "slide"
    title: str = ""
    headline: str = ""
    body: str = ""
    #: Those that stand on lines of their own, which are shown large.
    images: str = ""
    notes: str = ""
    show: Show | None = None


@dataclass
class SlideReader:
    front: Fields
    album: Album
    report: Report
    lines: Sequence[str]

    def read(self, tokens: Sequence[Token]) -> Slide:
        blocks = [token for token in tokens if _is_block(token)]
        tokens = [token for token in tokens if not _is_block(token)]
        end = next((at for at, each in enumerate(tokens) if each.type == NOTES_FOLLOW), len(tokens))
        notes = self._notes(tokens[:end]) + self._html(tokens[end:]) + self._notes(tokens[end:])
        if tokens[end:]:
            problem = "from here to the next ---, all is notes. To show it, write Note\\: instead."
            self.report.remark(line_of(tokens[end]), problem)
        shown = [token for token in tokens[:end] if token.type != NOTE]
        report_raw_markup(shown, self.lines, self.report)
        heading: list[Token] = []
        if shown and shown[0].type == "heading_open":
            heading, shown = shown[1:2], shown[3:]
        body, images = self._without_large_images(shown, has_block=bool(blocks))
        self._check_legible(body, _MOST_LINES_OVER_A_PICTURE if blocks else _MOST_LINES)
        return Slide(
            title=words_of(heading),
            headline=self._html(heading),
            body=self._html(body),
            images=images,
            notes=notes,
            show=self._show(blocks),
        )

    def _html(self, tokens: Sequence[Token]) -> str:
        for token in within(tokens):
            with self.report.catching(line_of(token)):
                self._finish(token)
        # An item's number hangs in the list's margin, which must be wide enough for the last.
        for at, token in enumerate(tokens):
            if token.type == "ordered_list_open":
                token.attrs["style"] = f"--digits: {len(str(_last_number(tokens[at:])))}"
        return rendered(tokens)

    def _finish(self, token: Token) -> None:
        if is_formula(token):
            latex, is_inline = token.content, token.type == "math_inline"
            token.type, token.content = FINISHED, ""
            token.content = typeset(latex, display=not is_inline)
            for comment in filter(str.strip, comments_in(latex)):
                self.report.remark(
                    line_of(token),
                    f"“{comment.strip()[:40]}” follows a %, so it is left out as a comment. For a "
                    "percent sign, write \\%.",
                )
        elif token.type == "image":
            token.attrs["src"] = IMAGE + self.album.key_of(str(token.attrs["src"]))
        elif token.type == "link_open":
            token.attrs |= {"target": "_blank", "rel": "noopener"}

    def _notes(self, tokens: Sequence[Token]) -> str:
        html = ""
        for note in (token for token in within(tokens) if token.type == NOTE):
            if closing := note.meta.get("lacks"):
                problem = f"this note is never closed. End it with {closing}, at the end of a line."
                self.report.mistake(line_of(note), problem)
            if any(token.type in ("hr", "heading_open") for token in note.meta["tokens"]):
                problem = "this note holds a heading or a ---. If that is a slide, close the note."
                self.report.remark(line_of(note), problem)
            html += self._html(note.meta["tokens"]) + self._notes(note.meta["tokens"])
        return html

    def _without_large_images(
        self, tokens: Sequence[Token], *, has_block: bool
    ) -> tuple[list[Token], str]:
        """Lines that follow an image within its paragraph are its caption."""
        body, figures = list(tokens), ""
        for at in reversed(range(1, len(tokens))):
            is_paragraph = tokens[at - 1].type == "paragraph_open" and not tokens[at - 1].level
            lines = lines_of(tokens[at]) if is_paragraph else []
            starts = [number for number, line in enumerate(lines) if _is_images(line)]
            if starts and has_block and len(starts) == len(lines):
                problem = f"{_ONE_PICTURE} between this image and the block."
                self.report.mistake(line_of(tokens[at]), problem)
                del body[at - 1 : at + 2]
            elif starts and not has_block:
                spans = zip(starts, [*starts[1:], len(lines)], strict=True)
                figures = "".join(self._figure(lines[start:end]) for start, end in spans) + figures
                tokens[at].children = [token for line in lines[: starts[0]] for token in line]
                if not starts[0]:
                    del body[at - 1 : at + 2]
        for image in (token for token in within(body) if token.type == "image"):
            self.report.remark(
                line_of(image),
                "this image is shown one line high. To show it large, put it on a line of its own, "
                "outside any list, on a slide with no other picture.",
            )
        return body, figures

    def _figure(self, lines: Sequence[list[Token]]) -> str:
        images, caption = (
            self._html([Token("inline", "", 0, children=tokens, meta=lines[0][0].meta)])
            for tokens in (
                [token for token in lines[0] if not token.type.endswith("break")],
                [token for line in lines[1:] for token in line],
            )
        )
        caption = caption.strip() and f"<figcaption>{caption.strip()}</figcaption>"
        return f"<figure><div>{images}</div>{caption}</figure>"

    def _check_legible(self, body: Sequence[Token], most: int) -> None:
        lines = 0
        for before, token in pairwise(body):
            if token.type == "inline" and before.tag not in ("td", "th"):
                lines += math.ceil(len(words_of([token])) / _LETTERS_A_LINE)
        lines += sum(token.type in ("tr_open", "math_block") for token in body)
        lines += sum(token.content.count("\n") for token in body if token.tag == "code")
        if lines > most:
            self.report.remark(
                line_of(body[0]),
                f"this slide has about {lines} lines, so they are shrunk until a hall cannot read "
                "them. Split it with ---.",
            )

    def check_closed(self, fence: Token) -> None:
        (start, end), line, lines = fence.map or (0, 0), line_of(fence), fence.content.split("\n")
        never_closed = f"this block is never closed. End it with a line of {fence.markup}."
        if end - start != len(lines) + 1 or f"{fence.markup}{BLOCK}" in fence.content:
            self.report.mistake(line, never_closed)
            fence.info, fence.content = "", ""
        elif any(each.startswith(fence.markup) for each in lines):
            self.report.remark(line, never_closed)

    def _show(self, blocks: Sequence[Token]) -> Show | None:
        for block in blocks[1:]:
            self.report.mistake(line_of(block), f"{_ONE_PICTURE} before this block.")
        shows = []
        for block in blocks:
            line, count = line_of(block), len(self.report.mistakes)
            fields = read_fields(block.content, line + 1, self.report)
            if fields.lines or len(self.report.mistakes) == count:
                with self.report.catching(line):
                    show = read_show(fields, self.front, self.album.files)
                    shows += [show] * (len(self.report.mistakes) == count)
        return shows[0] if shows else None


def _is_block(token: Token) -> bool:
    return token.type == "fence" and token.info.strip().lower() == BLOCK


def _is_images(line: Sequence[Token]) -> bool:
    shown = (token for token in line if token.content.strip() or token.type == "image")
    return {token.type for token in shown} - {NOTE} == {"image"}


def _last_number(tokens: Sequence[Token]) -> int:
    """Of the numbered list that the tokens start with."""
    number = int(tokens[0].attrs.get("start", 1)) - 1
    for token in tokens[1:]:
        if token.level == tokens[0].level:
            break
        number += token.type == "list_item_open" and token.level == tokens[0].level + 1
    return number
