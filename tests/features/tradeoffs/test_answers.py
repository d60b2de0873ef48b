import io
import re
from dataclasses import replace

import pandas as pd
import pytest

from replhalf_core.features.tradeoffs.computing import curves
from replhalf_core.features.tradeoffs.computing.curves import Curve, Point
from replhalf_core.features.tradeoffs.computing.findings import answer, curve_csv
from replhalf_core.features.tradeoffs.pictures.charts import curve_chart, curve_step
from replhalf_core.measurement.count import Measurement, PairResult, count_agreement
from replhalf_core.measurement.estimates import mean_error
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.charts import two_panel_figure
from replhalf_core.player.marks import Points
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import no_tick

SMALL = Settings(d=10, tau=0.6, eps=0.1, rho=0.2)


def counted(question, settings=SMALL, seconds=9):
    *_, last = curves.stream_curve(question, curves.base_of(settings, no_tick), seconds, no_tick)
    return last


def made_up(name, *rows):
    """From (x, percent that agree, percent within ε), so that the right answer is known."""
    base = prepare(replace(SMALL, L=0.3, batch_size=20))
    points = []
    for x, agreeing, within in rows:
        experiment = prepare(replace(base.settings, **{name: x}))
        pair = PairResult(0, agreeing, 0.01, 2 * within, True, ("", ""), (0.0, 0.0), 0.0)
        points.append(Point(x, experiment, Measurement(experiment, (pair,))))
    return Curve(name, base, points)


@pytest.mark.parametrize(
    ("name", "rows", "words"),
    [
        ("L", [(0.1, 50, 100), (0.3, 81, 96), (0.5, 90, 100)], "Use L = 0.3: labs agree 81.0%"),
        ("L", [(0.3, 79, 100), (0.5, 90, 99), (1, 99, 60)], "Use L = 0.5: labs agree 90.0%"),
        ("L", [(0.3, 70, 100), (1, 90, 93)], "meets both targets. The nearest is L = 1: labs"),
        ("batches", [(1, 81, 99), (2, 70, 99), (3, 82, 99), (4, 90, 99)], "met from 60 samples"),
        ("batches", [(1, 50, 99), (2, 85, 99), (3, 79, 99)], "met from 40 samples"),
        ("batches", [(5, 50, 99)], "The nearest is 100 samples a lab"),
    ],
)
def test_the_statement_names_a_value_that_its_count_supports(name, rows, words):
    assert words in answer(made_up(name, *rows)).statement


def test_the_band_holds_only_points_that_meet_both_targets():
    rows = [(0.1, 50, 100), (0.3, 81, 96), (0.5, 90, 100), (1, 99, 60)]
    (start, end), _ = curve_chart(made_up("L", *rows)).band
    assert 0.1 < start < 0.3 < 0.5 < end < 1
    assert curve_chart(made_up("L", rows[0], rows[3])).band is None


def test_the_questions_on_the_grid_and_the_samples_hold_the_maps_own_counts():
    counts = curves.map_counts(curves.base_of(SMALL, no_tick))
    list(counts.count(curves.map_schedule(counts, 9, ["cross", "cell"]), no_tick))
    (size, value), both = counts.ladder.own, curves.through_map(counts)
    assert all(point.count is counts.cells[size, point.x] for point in both["L"].points)
    assert all(point.count is counts.cells[point.x, value] for point in both["batches"].points)
    assert counts.own.verdict == "kept"
    said = answer(both["L"]).statement
    assert said.startswith(f"Use L = {value:g}: labs agree {counts.own.agreement:.1%}")
    point = both["L"].points[0]
    alone = count_agreement(prepare(replace(SMALL, L=point.x)), point.count.pairs)
    assert point.count.results == alone.results


