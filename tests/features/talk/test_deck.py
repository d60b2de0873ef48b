import re
from dataclasses import replace
from html import escape
from pathlib import Path

import pytest

from replhalf_core.features.pocket_lab.pictures.qr import qr_image
from replhalf_core.features.talk.computing import budget
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.script import parse_talk
from replhalf_core.features.talk.computing.shows import KINDS
from replhalf_core.features.talk.pictures.deck import talk_deck
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.templates import TEMPLATES, template
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.pairs import count_pair
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.marks import Badge
from replhalf_core.runtime.workers import no_tick

SMALL = "d: 4\ntau: 0.5\ndata: clouds\nbatch-size: 8"
SETTINGS = Settings(d=4, tau=0.5, data="clouds", batch_size=8)
PAIRS = 6
RELEASED = Path(__file__).parents[2] / "fixtures/talks-v1"


@pytest.fixture(autouse=True)
def few_pairs(monkeypatch):
    monkeypatch.setattr(budget, "_FEWEST_PAIRS", 2)
    monkeypatch.setattr(budget, "_MOST_PAIRS", PAIRS)


def slide(*lines, above=""):
    return "\n".join([above, "```replhalf", *lines, "```", ""])


def stages_of(*slides):
    gallery = Gallery(no_tick)
    return talk_deck(parse_talk("\n---\n".join(slides), check=gallery.check), gallery).stages


def headline(step):
    return re.sub("<.*?>", "", re.search("<h2.*?</h2>", step.html)[0])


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
    assert verdict.steps[0].widget.sliders
    assert first.controls[0].id != plain.controls[0].id
    for stage, changes in ((first, {"seed": 2}), (fine, {"L": 0.02}), (plain, {})):
        counted = count_agreement(prepare(replace(SETTINGS, **changes)), PAIRS)
        (step,) = stage.usual_steps()
        assert step.figures[0].value == f"{counted.agreement:.1%}"
        assert f"{counted.agreement:.0%} of {PAIRS * counted.draws_per_pair:,} trials" in step.html
        assert "d = 4 · margin τ = 0.5" in step.html
        assert ("L = 0.02" in step.html) == (stage is fine)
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


@pytest.mark.parametrize(
    ("lines", "steps"),
    [
        ("show: labs", "surprise"),
        ("show: walkthrough", "surprise first many gather close turn grid snap verdict"),
        ("show: walkthrough; stage: samples, batches", "first many"),
        ("show: walkthrough; stage: samples; steps: svm, data", "surprise first"),
        ("show: walkthrough; stage: projection; steps: matrix, shadow", "turn"),
        ("show: walkthrough; stage: rounding; steps: snap, grid", "snap grid"),
        ("show: walkthrough; stage: rounding; steps: 1-4", "grid snap"),
        ("show: walkthrough; stage: verdict; steps: lift, last", "verdict"),
        ("show: walkthrough; stage: map; steps: map", "map"),
        ("show: overview; steps: 1-6", "first many close turn snap verdict"),
        ("show: overview; steps: average", "close"),
        ("show: failure; L: 0.02; steps: cut, 3", "grid verdict"),
    ],
)
def test_present_and_stored_names_pick_the_nearest_steps_of_the_scene(lines, steps):
    stages = stages_of(slide(*lines.split("; "), SMALL))
    assert [step.widget.view for stage in stages for step in stage.steps] == steps.split()


def test_a_step_that_is_not_there_is_named_with_the_other_mistakes():
    with pytest.raises(TalkError, match=r"Line 5: .*Did you mean snap.*\nLine 9: the formula"):
        stages_of(slide("show: walkthrough", "stage: rounding", "steps: snpa"), "$\\frac{a}$")


def test_slides_of_one_pair_share_one_record():
    first, second = (
        stage.steps[0].widget.data
        for stage in stages_of(slide("show: labs", SMALL), slide("show: overview", SMALL))
    )
    assert first is second


def test_a_typical_pair_is_one_that_agreed_and_the_notes_give_the_rule():
    fine = replace(SETTINGS, L=0.03)
    (stage,) = stages_of(slide("show: labs", SMALL, "L: 0.03", "pair: typical"))
    shown = stage.steps[0].widget.data["pair"]
    assert f"pair {shown}. A preset opens" in stage.steps[0].notes
    assert [count_pair(prepare(fine), pair).agree for pair in (0, shown)] == [False, True]


@pytest.mark.parametrize(
    ("line", "changes", "start"),
    [
        ("without: sharing", {"without": "sharing"}, "Without sharing, two labs"),
        ("noise: 0.2", {"noise": 0.2}, "20% of labels flipped, two labs"),
        ("drift: 30\nturn: 10", {"drift": 30, "turn": 10}, "Labs 30° apart, turned by 10°, two"),
    ],
)
def test_an_altered_run_is_counted_beside_the_whole_algorithm(line, changes, start):
    count, scene = (
        stage.steps[0]
        for stage in stages_of(slide("show: count", SMALL, line), slide("show: labs", SMALL, line))
    )
    altered, whole = (
        count_agreement(prepare(replace(SETTINGS, **each)), PAIRS).agreement
        for each in (changes, {"turn": changes.get("turn", 0)})
    )
    assert altered < whole
    assert headline(count).startswith(start)
    assert [figure.value for figure in count.figures[::2]] == [f"{altered:.1%}", f"{whole:.1%}"]
    drawn = [[*scene.widget.data[name].values()] for name in ("counts", "wholeCounts")]
    assert [each["agreement"] for (each,) in drawn] == pytest.approx([altered, whole], abs=1e-6)
    assert all("theorem no longer applies" in step.html for step in (count, scene))


