"""Finds what a slide would show as it was typed, or not at all, although it was meant as markup."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from replhalf_core.features.talk.computing.hidden import HIDDEN
from replhalf_core.features.talk.computing.markup import is_formula, line_of, lines_of
from replhalf_core.features.talk.computing.mistakes import Report
from replhalf_core.features.talk.computing.shows import BLOCK, KINDS

_OPEN_A_BLOCK = f"To show a picture, open its block with a line of just ```{BLOCK}."
_SHOW = rf"^show: *(?:{'|'.join(KINDS)})\b"
_FOREIGN = (
    r"(?<!\\)(?:</?[A-Za-z][\w-]*(?:\s[^<>]*|/)?>|<[a-z]+ +[\w-]+=|^::.*|^(?:--|===+|\. \. \.)$"
    r"|\{[.#{]\D.*\}|\{[\w-]+=.*\}|~~\S.*~~|\B\.[\w-]+\[|\[[@^]\S*)"
)
_REMEDIES = {
    _FOREIGN: "It is HTML or another program's markup. Use Markdown, or put \\ before it.",
    # A price, such as $5, is no formula.
    r"(?<!\\)\$(?!\d[\d,.]*[kKMB]?(?![\w^])(?!.*\\[a-z]))\S*|\\\(|\\\[(?:$|.*[=^])|\\begin": (
        "Put a formula between two $ or two $$, with no space just inside them and no digit just "
        "outside. Write \\$ for a dollar sign."
    ),
    r"(?<!\\)!\[[^\[\]]*\][(\[]": "Write an image as ![Words](plot.png).",
    r"^#{1,6}[^\W\d]\S*": "For a heading, put a space after the #.",
    r"^\|?(?: *:?-+:? *\|)+ *:?-+:? *\|?$": "Give this line as many cells as the line above it.",
    _SHOW: _OPEN_A_BLOCK,
}
_PIECE_OF_A_NOTE = re.compile(
    r"(?<!\\)< ?! ?[-–—]+|(?<![\\-])(?:--+!?|[–—]-?)>|(?<!\\)</?aside\b|^\?\?\?"
    r"|^:+[ {.]*(?:speaker.?)?notes?\b|^(?:speaker.?)?notes? ?:",
    re.I,
)


def refuse_private(typed: str, line: int, report: Report) -> bool:
    """Stop the build at projected text that seems to be private."""
    if found := _PIECE_OF_A_NOTE.search(typed):
        remedy = "part of a note's marker. Put a note between <!-- and -->"
    elif found := HIDDEN.search(typed[:1000]):
        remedy = "a mark for hidden text. Delete that text"
    else:
        return False
    report.mistake(line, f"“{found[0][:40]}” is {remedy}, or write \\ before its first symbol.")
    return True


def report_raw_markup(tokens: Sequence[Token], lines: Sequence[str], report: Report) -> None:
    for token in tokens:
        if token.type == "inline":
            for line in lines_of(token):
                _report_line(line, lines[line_of(line[0]) - 1], report)
        elif token.type in ("math_block", "code_block"):
            for number, text in enumerate(token.content.split("\n"), line_of(token)):
                refuse_private(text.strip(), number, report)
        elif dropped := token.meta.get("dropped", "").strip():
            report.remark(
                line_of(token),
                f"this row has more cells than the table's head, so {dropped[:40]!r} is left out. "
                "Add a column, or write \\| for a bar.",
            )
        elif token.type == "fence" and re.search(_SHOW, token.content, re.M):
            report.remark(line_of(token), f"this block is shown as code. {_OPEN_A_BLOCK}")


def _as_typed(token: Token) -> str:
    if token.type == "text" or token.type.endswith("break"):
        return token.content
    return token.markup if token.type == "text_special" else "…"


def _report_line(tokens: Sequence[Token], source: str, report: Report) -> None:
    line, typed = line_of(tokens[0]), "".join(map(_as_typed, tokens)).strip()
    formulas = "".join(f" …{token.content}" for token in tokens if is_formula(token))
    # After a bullet or a #, "Note:" is an ordinary word.
    is_word = typed.lower().startswith("note") and not source.strip().lower().startswith("note")
    if refuse_private("…" * is_word + typed + formulas, line, report):
        return
    for pattern, remedy in _REMEDIES.items():
        if found := re.search(pattern, typed[:1000]):
            report.remark(line, f"“{found[0][:40]}” is shown as text. {remedy}")
            return