@pytest.mark.parametrize(
    ("question", "rounding", "symbol"), [("k", "alon-klartag", "k"), ("L", "codebook", "N")]
)
def test_one_value_of_the_plan_is_varied_and_one_is_named(question, rounding, symbol):
    curve = counted(question, replace(SMALL, rounding=rounding), seconds=0)
    varied, held = curve.name.replace("-", "_"), curve.base.plan.parameters
    assert all(p.experiment.plan.parameters == held | {varied: p.x} for p in curve.points)
    assert curve.points[0].count.error > curve.points[-1].count.error
    said = answer(curve)
    (named,) = re.findall(rf"{symbol} = (\d+): labs agree", said.statement)
    (point,) = (point for point in curve.points if point.x == int(named))
    assert point.meets_targets == said.statement.startswith("Use")
    assert ("counted, not proved" in said.statement) == (rounding == "codebook")


@pytest.mark.parametrize(("rho", "before", "after"), [(0.3, 0.3, 0.15), (0.01, 0.02, 0.01)])
def test_the_plan_and_the_bound_each_give_both_their_sizes(rho, before, after):
    said = answer(counted("rho", replace(SMALL, rho=rho), seconds=0))
    first, second = (prepare(replace(SMALL, rho=each)) for each in (before, after))
    few, many = first.plan.samples, second.plan.samples
    assert said.statement == (
        f"Halving the disagreement allowed, from {before} to {after}, takes the plan from "
        f"{big_number(few)} to {big_number(many)} samples: {many / few:.2g} times as many."
    )
    bounds = f"{big_number(first.theorem_samples)} to {big_number(second.theorem_samples)}"
    assert f"goes from {bounds} samples: 4 times as many." in said.detail


def test_costly_plans_wait_and_nothing_looks_measured_before_it_is():
    curve = counted("rho", seconds=1)
    xs = [point.x for point in curve.points if point.count]
    assert curve.costly_seconds > 0
    assert xs == [point.x for point in curve.points[-len(xs) :]]
    assert "Nothing is counted at ρ = 0.01" in answer(curve).detail
    marked = [t for t in two_panel_figure(curve_chart(curve), "dark").data if "markers" in t.mode]
    assert [(list(each.x), each.error_y.visible) for each in marked] == [(xs, True)] * 2
    lower = curve_step(curve).frames[0].panels[1]
    on_slide = [list(mark.at) for mark in lower.marks if isinstance(mark, Points)]
    assert on_slide == [list(zip(each.x, each.y, strict=True)) for each in marked]
    table = pd.read_csv(io.StringIO(curve_csv(curve))).set_index("value")
    assert list(table.index[table["status"] == "measured"]) == xs
    assert table.drop(xs).filter(like="measured_").isna().all(axis=None)
    assert list(table["measured_agreement"][xs]) == pytest.approx(marked[0].y)


@pytest.mark.parametrize("question", ["d", "tau"])
def test_a_table_explains_the_charts_it_cannot_have(question):
    curve = counted(question, Settings(data="iris"))
    assert not curve.points
    assert "cannot be varied" in curve_step(curve).caption


def test_a_plan_that_was_cut_down_is_offered_in_full():
    base = curves.base_of(replace(SMALL, tau=0.8), no_tick)
    cut, full = (next(curves.stream_curve("d", base, each, no_tick)) for each in (0.01, 1200))
    assert cut.base.plan.samples < full.base.plan.samples == cut.base.planned_samples
    assert cut.costly_seconds > full.costly_seconds == 0


def test_a_refused_point_is_explained_and_the_rest_are_drawn():
    curve = counted("tau", replace(SMALL, d=30, tau=0.8, rounding="foams"), seconds=0)
    assert curve.points
    assert re.search(r"No plan at [\d.]+: Rounding by foams", answer(curve).detail)
    assert "Lower k" not in curve.gap


def test_the_mean_errors_interval_is_students():
    count = made_up("L", (0.3, 90, 100)).points[0].count
    pairs = tuple(replace(count.results[0], mean_error=each) for each in (0.10, 0.11, 0.12))
    estimate = mean_error(replace(count, results=pairs))
    assert estimate.high - estimate.value == pytest.approx(4.303 * 0.01 / 3**0.5, rel=1e-3)
