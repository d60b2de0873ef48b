import io
from dataclasses import replace

import pandas as pd
import pytest

from replhalf_core.features.tradeoffs.computing import fits
from replhalf_core.features.tradeoffs.computing.findings import answer, chart_csv, tally
from replhalf_core.features.tradeoffs.computing.questions import PROJECTED, UNPROJECTED
from replhalf_core.features.tradeoffs.computing.study import Study, counted_chart, run_study
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.estimates import mean_error, share_within_eps
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import no_tick

SMALL = Settings(d=10, tau=0.6, eps=0.1, rho=0.2)


def study_of(settings, *names, seconds):
    study = Study(settings, seconds)
    study.charts = [chart for chart in study.charts if chart.question.name in names]
    return study


def finished(study):
    for _ in study.run(no_tick):
        pass
    return study


def counts(study):
    return [
        point.measurement and point.measurement.results
        for chart in study.charts
        for point in chart.points
    ]


@pytest.fixture(scope="module")
def curves():
    return finished(study_of(SMALL, "L", "batches", "k", seconds=60))


def test_each_curve_turns_one_knob_of_the_plan(curves):
    for chart, knob in zip(curves.charts, ("L", "n_batches", "k"), strict=True):
        for point in chart.points:
            for name in ("L", "n_batches", "k", "batch_size"):
                held = curves.base.plan.parameters[name]
                assert point.experiment.plan.parameters[name] == (point.x if name == knob else held)


def test_a_point_is_the_count_that_measure_gives(curves):
    point = curves.charts[0].points[0]
    alone = count_agreement(prepare(replace(SMALL, L=point.x)), point.pairs)
    assert point.measurement.results == alone.results


def test_predictions_track_the_counts(curves):
    # Beyond the count's own interval: 300 predicted draws have a standard error of up to 0.03.
    for chart in (curves.charts[0], curves.charts[2]):
        for point in filter(lambda point: point.pairs, chart.points):
            within, error = share_within_eps(point.measurement), mean_error(point.measurement)
            assert within.low - 0.09 <= point.predicted_error.share_within_eps <= within.high + 0.09
            assert error.low - 0.03 <= point.predicted_error.mean <= error.high + 0.03


def test_the_planned_grid_lies_in_the_window(curves):
    low, high = fits.predicted_window(curves.charts[0].points)
    assert low < curves.base.averaging.recipe.grid.L <= high * 1.2
    assert f"from {low:.2f} to {high:.2f}" in answer(curves.charts[0], curves.base)


def test_disagreement_falls_like_one_over_root_b(curves):
    points = curves.charts[1].points
    law = fits.disagreement_law(points)
    fitted = [point for point in points if point.x in law.xs]
    predicted = fits.power_law(law.xs, [1 - point.predicted_agreement for point in fitted])
    assert -0.5 < predicted.exponent < -0.44
    assert abs(law.exponent - predicted.exponent) < 1.5 * law.half_width < 0.2


def test_the_csv_keeps_predictions_apart_from_counts(curves):
    chart = curves.charts[0]
    table = pd.read_csv(io.StringIO(chart_csv(chart)))
    assert list(table["L"]) == [point.x for point in chart.points]
    assert table["predicted_error"].notna().all()
    measured = table[table["status"] == "measured"]
    assert 0 < len(measured) < len(table)
    assert table.drop(measured.index).filter(like="measured_").isna().all(axis=None)
    agreements = [point.measurement.agreement for point in chart.points if point.pairs]
    assert list(measured["measured_agreement"]) == pytest.approx(agreements)
    assert (measured["measured_error_low"] <= measured["measured_error_high"]).all()


def test_a_chart_is_predicted_before_it_is_counted_and_cheap_points_come_first():
    study = study_of(SMALL, "batches", seconds=60)
    changes = study.run(no_tick)
    chart = next(changes)
    assert chart.points
    assert tally(chart).startswith("Predicted only")
    order = {}
    for _ in changes:
        order |= {point.x: None for point in chart.points if point.pairs}
    assert list(order) == [point.x for point in chart.points]


def test_costly_points_wait_to_be_asked_for():
    study = finished(study_of(replace(SMALL, rho=0.4), "L", "batches", seconds=0))
    *_, asked = run_study(study.asking_for(study.charts[1]), tick=no_tick)
    assert not study.has_counts
    grid, batches = asked.charts
    assert not asked.waiting(batches)
    # The two charts cross at the plan itself, which is counted once for both.
    assert [point.x for point in grid.points if point.pairs] == [study.base.averaging.recipe.grid.L]


