"""Markdown with mathematics, images and notes. Any other markup in it stays text."""

from collections.abc import Iterator, Sequence
from functools import cache
from inspect import cleandoc

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from replhalf_core.features.talk.computing.files import Files, image_uri
from replhalf_core.features.talk.computing.formulas import mathml
from replhalf_core.features.talk.computing.mistakes import TalkError, at_line

NOTE = "note"
_OPEN, _CLOSE = "<!--", "-->"


def _note_block(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A comment on lines of its own. It may hold blank lines, and even a ---."""
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith(_OPEN, start):
        return False
    words, closed, _ = state.src[start + len(_OPEN) :].partition(_CLOSE)
    if not closed or _OPEN in words:
        raise TalkError(first + 1, f"this note is never closed. End it with {_CLOSE}.")
    end = first + words.count("\n")
    if state.src[start + len(_OPEN + words + _CLOSE) : state.eMarks[end]].strip():
        return False
    if not silent:
        token = state.push(NOTE, "", 0)
        token.content, token.map, state.line = words, [first, end + 1], end + 1
    return True


def _note_inline(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith(_OPEN, state.pos):
        return False
    end = state.src.find(_CLOSE, state.pos, state.posMax)
    if not silent:
        token = state.push(NOTE, "", 0)
        token.content, token.meta = state.src[state.pos + len(_OPEN) : end], {"closed": end >= 0}
    state.pos = end + len(_CLOSE) if end >= 0 else state.posMax
    return True


def _table(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A line with a | in it, just above the --- that ends its slide, is not a table's head."""
    below = state.src[state.bMarks[first + 1] : state.eMarks[first + 1]] if first + 1 < last else ""
    return "|" in below and table(state, first, last, silent)


@cache
def _markdown() -> MarkdownIt:
    # Without underlined headings, a --- always ends a slide, even straight after a line of text.
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("lheading")
    markdown.use(front_matter_plugin)
    markdown.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    markdown.block.ruler.at("table", _table, {"alt": interrupts[:2]})
    markdown.block.ruler.before("table", NOTE, _note_block, {"alt": interrupts})
    markdown.inline.ruler.before("autolink", NOTE, _note_inline)
    markdown.add_render_rule(NOTE, lambda *_: "")
    markdown.add_render_rule("finished", lambda _, tokens, at, *__: tokens[at].content)
    return markdown


def tokens_of(text: str) -> list[Token]:
    return _markdown().parse(text)


def with_lines(tokens: Sequence[Token], offset: int = 0) -> Iterator[tuple[Token, int]]:
    """Every token, those within paragraphs too, with the line of the file that it is on."""
    line = offset + 1
    for token in tokens:
        if token.map:
            line = offset + token.map[0] + 1
        yield token, line
        for child in token.children or []:
            yield child, line
            line += child.type.endswith("break") + child.content.count("\n")


def html_of(tokens: Sequence[Token], files: Files, offset: int = 0) -> str:
    for token, line in with_lines(tokens, offset):
        with at_line(line):
            if token.type.startswith("math_"):
                token.content = mathml(token.content, display=token.type != "math_inline")
                token.type = "finished"
            elif token.type == "image":
                token.attrs["src"] = image_uri(str(token.attrs["src"]), files)
            elif token.type == "link_open":
                token.attrs |= {"target": "_blank", "rel": "noopener"}
    rendered: str = _markdown().renderer.render(tokens, _markdown().options, {})
    return rendered


def notes_of(tokens: Sequence[Token], files: Files) -> str:
    notes = []
    for token, line in with_lines(tokens):
        if token.type == NOTE:
            if not token.meta.get("closed", True):
                raise TalkError(line, f"this note is never closed. End it with {_CLOSE}.")
            skipped = token.content.count("\n", 0, -len(token.content.lstrip()) or None)
            notes.append(
                html_of(tokens_of(cleandoc(token.content).strip()), files, line + skipped - 1)
            )
    return "".join(notes)


def words_of(tokens: Sequence[Token]) -> str:
    """As plain text, with formulas as they were typed."""
    kinds = ("text", "code_inline", "math_inline", "softbreak")
    parts = (token.content or " " for token, _ in with_lines(tokens) if token.type in kinds)
    return " ".join("".join(parts).split())
