"""The pictures must say what the trace says."""

import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from replhalf_core.data.catalogue import OWN
from replhalf_core.data.table import Table
from replhalf_core.features.walkthrough.pictures import OPENING, waiting_deck, walkthrough_deck
from replhalf_core.features.walkthrough.pictures.grid import GridView
from replhalf_core.features.walkthrough.pictures.opening import opening_steps
from replhalf_core.features.walkthrough.pictures.overview import overview_steps, pair_summary
from replhalf_core.features.walkthrough.pictures.space import Space
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import STAGES, Settings
from replhalf_core.measurement.trace import trace_pair, train_labs
from replhalf_core.player import encode_deck
from replhalf_core.player.style import class_legend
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
    "codebook": {"rounding": "codebook", "k": 20, "blocks": 1, "codebook_size": 64},
    "codebook, failed": {
        "rounding": "codebook",
        "k": 20,
        "blocks": 5,
        "codebook_size": 256,
        "batches": 2,
    },
    "codebook, circle": {"rounding": "codebook", "d": 2, "k": 2, "blocks": 1, "codebook_size": 4},
    "codebook, sphere": {"rounding": "codebook", "d": 3, "k": 3, "blocks": 1, "codebook_size": 16},
    "codebook of two": {"rounding": "codebook", "d": 4, "k": 4, "blocks": 1, "codebook_size": 2},
}
CODEBOOKS = [case for case in CASES if case.startswith("codebook")]
GRIDS = [case for case in CASES if case not in CODEBOOKS]


@cache
def traced(case):
    grid = {"L": 0.4} if case in GRIDS else {}
    return trace_pair(prepare(Settings(**{"batches": 30, "batch_size": 10} | grid | CASES[case])))


@cache
def labs(case):
    return train_labs(traced(case).experiment, seconds=1e6)


@cache
def deck(case):
    return walkthrough_deck(traced(case), labs=labs(case))


def step_of(case, id):
    (step,) = (step for stage in deck(case).stages for step in stage.steps if step.id == id)
    return step


def marks(frame_or_step, panel):
    """Of a step's last frame. `panel` is an id, or a position."""
    panels = getattr(frame_or_step, "frames", [frame_or_step])[-1].panels
    found = panels[panel] if isinstance(panel, int) else next(p for p in panels if p.id == panel)
    return {mark.id: mark for mark in found.marks}


def parted(trace):
    return np.flatnonzero(trace.runs[0].vertex != trace.runs[1].vertex) + 1


@pytest.mark.parametrize("case", CASES)
def test_every_case_gives_stages_that_can_be_sent_and_read(case):
    sent = encode_deck(deck(case))
    assert tuple(stage["id"] for stage in sent["stages"]) == (OPENING, *STAGES)
    assert len(json.dumps(sent, allow_nan=False)) < 700_000
    captions = [step["caption"] for step in sent["steps"]]
    assert max(map(len, captions)) <= 265
    assert (
        max(len(line) for mark in sent["marks"] for line in mark.get("text", "").split("\n")) <= 60
    )
    captions += [step.caption for step in overview_steps(traced(case))]
    words = " ".join([*captions, *(panel.get("title", "") for panel in sent["panels"])])
    assert not re.findall(
        r"\b[Rr]uns?\b|w\*|w̄|ξ|[₁₂]|(?<![\d,.])1 (?:batches|numbers|coordinates)", words
    )


def test_without_labs_the_deck_has_the_released_stages():
    assert tuple(stage.id for stage in walkthrough_deck(traced("plane")).stages) == STAGES


@pytest.mark.parametrize("case", CASES)
def test_the_verdict_and_the_overview_are_the_trace_s(case):
    trace, step = traced(case), step_of(case, "verdict")
    fingerprints = [run.fingerprint for run in trace.runs]
    assert (marks(step, "banner")["verdict"].text == "✓ Identical") == trace.agree
    assert [marks(step, lab)["badge"].fingerprint for lab in (1, 2)] == fingerprints
    summary = pair_summary(trace)
    assert summary["fingerprints"] == fingerprints
    assert summary["vertices"] == [run.vertex.tolist() for run in trace.runs]
    assert (summary["gaps"]["rounded"] == 0) == trace.agree
    gap = np.linalg.norm(trace.runs[0].record.average - trace.runs[1].record.average)
    assert summary["gaps"]["averages"] == pytest.approx(gap)


@pytest.mark.parametrize("case", ["fifty", "failed", "plane", "codebook", "identical runs"])
def test_the_opening_draws_every_lab_and_hides_no_disagreement(case):
    trained, step = labs(case), step_of(case, "surprise")
    for panel, models in enumerate((trained.ordinary, trained.replicable)):
        drawn = step.frames[-1].panels[panel].marks
        lines = [mark for mark in drawn if type(mark).__name__ == "Line" and mark.fingerprint]
        assert [line.fingerprint for line in lines] == [model.fingerprint for model in models]
        distinct = len({model.fingerprint for model in models})
        assert marks(step, panel)["tally"].text.startswith(f"12 labs, {distinct} ")
        assert len({line.coordinates().round(9).tobytes() for line in lines}) >= distinct
    pair = [(model.fingerprint, model.error) for model in trained.replicable[:2]]
    assert pair == [(run.fingerprint, run.error) for run in traced(case).runs]


