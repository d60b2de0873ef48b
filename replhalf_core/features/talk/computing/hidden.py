"""Leaves out what other programs mark as hidden, and their settings for a slide."""

import re
from collections.abc import Iterable, Iterator, Sequence

from markdown_it.token import Token

from replhalf_core.features.talk.computing.markup import line_of, within
from replhalf_core.features.talk.computing.mistakes import Report
from replhalf_core.features.talk.computing.notes import NOTE, NOTES_FOLLOW

#: Where it is unclear how much one of these hides, it stops the build.
HIDDEN = re.compile(
    r"""^\s*_?(?:hide|hidden|disabled|exclude): *["']?(?:true|yes)\b|visibility *= *["']?hidden"""
    r"|\{[^{}]*\.(?:content-)?hidden\b|<\w[^<>]*(?:\shidden\b|display: *none)",
    re.I | re.M,
)
_SETTING = re.compile(r"[a-z][\w-]*:(?: .*)?")
_CODE_TO_RUN = re.compile(r" *\{\w+(?:[ ,].*)?\}")
_SWITCH = re.compile(r"\b(echo|include) *[:=] *([TF])", re.I)


def shown_parts(
    parts: Iterable[list[Token]], lines: Sequence[str], front_matter: str, report: Report
) -> Iterator[list[Token]]:
    """Settings between two --- are for the slide after them, as the front matter is."""
    settings = front_matter
    for part in parts:
        start, end = line_of(part[0]) - 1, max(token.map[1] for token in part if token.map)
        if _is_settings(lines, start, end) and part[0].type != NOTES_FOLLOW:
            report.remark(start + 1, "these lines look like a slide's settings, and are ignored.")
            settings = "\n".join(lines[start:end])
            continue
        if HIDDEN.search(settings) or any(map(HIDDEN.search, _own_marks(part))):
            report.remark(start + 1, "this slide is marked as hidden, so it is left out.")
        elif shown := [token for token in part if not _is_hidden_code(token, report)]:
            if lines[start - 1] == "---" and _SETTING.fullmatch(lines[start]):
                report.remark(start + 1, "a slide has no settings, so this line is read as text.")
            yield shown
        settings = ""


def _is_settings(lines: Sequence[str], start: int, end: int) -> bool:
    edges = [line.strip() for line in (*lines[max(0, start - 1) : start], *lines[end : end + 1])]
    names = [line for line in lines[start:end] if line and not line.startswith((" ", "- "))]
    return edges == ["---", "---"] and bool(names) and all(map(_SETTING.fullmatch, names))


def _own_marks(part: Sequence[Token]) -> Iterator[str]:
    """Where a slide may hide itself: in a comment, in its headline, or by remark's exclude."""
    yield from (token.content for token in within(part) if token.type == NOTE)
    opening = [token for token in part if token.type != NOTE][:2]
    if opening[1:] and opening[0].type in ("heading_open", "paragraph_open"):
        yield from re.findall(r"\{[^{}]*\}$|^exclude:.*", opening[1].content, re.M)


def _is_hidden_code(token: Token, report: Report) -> bool:
    """Quarto's slides show only the output of a chunk such as ```{r}, unless echo is on."""
    if token.type != "fence" or not _CODE_TO_RUN.match(token.info):
        return False
    options = [token.info, *re.findall(r"^\W+\|.*", token.content, re.M)]
    switches = {name: value.upper() for name, value in _SWITCH.findall(" ".join(options))}
    if switches.get("echo") == "T" and switches.get("include") != "F":
        return False
    problem = "this code is not run, and is left out. To show it, delete the braces after ```."
    report.remark(line_of(token), problem)
    return True
