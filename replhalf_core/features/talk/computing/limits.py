"""How large a talk may be. All of it is checked before any formula is set or any lab is trained."""

from collections.abc import Sequence
from itertools import accumulate

from markdown_it.token import Token

from replhalf_core.features.talk.computing.markup import everything_in, is_formula, line_of
from replhalf_core.features.talk.computing.mistakes import TalkError

MOST_CHARACTERS = 300_000
MOST_LINES = 10_000
MOST_SLIDES = 300
MOST_FORMULAS = 2_000
LONGEST_FORMULA, MOST_LATEX = 5_000, 80_000
MOST_IMAGE_MEGABYTES = 100


def refuse_long_text(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise TalkError(
            text.count("\n", 0, MOST_CHARACTERS) + 1,
            f"a talk holds at most {MOST_CHARACTERS:,} characters. Split it before this line.",
        )
    if text.count("\n") > MOST_LINES:
        raise TalkError(
            MOST_LINES + 1, f"a talk holds at most {MOST_LINES:,} lines. Split it here."
        )


def refuse_too_much(slides: Sequence[Sequence[Token]]) -> None:
    if slides[MOST_SLIDES:]:
        problem = f"a talk holds at most {MOST_SLIDES} slides. Split it here."
        raise TalkError(line_of(slides[MOST_SLIDES][0]), problem)
    formulas = [token for slide in slides for token in everything_in(slide) if is_formula(token)]
    if formulas[MOST_FORMULAS:]:
        problem = f"a talk holds at most {MOST_FORMULAS:,} formulas. Split it here."
        raise TalkError(line_of(formulas[MOST_FORMULAS]), problem)
    totals = accumulate(len(formula.content) for formula in formulas)
    for formula, total in zip(formulas, totals, strict=True):
        if len(formula.content) > LONGEST_FORMULA:
            problem = f"a formula holds at most {LONGEST_FORMULA:,} characters. Split this one."
            raise TalkError(line_of(formula), problem)
        if total > MOST_LATEX:
            problem = f"a talk holds at most {MOST_LATEX:,} characters of formulas. Split it here."
            raise TalkError(line_of(formula), problem)
