import re
from xml.etree import ElementTree

import pytest

from replhalf_core.features.lesson.pictures import CHAPTERS, chapter_stage, passage, step_names
from replhalf_core.player.deck import Deck
from replhalf_core.player.encode import encode_deck
from replhalf_core.runtime.errors import InputError

#: The chapters that teach the algorithm. The hard questions follow them.
LESSON = range(1, 9)


def passages(*numbers):
    return [passage(number, id) for number in numbers for id in CHAPTERS[number].texts]


def everything_written(each):
    step = each.slides[0]
    words = [step.caption, *step.prose, re.sub("<[^>]+>", " ", step.formula)]
    words += [text for each in step.figures for text in (each.label, each.value, each.note)]
    words += [each.figure.control.label] if each.figure.control else []
    for panel in (panel for frame in step.frames for panel in frame.panels):
        words.append(panel.title)
        for axis in filter(None, (panel.x_axis, panel.y_axis)):
            words += [axis.label, *(axis.ticks or {}).values()]
        for mark in panel.marks:
            words += [getattr(mark, name, "") for name in ("text", "label", "legend")]
    return " | ".join(words)


@pytest.mark.parametrize(
    ("term", "explanation"),
    [
        ("ρ", "ρ (“rho”)"),
        ("ε", "ε (“epsilon”)"),
        ("τ", "τ (“tau”)"),
        ("gap", "distance between their answers"),
        ("w", "an arrow w"),
        ("d", "With d features"),
        ("(?<![Ll]ab )B", "with B batches"),
        ("k", "k of the coordinates"),
        ("L", "cells of width L"),
        ("seed", "fixes every random choice"),
        ("score", "how far it lies along the arrow"),
        ("SVM", "support vector machine"),
        ("SGD", "stochastic gradient descent"),
        ("unbiased", "average out to the point itself"),
        ("thresholds?", "above its threshold is rounded up"),
    ],
)
def test_a_symbol_or_term_is_explained_where_it_is_first_used(term, explanation):
    written = map(everything_written, passages(*LESSON))
    assert explanation in next(words for words in written if re.search(rf"\b{term}\b", words))


@pytest.mark.parametrize("number", CHAPTERS)
def test_every_step_has_a_claim_and_a_figure_with_a_text_alternative(number):
    assert set(CHAPTERS[number].module.FIGURES) == set(CHAPTERS[number].texts)
    for each in passages(number):
        step = each.slides[0]
        assert len(step.caption) <= 100
        assert bool(each.alternative) == bool(step.frames or step.widget)
        assert not re.search(r"[*\\{}$]|!\[", " ".join([step.caption, *step.prose]))
        ElementTree.fromstring(f"<formulas>{step.formula}</formulas>")
        assert ("$$" in each.markdown) == ("<math" in step.formula) == ("<math" in each.html)
        labels = " ".join(figure.label for figure in step.figures).lower()
        assert "agreement" not in labels or "error" in labels
    assert encode_deck(Deck("Lesson", [chapter_stage(number)]))["stages"]


def test_the_lesson_can_be_read_in_a_quarter_of_an_hour():
    steps = [each.slides[0] for each in passages(*LESSON) if each.id != "credits"]
    assert sum(len(" ".join([step.caption, *step.prose]).split()) for step in steps) <= 15 * 143


def test_steps_are_picked_by_id_with_only_their_own_controls():
    picked = chapter_stage(2, steps=["shift", "edge"])
    assert [control.id for control in picked.controls] == ["truth"]
    assert [step.id for step in picked.variants[0,]] == ["shift", "edge"]
    with pytest.raises(InputError, match="has the steps concentrate"):
        chapter_stage(2, steps=["edges"])


# What the first release's chapters held, in order, and the ids that the second one added.
RELEASED = {
    1: ("survey guess retraining definition constant goal", "labs"),
    2: ("concentrate discretise guess edge shift", ""),
    3: ("halfspace margin guess cost", "no-margin"),
    4: ("counting hinge gradient descent", "batches"),
    5: ("average guess gap", "without-batches"),
    6: ("shadow guess scores", "projection without-projection"),
    7: (
        "areas unbiased shared-dart own-darts",
        "rounding shared-thresholds without-sharing without-randomness box",
    ),
    8: (
        "algorithm grid-length theorem earlier-work exponential-time open-questions since-2024 "
        "codebook credits",
        "bound-grid bound-batches bound-size",
    ),
}


@pytest.mark.parametrize("guesses", [True, False])
@pytest.mark.parametrize("number", RELEASED)
def test_a_stored_name_or_number_opens_one_step_and_itself_if_it_still_exists(number, guesses):
    first, second = (ids.split() for ids in RELEASED[number])
    counted = [id for id in first if guesses or id != "guess"]
    names, whole = step_names(number, guesses=guesses), chapter_stage(number, guesses=guesses)
    today = next(iter(whole.every_variant().values()))
    spellings = [[id, str(place)] for place, id in enumerate(counted, start=1)]
    for stored in spellings + [[id] for id in second]:
        stage = chapter_stage(number, steps=stored, guesses=guesses)
        (step,) = next(iter(stage.every_variant().values()))
        assert step.id == stored[0] or stored[0] not in CHAPTERS[number].texts
        for name in stored:
            assert [each.id for each in today if f"{whole.id}/{name}" in each.formerly] == [step.id]
    assert names["last"] == names[counted[-1]]