@pytest.mark.parametrize(("L", "is_chance"), [(None, True), (0.03, False)])
def test_the_opening_blames_chance_only_where_the_plan_meets_its_target(L, is_chance):
    trained = train_labs(prepare(Settings(d=4, tau=0.6, rho=0.3, L=L)))
    one, other = (replace(trained.replicable[0], fingerprint=each * 16) for each in "01")
    (step,) = opening_steps(replace(trained, replicable=[*[one] * 11, other]))
    assert "11 of the 12 match" in step.caption
    assert ("That is chance" in step.caption) == is_chance


def test_only_the_paper_s_rounding_is_credited_to_the_paper():
    titles = [step_of(case, "surprise").frames[0].panels[1].title for case in ("fifty", "codebook")]
    assert [title.startswith("This paper") for title in titles] == [True, False]


def test_the_opening_s_labs_have_their_own_data_and_one_seed():
    trained, trace = labs("fifty"), traced("fifty")
    assert len({sample.points.tobytes() for sample in trained.samples}) == 12
    third = trace_pair(trace.experiment, 1).runs[0].record.average
    expected = trace.recipe.decide(third, trace.xi).weights[0]
    assert np.array_equal(trained.replicable[2].weights, expected)


def test_a_costly_plan_gets_fewer_labs_and_its_waiting_deck_trains_none():
    assert len(train_labs(traced("fifty").experiment, seconds=0).replicable) == 2
    drawn = []
    huge = prepare(Settings(batches=1_000_000, batch_size=10, k=20, L=0.4))
    (step,) = waiting_deck(huge, tick=drawn.append).stages[0].steps
    assert marks(step, 0)["tally"].text == "12 labs, 12 different models"
    assert sum(drawn) == 0


@pytest.mark.parametrize("case", ["fifty", "digits", "codebook"])
def test_the_handle_shows_what_a_run_with_fewer_batches_gives(case):
    trace, frames = traced(case), step_of(case, "handle").frames
    assert (frames[0].option, frames[-1].option) == ("1 of 30", "30 of 30")
    for frame in (frames[0], frames[5], frames[-1]):
        settings = replace(
            trace.experiment.pinned(), batches=int(frame.option.split()[0]), samples=None
        )
        expected = [run.fingerprint for run in trace_pair(prepare(settings)).runs]
        badges = [m.fingerprint for m in frame.panels[1].marks if hasattr(m, "fingerprint")]
        assert badges == frame.overview["fingerprints"] == expected


@pytest.mark.parametrize("case", ["plane", "whole space", "fifty", "failed", "thousand"])
def test_labs_differ_exactly_where_the_drawn_cut_lies_between_them(case):
    drawn = marks(step_of(case, "snap"), "every")
    first, second = (drawn[f"places lab {name}"].coordinates()[:, 1] for name in "AB")
    expected = parted(traced(case)).tolist()
    assert (np.flatnonzero(first * second < 0) + 1).tolist() == expected
    assert (drawn["wrong"].coordinates()[:, 0].tolist() if "wrong" in drawn else []) == expected


def test_a_failed_pair_draws_and_names_coordinates_that_differ():
    grid, wrong = GridView(traced("failed")), parted(traced("failed"))
    assert grid.mismatched[grid.drawn].all()
    assert f"{len(wrong)} coordinates ({wrong[0]}, {wrong[1]}," in step_of("failed", "cut").caption


@pytest.mark.parametrize("case", ["plane", "plane to line", "whole space", "fifty", "failed"])
def test_the_close_up_says_what_each_lab_rounds_to(case):
    trace, drawn = traced(case), marks(step_of(case, "cut"), "call")
    coordinate = GridView(trace).closest_call
    for name, run in zip("AB", trace.runs, strict=True):
        side = int(np.sign(drawn[f"point lab {name}"].coordinates()[0, 0]))
        if abs(drawn[f"point lab {name}"].coordinates()[0, 0]) < 1:
            assert drawn[f"side {side}"].text == f"rounds to {number(run.vertex[coordinate], 9)}"
    assert (coordinate + 1 in parted(trace)) != trace.agree


def test_only_a_run_of_the_planned_size_is_said_to_fail():
    assert marks(step_of("failed", "verdict"), "banner")["verdict"].role == "ink"
    assert "fails" not in step_of("failed", "snap").caption
    planned = walkthrough_deck(trace_pair(prepare(Settings(L=0.01))))
    assert marks(planned.stages[-1].steps[-1], "banner")["verdict"].text == "✗ Different"


