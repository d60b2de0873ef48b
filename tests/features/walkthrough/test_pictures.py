"""The pictures must say what the trace says."""

import json
from functools import cache

import numpy as np
import pytest

from replhalf_core.data.catalogue import OWN
from replhalf_core.data.table import Table
from replhalf_core.features.walkthrough.pictures import walkthrough_deck
from replhalf_core.features.walkthrough.pictures.grid import GridView
from replhalf_core.features.walkthrough.pictures.space import Space
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import STAGES, Settings
from replhalf_core.measurement.trace import trace_pair
from replhalf_core.player import encode_deck
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import number, percent


def own_table(features, labels):
    names = tuple(f"f{i}" for i in range(features.shape[1]))
    return Table(features, labels, names, ("<b>no</b>\n" * 30, "$yes$"), "mine")


NOISE = own_table(np.random.default_rng(0).normal(size=(80, 4)), np.resize([1, -1], 80))
TWO_ROWS = own_table(np.array([[0.0, 1, 2], [1, 0, 5]]), np.array([1, -1]))
CASES = {
    "plane": {"d": 2, "k": 2},
    "plane to line": {"d": 2, "k": 1},
    "space to plane": {"d": 3, "k": 2},
    "space to line": {"d": 3, "k": 1, "learner": "sgd"},
    "whole space": {"d": 3, "k": 3, "rounding": "box"},
    "fifty": {"k": 20},
    "failed": {"k": 20, "L": 0.01, "batches": 2},
    "coarse": {"k": 20, "L": 2.0},
    "one point": {"k": 5, "batches": 1, "batch_size": 1},
    "thousand": {"d": 1000, "k": 1000, "batches": 3},
    "foams": {"k": 4, "rounding": "foams", "L": 0.1},
    "foams on a line": {"k": 1, "rounding": "foams"},
    "foams too costly to draw": {"k": 14, "rounding": "foams"},
    "digits": {"data": "digits", "k": 30},
    "no margin": {"data": OWN, "table": NOISE, "k": 3},
    "identical runs": {"data": OWN, "table": TWO_ROWS, "jitter": False, "k": 2},
}


@cache
def traced(case):
    return trace_pair(
        prepare(Settings(**{"batches": 30, "batch_size": 10, "L": 0.4} | CASES[case]))
    )


@cache
def stages(case):
    return {stage.id: stage.steps for stage in walkthrough_deck(traced(case)).stages}


def marks(step, panel_id):
    (panel,) = (panel for panel in step.frames[-1].panels if panel.id == panel_id)
    return {mark.id: mark for mark in panel.marks}


@pytest.mark.parametrize("case", CASES)
def test_every_case_gives_six_stages_that_can_be_sent_and_read(case):
    sent = encode_deck(walkthrough_deck(traced(case)))
    assert tuple(stage["id"] for stage in sent["stages"]) == STAGES
    assert len(json.dumps(sent, allow_nan=False)) < 500_000
    assert max(len(step["caption"]) for step in sent["steps"]) <= 250
    assert max(len(mark.get("text", "")) for mark in sent["marks"]) <= 60


@pytest.mark.parametrize("case", CASES)
def test_the_verdict_and_the_marked_mismatches_are_the_trace_s(case):
    trace = traced(case)
    card = marks(stages(case)["verdict"][-1], "card")
    assert ("Identical" in card["verdict"].text) == trace.agree
    assert [card[f"run {i} print"].text for i in (1, 2)] == [r.fingerprint for r in trace.runs]
    wrong = marks(stages(case)["rounding"][-1], "every").get("wrong")
    differing = np.flatnonzero(trace.runs[0].vertex != trace.runs[1].vertex) + 1
    assert (wrong.coordinates()[:, 0].tolist() if wrong else []) == differing.tolist()


