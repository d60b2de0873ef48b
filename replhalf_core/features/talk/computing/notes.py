"""Rules for markdown-it that find the speaker's notes, in the forms that slide programs use."""

import re

from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

#: A token whose content is a note. One that is never closed says in meta["lacks"] what would.
NOTE = "note"
#: A token after which the rest of the slide is notes.
NOTES_FOLLOW = "notes_follow"

_ASIDE = r"""<aside\b[^<>]{0,200}\bclass\s*=\s*["']?[\w -]{0,80}\bnotes\b[^<>]{0,200}>"""
_TAGS = {
    re.compile("<!--"): ("-->", re.compile("<!--|(-->)")),
    re.compile(_ASIDE, re.I): ("</aside>", re.compile(r"<aside\b|(</aside\s*>)", re.I)),
}
_FENCED = re.compile(r":{3,}\s*(notes?|\{[^{}]*\.notes?\b[^{}]*\})[\s:]*", re.I)
_LABEL = re.compile(r"notes?:[ \t]*", re.I)


def line_text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _between_tags(text: str, start: int, end: int) -> tuple[Token, int] | None:
    """The note that opens at `start`, if one does, and where it ends."""
    for opening, (closing, next_tag) in _TAGS.items():
        if opened := opening.match(text, start, end):
            found = next_tag.search(text, opened.end(), end)
            if found and found[1]:
                return Token(NOTE, "", 0, content=text[opened.end() : found.start()]), found.end()
            return Token(NOTE, "", 0, meta={"lacks": closing}), found.start() if found else end
    return None


def _add(state: StateBlock, note: Token, first: int, end: int) -> None:
    note.map, note.level, state.line = [first, end], state.level, end
    state.tokens.append(note)


def tagged_block(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """On lines of its own, a note may hold blank lines, and even a ---."""
    start = state.bMarks[first] + state.tShift[first]
    found = _between_tags(state.src, start, len(state.src))
    if not found or found[0].meta:
        return False
    note, end = found
    closed_on = first + state.src.count("\n", start, end)
    if state.src[end : state.eMarks[closed_on]].strip():
        return False
    if not silent:
        _add(state, note, first, closed_on + 1)
    return True


def tagged_inline(state: StateInline, silent: bool) -> bool:
    found = _between_tags(state.src, state.pos, state.posMax)
    if not found:
        return False
    note, state.pos = found
    if not silent:
        token = state.push(NOTE, "", 0)
        token.content, token.meta = note.content, note.meta
    return True


def fenced_block(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """::: notes, up to its own :::."""
    if not _FENCED.fullmatch(line_text(state, first)):
        return False
    if silent:
        return True
    depth = 1
    for line in range(first + 1, last):
        text = line_text(state, line).strip()
        if _FENCED.fullmatch(text):
            break
        if text.startswith(":::"):
            depth += 1 if text.strip(":") else -1
        if not depth:
            words = "\n" + state.getLines(first + 1, line, state.blkIndent, False)
            _add(state, Token(NOTE, "", 0, content=words), first, line + 1)
            return True
    _add(state, Token(NOTE, "", 0, meta={"lacks": "a line of :::"}), first, first + 1)
    return True


def labelled_block(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Note: at the very start of a line."""
    start = state.bMarks[first]
    label = _LABEL.match(state.src, start) if state.src[start - 1 : start] in ("", "\n") else None
    if label and not silent:
        state.push(NOTES_FOLLOW, "", 0).map = [first, first + 1]
        state.bMarks[first], state.line = label.end(), first + 1
        if line_text(state, first).strip():
            paragraph(state, first, last, silent)
    return bool(label)