@pytest.mark.parametrize("case", ["plane", "fifty", "whole space", "plane to line", "foams"])
def test_lab_a_lies_in_the_shaded_region_and_snaps_to_its_vertex(case):
    trace, drawn = traced(case), marks(step_of(case, "snap"), "grid")
    start, end = drawn["snap lab A"].coordinates()
    shown = GridView(trace).drawn
    for cells, expected in ((start, trace.runs[0].projected), (end, trace.runs[0].rounded)):
        assert np.allclose(trace.offsets[shown] + trace.L * cells[: len(shown)], expected[shown])
    shade = drawn.get("shade") or drawn.get("lab A") or drawn["cell"]
    low, high = shade.coordinates().reshape(-1, 2, 2).transpose(1, 0, 2)
    assert ((low <= start) & (start <= high)).all(axis=1).any()


def encloses(outline, point):
    angles = np.angle((outline - point) @ [1, 1j])
    return abs(np.diff(np.unwrap([*angles, angles[0]])).sum()) > np.pi


@pytest.mark.parametrize("case", CODEBOOKS)
def test_a_codebook_s_wall_lies_between_the_labs_exactly_when_they_differ(case):
    trace, step = traced(case), step_of(case, "cut")
    first, second = (marks(step, "close-up")[f"point lab {n}"].coordinates()[0, 0] for n in "AB")
    assert (first * second < 0) != trace.agree
    drawn = marks(step, "codebook")
    cell = drawn.get("cell") or drawn["cell lab A"]
    assert encloses(cell.coordinates(), 0.99 * drawn["point lab A"].coordinates()[0])
    assert ("cell" in drawn) == trace.agree
    assert "counted, not proved" in step_of(case, "circle").caption


def test_the_cases_include_a_codebook_that_fails():
    assert not traced("codebook, failed").agree


@pytest.mark.parametrize("case", ["fifty", "plane to line"])
def test_corner_chances_sum_to_one_and_average_to_the_point(case):
    grid = GridView(traced(case))
    corners, chances = grid.corner_chances()
    assert sum(chances) == pytest.approx(1)
    assert np.allclose(np.array(chances) @ corners, grid.points[0])


def test_the_drawn_matrix_turns_the_drawn_average_into_the_drawn_result():
    trace, drawn = traced("space to plane"), marks(step_of("space to plane", "matrix"), "matrix")

    def read(id, *shape):
        texts = [drawn[f"{id} {row} {column}"].text for row, column in np.ndindex(*shape)]
        return np.reshape([float(text.replace("−", "-")) for text in texts], shape)

    result = read("result lab B", 2, 1)
    assert np.allclose(read("matrix", 2, 3) @ read("average lab B", 1, 3).T, result, atol=0.005)
    assert np.allclose(result.ravel(), trace.runs[1].projected, atol=0.001)


def test_points_after_the_projection_lie_where_the_projected_model_puts_them():
    trace, space = traced("fifty"), Space(traced("fifty"))
    sample = space.samples[1]
    points = sample.points[: space.count][sample.labels[: space.count] > 0]
    expected = trace.project(points) @ trace.runs[1].projected
    drawn = marks(step_of("fifty", "sides"), 1)["data 1"].coordinates()[:, 0]
    assert np.allclose(
        drawn / np.linalg.norm(drawn), expected / np.linalg.norm(expected), atol=1e-5
    )


def test_mistakes_are_judged_in_all_dimensions():
    run, count = traced("no margin").runs[1], Space(traced("no margin")).count
    sample = run.record.shown
    wrong = np.sum((sample.points @ run.weights * sample.labels)[:count] <= 0)
    assert len(marks(step_of("no margin", "lift"), 1)["wrong"].coordinates()) == wrong
    assert "no usable margin" in step_of("no margin", "margin").caption


def test_colour_is_the_class_in_each_lab_s_own_panel():
    space = Space(traced("fifty"))
    for lab in (0, 1):
        drawn = marks(step_of("fifty", "data"), lab)
        assert (drawn["data -1"].role, drawn["data 1"].role) == ("negative", "positive")
        positive = space.sample(lab)[space.samples[lab].labels[: space.count] > 0]
        assert np.array_equal(drawn["data 1"].coordinates(), positive)
    names = [class_legend(name) for name in ("class_0", "not oak", "−1", "A")]
    assert names == ["class_0", "not oak", "class −1", "class A"]


@pytest.mark.parametrize("case", ["plane", "space to plane", "fifty", "digits"])
def test_the_view_is_orthogonal_and_keeps_the_band_empty(case):
    space = Space(traced(case))
    assert np.allclose(space.axes @ space.axes.T, np.eye(len(space.axes)), atol=1e-5)
    assert np.abs(space.sample(0)[:, 0]).min() >= space.population.tau - 1e-5


def test_digits_show_each_lab_s_output_as_an_image():
    image = marks(step_of("digits", "verdict"), 2)["pixels"].values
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
