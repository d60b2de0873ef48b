import re
from xml.etree import ElementTree

import pytest

from replhalf_core.features.lesson.pictures import CHAPTERS, chapter_stage, step_names
from replhalf_core.features.lesson.pictures.chapter import Guess, StepMaker, stage_of
from replhalf_core.features.lesson.pictures.symbols import SYMBOLS
from replhalf_core.player import encode_deck
from replhalf_core.player.deck import Control, Deck, Step
from replhalf_core.runtime.errors import InputError

# The words that introduce each symbol.
EXPLANATIONS = {
    "ξ": "seed ξ",
    "Pr[…]": "means “the chance that”",
    "gap": "The gap is the distance",
    "Õ": "Õ hides",
    "ρ": "ρ (“rho”)",
    "ε": "error of at most ε",
    "w": "an arrow w",
    "⟨w, x⟩": "written ⟨w, x⟩",
    "y": "its label y",
    "τ": "margin τ (“tau”)",
    "B": "With B batches",
    "w̄": "average w̄",
    "d": "dimensions, d",
    "A": "projection A",
    "k": "k coordinates",
    "L": "cell of width L",
}


def opening_steps(number):
    stage = chapter_stage(number)
    return stage.every_variant()[tuple(control.default for control in stage.controls)]


def every_step(number):
    return {step for steps in chapter_stage(number).every_variant().values() for step in steps}


def everything_written(step, stage):
    words = [step.caption, *step.prose, re.sub("<[^>]+>", " ", step.formula)]
    words += [text for each in step.figures for text in (each.label, each.value, each.note)]
    words += [control.label for control in stage.controls if control.id in step.controls]
    for panel in (panel for frame in step.frames for panel in frame.panels):
        words.append(panel.title)
        for axis in filter(None, (panel.x_axis, panel.y_axis)):
            words += [axis.label, *(axis.ticks or {}).values()]
        for mark in panel.marks:
            words += [getattr(mark, name, "") for name in ("text", "label", "legend")]
    return " | ".join(words)


@pytest.mark.parametrize(("symbol", "chapter"), [(each[0], each[2]) for each in SYMBOLS])
def test_no_symbol_is_used_before_it_is_explained(symbol, chapter):
    # "A" is a word too, but not after another word or before a lone letter.
    # "B" is a lab too.
    special = {
        "A": r"(?<![Ll]a)[a-z] A\b|\bA ?[wx]\b",
        "B": r"(?<![Ll]ab )\bB\b",
        "Pr[…]": r"\bPr\b",
    }
    pattern = special.get(symbol, rf"(?<![\w'])(?:{symbol})(?![\w\u0304])")
    number, step = next(
        (number, step)
        for number in CHAPTERS
        for step in opening_steps(number)
        if re.search(pattern, everything_written(step, chapter_stage(number)))
    )
    assert number == chapter
    assert EXPLANATIONS[symbol] in " ".join([step.caption, *step.prose])


@pytest.mark.parametrize(
    ("term", "explanation"),
    [
        ("SVM", "support vector machine"),
        ("SGD", "Stochastic gradient descent"),
        ("box rounding", "take the nearest corner"),
        ("foams", "irregular cells"),
        ("privacy", "no single point changes"),
    ],
)
def test_a_term_is_explained_where_it_is_first_used(term, explanation):
    written = (
        everything_written(step, chapter_stage(number))
        for number in CHAPTERS
        for step in opening_steps(number)
    )
    assert explanation in next(words for words in written if term in words)


@pytest.mark.parametrize("number", CHAPTERS)
def test_every_step_is_short_and_has_at_most_two_controls(number):
    stage = chapter_stage(number)
    known = {symbol for symbol, _, _ in SYMBOLS}
    for step in every_step(number):
        assert len(step.caption) <= 230
        assert len(step.controls) <= 2
        assert set(re.findall("[α-ω]", everything_written(step, stage))) <= known
        ElementTree.fromstring(f"<formulas>{step.formula}</formulas>")
        assert "\\" not in step.formula
    assert any(step.controls or step.widget for step in every_step(number))
    assert encode_deck(Deck("Lesson", [stage]))["stages"]


