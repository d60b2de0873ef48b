"""Every step's words are true of its figure, at every position of its control."""

import math
import re

import numpy as np
import pytest

from replhalf_core.features.lesson.pictures import CHAPTERS, passage
from replhalf_core.features.lesson.pictures.bound import ROWS
from replhalf_core.learners.bounds import BOUNDS
from replhalf_core.player.marks import Points, Text


def numbers(text):
    found = re.findall(r"−?\d[\d,]*(?:\.\d+)?", text)
    return [float(each.replace(",", "").replace("−", "-")) for each in found]


def readouts(number, id):
    """The numbers beside the figure, by the value of its control."""
    figure = passage(number, id).figure
    values = [numbers(option)[0] for option in figure.control.options] if figure.control else [0]
    return {
        value: [numbers(each.value)[0] for each in step.figures]
        for value, step in zip(values, figure.pictures, strict=True)
    }


def marks(number, id):
    panels = passage(number, id).figure.usual.frames[-1].panels
    return {mark.id: mark for panel in panels for mark in panel.marks}


def bars(number, id):
    """For each bar: its agreement and error in percent, and its interval's two ends."""
    drawn = marks(number, id)
    return [
        (*numbers(mark.text), interval.start[0], interval.end[0])
        for name, mark in drawn.items()
        if name.startswith("figures")
        for interval in [drawn[name.replace("figures", "interval")]]
    ]


def test_a_learner_that_ignores_its_data_always_agrees_and_is_half_wrong():
    assert readouts(1, "constant")[0] == pytest.approx([100, 50], abs=3)


def test_the_coin_needs_both_the_rounding_and_the_shift():
    assert all(agreement < 15 for agreement, _ in readouts(2, "concentrate").values())
    assert readouts(2, "discretise")[0][0] == 100
    edge, shifted = readouts(2, "edge"), readouts(2, "shift")
    assert abs(edge[0.5][0] - 50) < 8
    assert f"only {edge[0.5][0]:.0f}%" in passage(2, "edge").markdown
    worst = min(agreement for agreement, _ in shifted.values())
    assert worst > 80
    assert f"at least {worst:.0f}%" in passage(2, "shift").markdown


def test_arrows_in_the_wedge_make_no_mistake_and_those_well_outside_it_do():
    wedges = readouts(3, "margin")
    assert all(abs(math.degrees(math.asin(tau)) - turn) <= 0.5 for tau, (turn,) in wedges.items())
    for turn, (mistakes,) in readouts(3, "halfspace").items():
        assert (mistakes == 0) == (abs(turn) < wedges[0.4][0])


def test_four_times_the_batches_halve_the_gap():
    gaps = np.array([gap for (gap,) in readouts(5, "gap").values()])
    # The ratio of two root mean squares of 200 gaps has a relative deviation of at most 1/√200.
    assert gaps[:-1] / gaps[1:] == pytest.approx(2, rel=3 / math.sqrt(200))
    assert all(gap <= count**-0.5 for count, (gap,) in readouts(5, "gap").items())


def test_the_projections_damage_is_alike_in_both_dimensions_and_small_once_k_is_large():
    drawn = marks(6, "scores")
    assert drawn["few"].at[:, 1] == pytest.approx(drawn["many"].at[:, 1], abs=0.1)
    flipped = readouts(6, "scores")
    assert flipped[80][0] <= 3 < flipped[2][0]


def test_the_counts_bear_out_what_is_said_of_leaving_each_step_out():
    batches, one_fit = bars(5, "without-batches")
    assert one_fit[3] < batches[2]
    many, many_without = bars(6, "without-projection")
    assert many_without[3] < many[2]
    lucky, turned, *random = bars(7, "without-randomness")
    # On an edge each lab falls either way, so half of 20 pairs agree, give or take 11 points.
    assert lucky[0] == 100
    assert abs(turned[0] - 50) < 34
    assert all(agreement > 85 for agreement, *_ in random)


def test_wider_cells_agree_more_and_err_more():
    narrow, ours, wide = bars(8, "grid-length")
    assert narrow[3] < ours[2] < ours[3] < wide[2]
    assert narrow[1] < ours[1] < 5 < wide[1]


def test_the_tiles_multiply_to_the_published_bound():
    k, fineness, batches, size, samples = (symbols for _, symbols in ROWS)
    assert sorted(batches) == sorted(k + 2 * fineness + "ρρ")
    assert sorted(samples) == sorted(batches + size)
    bound = BOUNDS["svm"]
    assert [samples.count(each) for each in "dετρ"] == [bound.d, bound.eps, bound.tau, bound.rho]


def test_the_codebook_disagrees_less_than_the_grid_on_the_same_samples():
    grid, codebook = bars(8, "codebook")
    assert 100 - grid[0] > 1.5 * (100 - codebook[0])
    assert max(grid[1], codebook[1]) < 5
    assert "counted, not proved" in passage(8, "codebook").slides[0].prose[-1]


def test_the_model_is_outside_the_safe_wedge_and_yet_accurate():
    assert readouts(8, "lift")[0][0] <= 0.05 * 200
    numbers = passage(8, "lift").figure.numbers
    assert numbers["angle"] > numbers["safe"] == readouts(3, "margin")[0.4][0]


def test_no_marker_or_label_falls_outside_its_panel():
    outside = {
        (number, id, mark.id)
        for number in range(1, 9)
        for id in CHAPTERS[number].texts
        for step in passage(number, id).slides
        for frame in step.frames
        for panel in frame.panels
        for mark in panel.marks
        if isinstance(mark, Points | Text)
        for values, (low, high) in zip(mark.coordinates().T, (panel.x, panel.y), strict=True)
        if not np.all((low <= values) & (values <= high))
    }
    assert outside == set()