def test_the_rounding_chart_gives_each_point_the_one_verdict(curves):
    chart = curves.charts[0]
    counted = [point for point in chart.points if point.is_countable]
    assert {point.verdict for point in counted} >= {"kept", "missed"}
    assert all(point.pairs == 400 for point in counted if point.verdict == "undecided")
    kept = ", ".join(f"{point.x:g}" for point in chart.points if point.verdict == "kept")
    assert f"Promise kept: L = {kept}." in tally(chart)


def test_a_codebook_has_its_own_knob_in_place_of_the_grid_length():
    chart, base = counted_chart(replace(SMALL, rounding="codebook"), "L", seconds=8)
    held = base.plan.parameters
    assert [point.experiment.plan.parameters for point in chart.points] == [
        held | {"codebook_size": point.x} for point in chart.points
    ]
    fewest, *_, most = (point.measurement for point in chart.points if point.pairs)
    assert fewest.error > most.error
    assert fewest.agreement > most.interval[1]
    assert "N from" in answer(chart, base)


def test_the_job_leaves_what_it_has_shown_alone_and_shows_no_wide_interval(curves):
    start = study_of(SMALL, "L", "batches", "k", seconds=60)
    shown = [(study, counts(study)) for study in run_study(start, tick=no_tick)]
    assert not any(chart.points for chart in start.charts)
    assert all(counts(study) == then for study, then in shown)
    assert shown[-1][1] == counts(curves)
    first = [p.measurement for s, _ in shown for c in s.charts for p in c.points if p.measurement]
    assert max(each.half_width for each in first) < 0.25


def test_hopeless_points_are_neither_counted_nor_offered():
    study = finished(study_of(Settings(d=20, tau=0.05, rho=0.01), "L", seconds=22))
    (chart,) = study.charts
    assert not any(counts(study))
    assert study.waiting(chart) == []
    assert study.out_of_reach(chart) == sum(point.is_countable for point in chart.points)


def test_plans_are_told_from_counts_and_fit_the_theorems_exponent_for_small_rho():
    study = finished(study_of(replace(SMALL, L=2.0, batches=3), "rho", seconds=1.0))
    (chart,) = study.charts
    verdicts = [point.verdict for point in chart.points]
    assert verdicts[0] is None
    assert verdicts[-1] is not None
    assert "Not counted: ρ = 0.01" in tally(chart)
    samples = [point.experiment.plan.samples for point in chart.points[:3]]
    law = fits.power_law([point.x for point in chart.points[:3]], samples)
    assert law.exponent == pytest.approx(-2, abs=0.1)


@pytest.mark.parametrize(("rho", "before", "after"), [(0.3, 0.3, 0.15), (0.01, 0.02, 0.01)])
def test_the_answer_sets_two_real_plans_side_by_side(rho, before, after):
    chart, base = counted_chart(replace(SMALL, rho=rho), "rho", seconds=0)
    few, many = (prepare(replace(SMALL, rho=each)).plan.samples for each in (before, after))
    said = answer(chart, base)
    assert said.startswith(
        f"Halving the disagreement allowed, from {before} to {after}, takes {many / few:.0f} times "
        f"the samples: {big_number(few)} to {big_number(many)}."
    )
    assert said.endswith("The theorem's bound asks for 4 times the samples.")


def test_only_the_projection_makes_samples_level_off_in_d():
    (chart,) = finished(study_of(SMALL, "d", seconds=0)).charts
    samples = {(point.series, point.x): point.experiment.plan.samples for point in chart.points}
    assert samples[PROJECTED, 1000] < 3 * samples[PROJECTED, 100]
    assert samples[UNPROJECTED, 1000] > 7 * samples[UNPROJECTED, 100]


def test_a_table_explains_the_charts_it_cannot_have():
    study = finished(study_of(Settings(data="iris"), "d", "tau", "k", seconds=0))
    dimension, components, margin = study.charts
    assert "d = 5" in dimension.gaps[0]
    assert f"τ = {study.base.population.tau:g}" in margin.gaps[0]
    assert dimension.points == margin.points == []
    assert [point.x for point in components.points] == [1, 2, 3, 4, 5]


def test_a_refused_point_is_explained_and_the_rest_are_drawn():
    (chart,) = finished(study_of(replace(SMALL, rounding="foams"), "d", seconds=0)).charts
    assert max(point.x for point in chart.points if point.series == UNPROJECTED) == 10
    assert chart.gaps[0].startswith("No plan at 20 without projection: Rounding by foams")
    assert "Lower k" not in chart.gaps[0]