def test_the_lesson_can_be_read_in_a_quarter_of_an_hour():
    steps = [step for number in CHAPTERS for step in opening_steps(number)]
    assert len(steps) <= 38
    words = sum(len(" ".join([step.caption, *step.prose]).split()) for step in steps)
    assert words <= 15 * 143


@pytest.mark.parametrize("number", CHAPTERS)
def test_agreement_never_stands_without_error(number):
    for step in every_step(number):
        labels = " ".join(figure.label for figure in step.figures).lower()
        assert "agreement" not in labels or "error" in labels


@pytest.mark.parametrize(
    ("number", "right"),
    [
        (2, "half the time"),
        (5, "about 8 times"),
        (6, "almost none"),
    ],
)
def test_the_runs_bear_out_what_each_chapter_teaches(number, right):
    praised = {
        step.caption.split("”")[0] for step in every_step(number) if "is right" in step.caption
    }
    assert praised == {f"You guessed “{right}"}


def test_a_step_is_built_once_for_each_choice_that_it_depends_on():
    built = []

    def sized(option):
        built.append(option)
        return Step(f"Size {option}.")

    guess = Guess("guess", "How many?", {"One": 1, "Ten": 10}, result=8)
    size = Control("size", "Size", ["small", "large"])
    stage = stage_of(
        "id", "Title", [guess.ask(Step("Guess.")), StepMaker("size", sized, [size], guess)]
    )
    assert built == [0, 1]
    assert [step.controls for step in stage.variants[0, 0]] == [["guess"], ["size"]]
    assert [stage.variants[option, 0][1].caption for option in range(3)] == [
        "Size 0.",
        "You guessed “one”. It is ten. Size 0.",
        "You guessed “ten”. That is right. Size 0.",
    ]
    # The guess was about the small size, so it is not marked beside another.
    assert stage.variants[2, 1][1].caption == "Size 1."


def test_steps_are_picked_by_id_with_only_their_own_controls():
    picked = chapter_stage(2, steps=["shift", "edge"])
    assert [control.id for control in picked.controls] == ["truth"]
    assert [step.id for step in picked.variants[0,]] == ["shift", "edge"]
    with pytest.raises(InputError, match="has the steps concentrate"):
        chapter_stage(2, steps=["edges"])
    for number in CHAPTERS:
        stage = chapter_stage(number, guesses=False)
        steps = {step for steps in stage.every_variant().values() for step in steps}
        assert not any("guess" in step.caption.lower() for step in steps)
        assert not any("No guess" in control.options for control in stage.controls)


# What the first release's chapters held, in order.
RELEASED = {
    1: "survey guess retraining definition constant goal",
    2: "concentrate discretise guess edge shift",
    3: "halfspace margin guess cost",
    4: "counting hinge gradient descent",
    5: "average guess gap",
    6: "shadow guess scores",
    7: "areas unbiased shared-dart own-darts",
    8: "algorithm grid-length theorem earlier-work exponential-time open-questions since-2024 "
    "codebook credits",
}


@pytest.mark.parametrize("guesses", [True, False])
@pytest.mark.parametrize("number", CHAPTERS)
def test_a_stored_name_or_number_opens_one_step_and_itself_if_it_still_exists(number, guesses):
    stored = [id for id in RELEASED[number].split() if guesses or id != "guess"]
    names, today = step_names(number, guesses=guesses), [s.id for s in opening_steps(number)]
    for place, id in enumerate(stored, start=1):
        stage = chapter_stage(number, steps=[id, str(place)], guesses=guesses)
        (step,) = next(iter(stage.every_variant().values()))
        assert step.id == names[id]
        assert step.id == id or id not in today
        linked = [s.id for s in opening_steps(number) if f"{stage.id}/{place}" in s.formerly]
        assert not guesses or (linked or [today[place - 1]]) == [step.id]
    assert names["last"] == names[stored[-1]]