def test_a_count_of_dealt_images_gives_its_caveat_and_no_interval():
    (stage,) = stages_of(slide("show: count", "preset: clothes"))
    caveat = prepare(Settings(data="clothes", rounding="codebook")).population.caveat
    assert caveat
    assert escape(caveat) in stage.steps[0].html
    assert "interval" not in stage.steps[0].figures[0].note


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


#: Each kind's own lines, its first headline, and what draws it: a panel's id or a widget's name.
EVERY_KIND = {
    "labs": ((SMALL,), "Many labs", "scene"),
    "overview": ((SMALL,), "The whole algorithm", "scene"),
    "walkthrough": ((SMALL, "stage: rounding"), "Rounding", "scene"),
    "count": ((SMALL, "L-slider: on"), r"Two labs got the same model in \d+% .*", "Agreement.*"),
    "failure": ((SMALL, "batches: 1"), "A pair that failed", "scene"),
    "bounds": ((SMALL, "view: chart"), ".*bound.*", ".+"),
    "compare": (("learners: svm",), ".*samples.*", ".+"),
    "tradeoffs": ((SMALL, "budget: 0.1"), r".*\? .*[LN] = .*", ".+"),
}


@pytest.mark.parametrize("rounding", ["alon-klartag", "codebook"])
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("lesson", "lab")])
def test_every_kind_draws_its_own_picture_under_its_own_headline(kind, rounding):
    lines, words, drawn_by = EVERY_KIND[kind]
    (stage,) = stages_of(slide(f"show: {kind}", f"rounding: {rounding}", *lines))
    step = stage.usual_steps()[0]
    assert re.fullmatch(words, headline(step))
    if step.widget:
        assert (step.widget.name, step.widget.data["rounding"]["name"]) == (drawn_by, rounding)
    else:
        panel = step.frames[-1].panels[0]
        assert re.fullmatch(drawn_by, panel.id)
        assert any(len(mark.coordinates()) for mark in panel.marks)


def test_the_qr_codes_hold_the_talks_address_and_the_labs_round():
    lab, closing = stages_of(
        "---\nurl: https://example.org/t?a=1&b=2\nlab: https://example.org/c/",
        slide("show: lab", "round: 3"),
    )
    for stage, link in ((lab, "c/lab.html?seed=3"), (closing, "t?a=1&b=2")):
        assert escape(qr_image(f"https://example.org/{link}")) in stage.steps[0].html
    assert "Round 3" in lab.steps[0].html


@pytest.mark.parametrize("minutes", TEMPLATES)
def test_a_template_builds_with_no_remark_and_is_no_longer_than_the_released_one(minutes):
    gallery = Gallery(no_tick)
    talk = parse_talk(template(minutes), check=gallery.check)
    assert (talk.minutes, talk.remarks, gallery.remarks) == (minutes, [], [])
    assert all(each.notes for each in (talk, *talk.slides))
    settings = [each.show.settings for each in talk.slides if each.show]
    assert any(each.without for each in settings)
    assert talk.slides[0].show.steps[0] == "puzzle"
    assert any("dimension" in each.show.steps for each in talk.slides if each.show)
    assert len(talk.slides) <= len(parse_talk(released(minutes)).slides)
    for step in (step for stage in cheaply_built(talk) for step in stage.usual_steps()):
        assert headline(step)
        is_answer = headline(step) == "The hard questions"
        assert is_answer or not (step.prose or step.caption)


@pytest.mark.parametrize("minutes", TEMPLATES)
def test_a_released_template_opens_with_every_headline_picture_and_note(minutes):
    talk = parse_talk(released(minutes), check=Gallery(no_tick).check)
    assert talk.remarks == []
    assert len(talk.slides) == released(minutes).count("\n---\n") - 1
    _, *stages, _ = cheaply_built(talk)
    for written, stage in zip(talk.slides, stages, strict=True):
        for step in stage.usual_steps():
            assert written.headline in step.html
            assert step.notes.startswith(written.notes)
            assert not written.show or step.frames or step.widget or "<table" in step.html


def released(minutes):
    return (RELEASED / f"{minutes}.md").read_text(encoding="utf-8")


def cheaply_built(talk):
    def cheaper(show):
        is_dear = show and show.kind in ("tradeoffs", "compare")
        return replace(show, budget=1, learners=["svm"]) if is_dear else show

    slides = [replace(each, show=cheaper(each.show)) for each in talk.slides]
    return talk_deck(replace(talk, slides=slides), Gallery(no_tick)).stages


def test_the_templates_claims_hold_of_the_labs_that_they_show():
    for preset in ("default", "plane", "clothes"):
        (stage,) = stages_of(slide("show: labs", f"preset: {preset}", "pair: typical"))
        record, experiment = stage.steps[0].widget.data, prepare(PRESETS[preset].settings)
        labs = range(len(record["labs"]))
        models = {
            experiment.models(record["pair"], lab, 1, no_tick).identity.tobytes() for lab in labs
        }
        assert len(labs) > 2
        assert len(models) == 1