@pytest.mark.parametrize("case", ["plane", "whole space", "fifty", "failed", "thousand"])
def test_runs_differ_exactly_where_the_drawn_cut_lies_between_them(case):
    trace = traced(case)
    drawn = marks(stages(case)["rounding"][-1], "every")
    first, second = (drawn[f"places run {i}"].coordinates()[:, 1] for i in (1, 2))
    assert np.array_equal(first * second < 0, trace.runs[0].vertex != trace.runs[1].vertex)


def test_the_failed_case_fails_and_draws_coordinates_that_differ():
    grid = GridView(traced("failed"))
    assert grid.mismatched[grid.drawn].all()
    assert "fails to replicate" in stages("failed")["rounding"][-1].caption


@pytest.mark.parametrize("case", ["plane", "fifty", "whole space", "plane to line", "foams"])
def test_run_one_lies_in_the_shaded_region_and_snaps_to_its_vertex(case):
    trace, drawn = traced(case), marks(stages(case)["rounding"][-1], "grid")
    start, end = drawn["snap run 1"].coordinates()
    shown = GridView(trace).drawn
    for cells, expected in ((start, trace.runs[0].projected), (end, trace.runs[0].rounded)):
        assert np.allclose(trace.offsets[shown] + trace.L * cells[: len(shown)], expected[shown])
    shade = drawn.get("shade") or drawn.get("run 1") or drawn["cell"]
    low, high = shade.coordinates().reshape(-1, 2, 2).transpose(1, 0, 2)
    assert ((low <= start) & (start <= high)).all(axis=1).any()


@pytest.mark.parametrize("case", ["fifty", "plane to line"])
def test_corner_chances_sum_to_one_and_average_to_the_point(case):
    grid = GridView(traced(case))
    corners, chances = grid.corner_chances()
    assert sum(chances) == pytest.approx(1)
    assert np.allclose(np.array(chances) @ corners, grid.points[0])


def test_margins_after_the_projection_are_those_of_the_projected_points():
    trace = traced("fifty")
    expected = trace.project(Space(trace).signed(1)) @ trace.runs[1].projected
    drawn = marks(stages("fifty")["projection"][-1], "after the projection")["margins run 2"]
    assert np.allclose(drawn.coordinates()[:, 1], expected, atol=1e-5)


def test_mistakes_are_judged_in_all_dimensions():
    trace, space = traced("no margin"), Space(traced("no margin"))
    wrong = sum(np.sum(space.signed(i) @ run.weights <= 0) for i, run in enumerate(trace.runs))
    assert len(marks(stages("no margin")["verdict"][0], "space")["wrong"].coordinates()) == wrong
    assert "no usable margin" in stages("no margin")["samples"][0].caption


@pytest.mark.parametrize("case", ["plane", "space to plane", "fifty", "digits"])
def test_the_view_is_orthogonal_and_keeps_the_band_empty(case):
    space = Space(traced(case))
    assert np.allclose(space.axes @ space.axes.T, np.eye(len(space.axes)), atol=1e-5)
    assert np.abs(space.sample(0)[:, 0]).min() >= space.population.tau - 1e-5


def test_digits_show_each_run_s_output_as_an_image():
    image = marks(stages("digits")["verdict"][-1], "weights")["output run 2"].values
    assert image.shape == (8, 8)
    assert np.corrcoef(image.ravel(), traced("digits").runs[1].weights[:64])[0, 1] > 0.9999


def test_chosen_coordinates_are_drawn_and_bad_ones_refused():
    deck = walkthrough_deck(traced("fifty"), (6, 2))
    panel = deck.stages[STAGES.index("rounding")].steps[-1].frames[-1].panels[0]
    assert (panel.x_axis.label, panel.y_axis.label) == ("coordinate 7", "coordinate 3")
    for coordinates in ((3, 3), (0, 20), (-1, 2)):
        with pytest.raises(InputError, match="from 1 to 20"):
            walkthrough_deck(traced("fifty"), coordinates)


def test_numbers_read_plainly():
    assert [number(value) for value in (0, -0.000123, 1234)] == ["0", "−0.00012", "1200"]
    assert [percent(share) for share in (0.0004, 0.998, 1)] == ["0.04%", "99.8%", "100%"]
