"""Leaves out what other programs mark as hidden, and their settings for a slide."""

import re
from collections.abc import Iterable, Iterator, Sequence

from markdown_it.token import Token

from replhalf_core.features.talk.computing.markup import line_of, within
from replhalf_core.features.talk.computing.mistakes import Report
from replhalf_core.features.talk.computing.notes import NOTE, NOTES_FOLLOW

#: Where it is unclear how much one of these hides, it stops the build.
HIDDEN = re.compile(
    r"""^\s*_?(?:hide|hidden|disabled|exclude): *["']?(?:true|yes)["']? *(?:#|$)"""
    r"|visibility *= *.?hidden|(?<!\\)\{[^{}]*\.(?:content-)?hidden\b"
    r"|(?<!\\)<\w[^<>]*(?:\shidden\b|display: *none)",
    re.I | re.M,
)
_SETTING = re.compile(r"[a-z][\w-]*:(?: .*)?")
_CODE_TO_RUN = re.compile(r" *\{\w+(?:[ ,].*)?\}")
_SWITCH = re.compile(r"\b(echo|include) *[:=] *([TF])", re.I)


def shown_parts(
    parts: Iterable[list[Token]], lines: Sequence[str], front_matter: str, report: Report
) -> Iterator[list[Token]]:
    """Settings between two --- hold up to the next, as the front matter does."""
    marks, end = [front_matter], len(lines)
    for part in parts:
        start, after = line_of(part[0]) - 1, end
        end = max(token.map[1] for token in part if token.map)
        if _is_settings(lines, start, end) and part[0].type != NOTES_FOLLOW:
            report.remark(start + 1, "these lines look like a slide's settings, and are ignored.")
            marks, end = list(lines[start:end]), len(lines)
            continue
        if "---" in "".join(lines[after:start]):
            marks = []
        # A slide may also hide itself: in its first words, or in a comment.
        opening = next((token.content for token in part if token.type == "inline"), "")
        marks += re.findall("^exclude:.*", opening, re.M)
        marks += [token.content for token in within(part) if token.type == NOTE]
        if any(map(HIDDEN.search, marks + re.findall(r"\{[^{}]*\}$", opening))):
            report.remark(start + 1, "this slide is marked as hidden, so it is left out.")
        elif shown := [token for token in part if not _is_hidden_code(token, report)]:
            if lines[start - 1] == "---" and _SETTING.fullmatch(lines[start]):
                report.remark(start + 1, "a slide has no settings, so this line is read as text.")
            yield shown


def _is_settings(lines: Sequence[str], start: int, end: int) -> bool:
    edges = [line.strip() for line in (*lines[max(0, start - 1) : start], *lines[end : end + 1])]
    names = [line for line in lines[start:end] if line and not line.startswith((" ", "- "))]
    return edges == ["---", "---"] and bool(names) and all(map(_SETTING.fullmatch, names))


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
