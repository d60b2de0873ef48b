"""Every step is true at every position of its controls."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest

from replhalf_core.features.lesson.pictures import CHAPTERS, chapter_stage
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Step
from replhalf_core.player.marks import Points, Text


def numbers(text):
    found = re.findall(r"−?\d[\d,]*(?:\.\d+)?", text)
    return [float(each.replace(",", "").replace("−", "-")) for each in found]


@dataclass(frozen=True)
class Position:
    step: Step
    #: The words of each chosen option.
    chosen: tuple[str, ...]

    @property
    def value(self):
        return numbers(self.chosen[0])[0]

    @property
    def panels(self):
        return self.step.frames[-1].panels

    @property
    def figures(self):
        return [numbers(figure.value)[0] for figure in self.step.figures]

    def says(self, words):
        return words in self.step.caption

    def mark(self, id):
        return next((m for panel in self.panels for m in panel.marks if m.id == id), None)

    def bar(self, learner):
        return self.mark(learner).end[0]


@cache
def positions():
    """By chapter and step id."""
    found = defaultdict(set)
    for number in CHAPTERS:
        stage = chapter_stage(number)
        for choice, steps in stage.every_variant().items():
            options = {c.id: c.options[at] for c, at in zip(stage.controls, choice, strict=True)}
            for step in steps:
                chosen = tuple(options[id] for id in step.controls)
                found[number, step.id].add(Position(step, chosen))
    return found


def beside(key, value):
    return next(each for each in positions()[key] if each.value == value)


def states(at, value):
    """Whether the caption holds this number, to two digits."""
    return any(each == pytest.approx(value, rel=0.05) for each in numbers(at.step.caption))


# What each caption claims, held against the picture and the figures that stand beside it.
CLAIMS = {
    (2, "concentrate"): lambda at: states(at, at.value) and at.figures[0] < 15,
    (2, "edge"): lambda at: (
        abs(at.figures[0] - 50) < 8
        if at.says("half the time") or at.says("On an edge")
        else states(at, at.figures[0])
    ),
    (2, "shift"): lambda at: states(at, at.figures[0]) and at.figures[0] > 80,
    (3, "halfspace"): lambda at: at.says("perfect") == (at.figures[0] == 0),
    (3, "margin"): lambda at: abs(np.degrees(np.arcsin(at.value)) - at.figures[0]) <= 0.5,
    (3, "no-margin"): lambda at: (
        at.figures[0] == 0
        and at.figures[1] > 15
        and states(at, len(at.mark(f"wrong {at.value:.0f}").at))
    ),
    (4, "descent"): lambda at: (at.figures[1] > 5) == (at.value < 80),
    (5, "gap"): lambda at: (
        at.says("far apart")
        if at.value == 1
        else states(at, beside((5, "gap"), 1).figures[0] / at.figures[0])
    ) and (at.value == 64 or not at.says("You guessed")),
    (6, "scores"): lambda at: (
        at.figures[0] <= 3
        if at.says("absorbs") or at.says("almost none")
        else at.figures[0] > 3 and states(at, at.figures[0])
    ),
    (7, "shared-thresholds"): lambda at: thresholds_are_told_truly(at),
    (7, "rounding"): lambda at: (
        at.figures[0] > 85
        and at.figures[1:] == [0] * at.says("never identical")
        and at.step.widget.data["without"] == "rounding" * (at.chosen == ("left out",))
    ),
    # On an edge each lab falls either way, so half of 20 pairs agree, give or take 11 points.
    (7, "without-randomness"): lambda at: (
        at.figures[0] > 85
        and (at.figures[1] == 100 if at.says("well inside") else abs(at.figures[1] - 50) < 34)
    ),
    (8, "bound-grid"): lambda at: table(at) == [6.25, plan(at)["k"], 0.4, plan(at)["L"]],
    (8, "bound-batches"): lambda at: table(at)[4:] == [3906, plan(at)["n_batches"]],
    (8, "bound-size"): lambda at: (
        table(at)[7] == plan(at)["batch_size"] and states(at, table(at)[7])
    ),
    (8, "theorem"): lambda at: (
        states(at, np.prod(at.mark("The bound").end) / 1e6)
        and states(at, np.prod(at.mark("Our plan").end))
        and states(at, at.mark("The bound").end[1] / plan(at)["batch_size"])
    ),
    (8, "earlier-work"): lambda at: at.bar("svm") < at.bar("boost-foams") < at.bar("boost-box"),
}  # fmt: skip


def plan(at):
    return prepare(Settings(learner=at.chosen[0].lower())).plan.parameters


def table(at):
    """The bound's value and the plan's, row by row."""
    cells = (mark for mark in at.panels[0].marks if re.match(r"(The bound|Our plan) \d", mark.id))
    return [numbers(cell.text)[0] for cell in cells]


def thresholds_are_told_truly(at):
    told = (at.says("shared thresholds"), "gap" in at.step.formula, at.step.widget.data["shared"])
    return set(told) == {at.chosen == ("shared",)}


def bars(at):
    """The agreement and the error that are written over each bar."""
    return [numbers(mark.text) for mark in at.panels[0].marks if mark.id.startswith("figures")]


def test_box_rounding_agrees_as_often_with_less_error_or_more_often_with_as_much():
    (at,) = positions()[7, "box"]
    paper, same, wider = bars(at)
    low, high = at.mark("interval 0").start[0], at.mark("interval 0").end[0]
    assert 100 * low < same[0] < 100 * high
    assert same[1] < paper[1] / 2
    assert wider[0] > paper[0]
    assert wider[1] == pytest.approx(paper[1], rel=0.25)


def test_the_counts_bear_out_what_is_said_of_leaving_each_step_out():
    (batches,), (projection,), (sharing,) = (
        positions()[key]
        for key in ((5, "without-batches"), (6, "without-projection"), (7, "without-sharing"))
    )
    assert batches.mark("interval 1").end[0] < batches.mark("interval 0").start[0]
    assert states(batches, 100 - bars(batches)[1][0])
    few, few_without, _, _ = bars(projection)
    assert 0 <= few[0] - few_without[0] < 5
    assert few_without[1] < few[1]
    assert projection.mark("interval 3").end[0] < projection.mark("interval 2").start[0]
    assert sharing.figures[1] == 0
    errors = [numbers(figure.note)[0] for figure in sharing.step.figures]
    assert errors[1] == pytest.approx(errors[0], rel=0.25)


def test_a_learner_that_ignores_its_data_always_agrees_and_is_half_wrong():
    (at,) = positions()[1, "constant"]
    assert at.figures == pytest.approx([100, 50], abs=3)


def test_the_error_of_one_batch_varies_with_the_batch():
    assert len({at.figures[0] for at in positions()[4, "descent"]}) > 6


def test_every_step_that_has_a_control_has_its_claim_checked():
    controlled = {key for key, each in positions().items() if len(each) > 1 and key[1] != "guess"}
    assert controlled == set(CLAIMS)


@pytest.mark.parametrize("key", CLAIMS, ids=str)
def test_the_caption_is_true(key):
    assert [(at.chosen, at.step.caption) for at in positions()[key] if not CLAIMS[key](at)] == []


def test_the_codebook_disagrees_less_than_the_grid_on_the_same_samples():
    (at,) = positions()[8, "codebook"]
    on_grid, on_codebook = (100 - agreement for agreement in at.figures)
    assert on_grid > 1.5 * on_codebook
    assert all(numbers(figure.note)[0] < 5 for figure in at.step.figures)
    assert "counted, not proved" in at.step.prose[0]


def test_no_marker_or_label_falls_outside_its_panel():
    outside = {
        (key, at.chosen, mark.id)
        for key, each in positions().items()
        for at in each
        for frame in at.step.frames
        for panel in frame.panels
        for mark in panel.marks
        if isinstance(mark, Points | Text) and key != (3, "no-margin")  # It zooms.
        for values, (low, high) in zip(mark.coordinates().T, (panel.x, panel.y), strict=True)
        if not np.all((low <= values) & (values <= high))
    }
    assert outside == set()


def test_no_figure_has_a_tail_of_zeros_and_labs_are_not_called_runs():
    for at in set().union(*positions().values()):
        words = " ".join([at.step.caption, *at.step.prose, *(f.value for f in at.step.figures)])
        assert not re.search(r"0\.00\d*%|\b([Rr]un [12]|two runs|both runs|each run)\b", words)
