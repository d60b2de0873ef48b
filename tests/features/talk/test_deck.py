import re
from dataclasses import replace
from html import escape

import pytest

from replhalf_core.features.pocket_lab.pictures.qr import qr_image
from replhalf_core.features.talk.computing import budget
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.script import parse_talk
from replhalf_core.features.talk.computing.shows import KINDS
from replhalf_core.features.talk.pictures.deck import talk_deck
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.pictures.stages import usual_steps
from replhalf_core.features.talk.templates import TEMPLATES, template
from replhalf_core.measurement.count import count_agreement, count_pair
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player import encode_deck
from replhalf_core.player.marks import Badge
from replhalf_core.runtime.workers import no_tick

SMALL = "d: 4\ntau: 0.5\ndata: clouds\nbatch-size: 8"
SETTINGS = Settings(d=4, tau=0.5, data="clouds", batch_size=8)
PAIRS = 6


@pytest.fixture(autouse=True)
def few_pairs(monkeypatch):
    monkeypatch.setattr(budget, "_FEWEST_PAIRS", 2)
    monkeypatch.setattr(budget, "_MOST_PAIRS", PAIRS)


def slide(*lines, above=""):
    return "\n".join([above, "```replhalf", *lines, "```", ""])


def stages_of(*slides):
    return talk_deck(parse_talk("\n---\n".join(slides)), Gallery(no_tick)).stages


def badges(step):
    marks = (mark for panel in step.frames[-1].panels for mark in panel.marks)
    return [mark.fingerprint for mark in marks if isinstance(mark, Badge)]


def test_three_experiments_keep_their_order_their_counts_and_their_own_sliders():
    stages = stages_of(
        slide("show: count", SMALL, "seed: 2", "L-slider: on"),
        "# Between",
        slide("show: count", SMALL, "L: 0.02"),
        slide("show: count", SMALL, "L-slider: on"),
        slide("show: walkthrough", SMALL, "seed: 2", "stage: verdict", "L-slider: on"),
    )
    assert [stage.id for stage in stages] == ["count", "slide", "count-2", "count-3", "verdict"]
    first, _, fine, plain, verdict = stages
    assert first.controls == verdict.controls
    assert first.controls[0].id != plain.controls[0].id
    for stage, changes in ((first, {"seed": 2}), (fine, {"L": 0.02}), (plain, {})):
        counted = count_agreement(prepare(replace(SETTINGS, **changes)), PAIRS)
        (step,) = usual_steps(stage)
        assert step.figures[0].value == f"{counted.agreement:.1%}"
        assert f"{counted.agreement:.0%} of {PAIRS * counted.draws_per_pair:,} trials" in step.html
        if stage is fine:
            assert badges(step) == [each for pair in counted.results for each in pair.fingerprints]


def test_a_slide_says_that_codebook_rounding_is_not_the_papers():
    counts = (slide("show: count", SMALL, f"rounding: {each}") for each in ("codebook", "box"))
    labelled = ["counted, not proved" in stage.steps[0].html for stage in stages_of(*counts)]
    assert labelled == [True, False]


def test_our_words_go_to_the_notes_unless_they_are_asked_for():
    lesson = ("show: lesson", "chapter: 1", "steps: definition")
    headed, bare, whole = (
        stage.steps[0]
        for stage in stages_of(
            slide(*lesson, above="# Mine\n<!-- Say this. -->"),
            slide(*lesson),
            slide(*lesson, "words: all"),
        )
    )
    assert (headed.caption, headed.prose, headed.formula) == ("", (), "")
    assert "Mine" in headed.html
    assert headed.notes.startswith("<p>Say this.</p>")
    assert all(words in headed.notes for words in (whole.caption, whole.prose[0], whole.formula))
    assert (bare.caption, bare.prose) == (whole.caption, ())


