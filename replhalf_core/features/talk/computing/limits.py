"""How large a talk may be. All of it is checked before any formula is set or any lab is trained."""

from collections.abc import Sequence

from markdown_it.token import Token

from replhalf_core.features.talk.computing.markup import everything_in, is_formula, line_of
from replhalf_core.features.talk.computing.mistakes import TalkError

MOST_CHARACTERS = 300_000
MOST_LINES = 10_000
MOST_SLIDES = 300
MOST_FORMULAS = 2_000
LONGEST_FORMULA, MOST_LATEX = 5_000, 80_000
MOST_IMAGE_MEGABYTES = 100


def _past(most: int, things: str, line: int) -> TalkError:
    return TalkError(line, f"a talk holds at most {most:,} {things}. Split it before this line.")


def refuse_long_text(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise _past(MOST_CHARACTERS, "characters", text.count("\n", 0, MOST_CHARACTERS) + 1)
    if text.count("\n") > MOST_LINES:
        raise _past(MOST_LINES, "lines", MOST_LINES + 1)


def refuse_too_much(slides: Sequence[Sequence[Token]]) -> None:
    if slides[MOST_SLIDES:]:
        raise _past(MOST_SLIDES, "slides", line_of(slides[MOST_SLIDES][0]))
    formulas = [token for slide in slides for token in everything_in(slide) if is_formula(token)]
    if formulas[MOST_FORMULAS:]:
        raise _past(MOST_FORMULAS, "formulas", line_of(formulas[MOST_FORMULAS]))
    total = 0
    for formula in formulas:
        if len(formula.content) > LONGEST_FORMULA:
            problem = f"a formula holds at most {LONGEST_FORMULA:,} characters. Split this one."
            raise TalkError(line_of(formula), problem)
        if (total := total + len(formula.content)) > MOST_LATEX:
            raise _past(MOST_LATEX, "characters of formulas", line_of(formula))
