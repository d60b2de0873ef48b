"""LaTeX as HTML, set by KaTeX. The page that shows it needs `formula_css`."""

import re
from functools import cache
from typing import Any

from replhalf_core.player.page import bundle
from replhalf_core.runtime.errors import InputError

_PERCENT = re.compile(r"(?<!\\)%")
_COMMENT = re.compile(r"(?<![\\\d])%(.*)")
_WORDS = re.compile(r"\\text[a-z]*\{[^{}$\\]*\}")
_MOST_BYTES = 64 << 20


@cache
def _katex() -> Any:
    import quickjs  # It starts a thread, which a talk without formulas does not need.

    katex = quickjs.Function("typeset", bundle("katex"))
    katex.set_memory_limit(_MOST_BYTES)
    return katex


def formula_css() -> str:
    """With its fonts."""
    return bundle("katex", ".css")


def comments_in(latex: str) -> list[str]:
    """A % is a percent sign after a digit, and anywhere in a formula of one line."""
    return _COMMENT.findall(latex) if "\n" in latex.strip() else []


def typeset(latex: str, *, display: bool) -> str:
    source = _PERCENT.sub(r"\\%", _COMMENT.sub("", latex) if comments_in(latex) else latex)
    source = _WORDS.sub(lambda words: re.sub("[_#&]", r"\\\g<0>", words[0]), source)
    answer: dict[str, str] = _katex()(source, display, run_gc=False)
    if "problem" in answer:
        raise InputError(
            f"the formula {' '.join(latex.split())[:50]} cannot be set. {answer['problem'][:120]}. "
            "Check its commands and their arguments, and pair each { with a }. For a dollar sign, "
            "write \\$."
        )
    return answer["html"]


def mathml(latex: str, *, display: bool) -> str:
    """Only the MathML, which browsers set by themselves, so that a page needs no fonts."""
    html = re.sub("<annotation.*</annotation>", "", typeset(latex, display=display), flags=re.S)
    return html[html.index("<math") : html.index("</math>")] + "</math>"