def test_steps_are_picked_by_name_number_and_range_in_the_order_given():
    (stage,) = stages_of(slide("show: lesson", "chapter: 2", "steps: last, 1-2", "controls: off"))
    assert [step.id for step in stage.steps] == ["shift", "concentrate", "discretise"]
    with pytest.raises(TalkError, match=r"Line 5: there is no step 'guess'.*edge, shift"):
        stages_of(slide("show: lesson", "chapter: 2", "steps: guess"))


def test_a_typical_pair_is_one_that_agreed_and_the_notes_give_the_rule():
    fine = replace(SETTINGS, L=0.03)
    lines = (SMALL, "L: 0.03", "pair: typical", "stage: verdict", "steps: verdict")
    (stage,) = stages_of(slide("show: walkthrough", *lines))
    shown = int(re.search(r"This is pair (\d+)\. A preset opens", stage.steps[0].notes)[1])
    first, typical = (count_pair(prepare(fine), pair) for pair in (0, shown))
    assert (first.agree, typical.agree) == (False, True)
    assert set(badges(stage.steps[0])) == set(typical.fingerprints)


def test_the_full_plan_runs_where_it_fits_the_budget_and_a_smaller_one_says_so():
    planned = prepare(SETTINGS)
    needed = 2 * budget._FEWEST_PAIRS * planned.plan.seconds
    assert budget.sized(planned, needed, no_tick).experiment is planned
    assert budget.sized(planned, 0.9 * needed, no_tick).experiment.is_undersized

    gallery = Gallery(no_tick)
    talk = parse_talk(slide("show: count", "d: 4", "tau: 0.1", "rho: 0.01", "budget: 0.1"))
    (stage,) = talk_deck(talk, gallery).stages
    assert "A smaller run" in stage.steps[0].html
    assert "It needs budget: " in gallery.remarks[0].text


def test_a_setting_without_a_plan_is_refused_before_anything_is_counted(monkeypatch):
    text = slide("show: count") + "---" + slide("show: count", "learner: constant")
    monkeypatch.setattr(budget, "count_agreement", lambda *_, **__: pytest.fail("It counted."))
    with pytest.raises(TalkError, match=r"Line 7: .*svm or sgd"):
        parse_talk(text, check=Gallery(no_tick).check)


@pytest.mark.parametrize("rounding", ["alon-klartag", "codebook"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_becomes_slides(kind, rounding):
    problem = (SMALL, f"rounding: {rounding}")
    lines = {
        "lesson": ("chapter: 3",),
        "lab": ("address: https://example.org/",),
        "bounds": (*problem, "view: chart"),
        "compare": (f"rounding: {rounding}", "learners: svm"),
        "tradeoffs": (*problem, "budget: 0.1"),
        "count": (*problem, "L-slider: on"),
    }.get(kind, problem)
    deck = talk_deck(parse_talk(slide(f"show: {kind}", *lines)), Gallery(no_tick))
    assert all("rh-headline" in step["html"] for step in encode_deck(deck)["steps"])


def test_the_qr_codes_hold_the_talks_address_and_the_labs_round():
    lab, closing = stages_of(
        "---\nurl: https://example.org/t?a=1&b=2\nlab: https://example.org/c/",
        slide("show: lab", "round: 3"),
    )
    for stage, link in ((lab, "c/lab.html?seed=3"), (closing, "t?a=1&b=2")):
        assert escape(qr_image(f"https://example.org/{link}")) in stage.steps[0].html
    assert "Round 3" in lab.steps[0].html


@pytest.mark.parametrize("minutes", TEMPLATES)
def test_a_template_is_slides_with_notes_and_every_step_that_it_names_exists(minutes):
    talk = parse_talk(template(minutes))
    assert talk.minutes == minutes
    assert all(each.notes for each in (talk, *talk.slides))

    def cheaper(show):
        return show and replace(
            show, budget=1 if show.kind == "tradeoffs" else 10, learners=["svm"]
        )

    slides = [replace(each, show=cheaper(each.show)) for each in talk.slides]
    for stage in talk_deck(replace(talk, slides=slides), Gallery(no_tick)).stages:
        for step in usual_steps(stage):
            assert "rh-headline" in step.html
            assert not step.prose
            assert not step.caption
