"""Finds what a slide would show as it was typed, or not at all, although it was meant as markup."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from replhalf_core.features.talk.computing.markup import line_of, lines_of
from replhalf_core.features.talk.computing.mistakes import Report, nearest
from replhalf_core.features.talk.computing.shows import BLOCK, KINDS

_OPEN_A_BLOCK = f"To show a picture, open its block with a line of just ```{BLOCK}."
_SHOW = rf"^show: *(?:{'|'.join(KINDS)})\b"
_REMEDIES = {
    r"(?<!\\)</?[A-Za-z][\w-]*(?:\s[^<>]*|/)?>|(?<!\\)<[a-z]+ +[\w-]+=": (
        "HTML is not read. Use Markdown, or write \\< to keep it."
    ),
    r"(?<!\\)\$\$": "This formula is never closed. End it with $$, or write \\$ for a dollar sign.",
    r"(?<!\\)\$[^$]{0,80}(?:\\[A-Za-z]|[_^][\w{])|(?<!\\)\$ [A-Za-z][^$]{0,40} \$": (
        "Put a formula between two $, with no space just inside them and no digit just outside."
    ),
    r"\\\(.{1,200}\\\)|^\\\[$|\\\[.{0,200}(?:[=^]|\\[a-z]).{0,200}\\\]|\\begin\{\w+": (
        "Put a formula between two $, or between two $$."
    ),
    r"(?<!\\)!\[[^\[\]]*\][(\[]": "Write an image as ![Words](plot.png).",
    r"^#{1,6}[^\W\d]\S*": "For a heading, put a space after the #.",
    r"^={3,}$": "For a heading, put # before its words.",
    r"^:::.*|^::\w+::$|\{[.#][A-Za-z][^{}]*\}$|\{[\w-]+=[^{}]*\}$|^(?:--|\. \. \.)$|~~\S.*?~~": (
        "It is another program's markup. Delete it."
    ),
    r"^\?\?\?$": "Put notes between <!-- and -->.",
    r"^\|?(?: *:?-+:? *\|)+ *:?-+:? *\|?$": "Give this line as many cells as the line above it.",
    _SHOW: _OPEN_A_BLOCK,
}
_PATTERNS = {re.compile(pattern): remedy for pattern, remedy in _REMEDIES.items()}


def report_raw_markup(tokens: Sequence[Token], report: Report) -> None:
    for token in tokens:
        if token.type == "inline":
            for line in lines_of(token):
                _report_line(line, report)
        elif dropped := token.meta.get("dropped", "").strip():
            report.remark(
                line_of(token),
                f"this row has more cells than the table's head, so {dropped[:40]!r} is left out. "
                "Add a column, or write \\| for a bar.",
            )
        elif token.type == "fence" and _is_meant_as_picture(token):
            report.remark(line_of(token), f"this block is shown as code. {_OPEN_A_BLOCK}")


def _as_typed(token: Token) -> str:
    if token.type == "text" or token.type.endswith("break"):
        return token.content
    return token.markup if token.type == "text_special" else "…"


def _report_line(tokens: Sequence[Token], report: Report) -> None:
    typed = "".join(map(_as_typed, tokens)).strip()[:1000]
    for pattern, remedy in _PATTERNS.items():
        if found := pattern.search(typed):
            report.remark(line_of(tokens[0]), f"“{found[0][:40]}” is shown as text. {remedy}")
            return


def _is_meant_as_picture(fence: Token) -> bool:
    language = fence.info.strip().lower()
    is_misspelt = language != BLOCK and (BLOCK in language or nearest(language, [BLOCK]))
    return bool(is_misspelt or (language != BLOCK and re.match(_SHOW, fence.content)))
