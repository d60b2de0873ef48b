from dataclasses import replace

import pytest

from replhalf_core.features.tradeoffs.computing.fits import predicted_window
from replhalf_core.features.tradeoffs.computing.study import Study
from replhalf_core.features.tradeoffs.pictures.charts import tradeoff_figure
from replhalf_core.features.tradeoffs.pictures.slides import chart_step
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.marks import Points
from replhalf_core.runtime.workers import no_tick


@pytest.fixture(scope="module")
def study():
    study = Study(Settings(d=10, tau=0.6, eps=0.1, rho=0.2), opening_seconds=4)
    study.charts = [each for each in study.charts if each.question.name in ("L", "batches", "rho")]
    list(study.run(no_tick))
    return study


def measured(figure):
    return [trace for trace in figure.data if trace.meta == "measured"]


def test_every_count_is_drawn_with_its_interval_and_its_error(study):
    for chart in study.charts:
        counted = [point for point in chart.points if point.measurement]
        agreeing, *erring = measured(tradeoff_figure(chart, study.base, "light"))
        assert erring
        for trace in (agreeing, *erring):
            assert list(trace.x) == [point.x for point in counted]
        assert agreeing.marker.symbol not in {trace.marker.symbol for trace in erring}
        first = counted[0].measurement
        low = agreeing.y[0] - agreeing.error_y.arrayminus[0]
        is_disagreement = chart.question.name == "batches"
        assert low == pytest.approx(1 - first.interval[1] if is_disagreement else first.interval[0])


def test_nothing_looks_measured_before_it_is(study):
    for chart in study.charts:
        bare = replace(chart, points=[replace(p, measurement=None) for p in chart.points])
        figure = tradeoff_figure(bare, study.base, "dark")
        assert figure.data
        assert {trace.name for trace in figure.data if trace.mode == "markers"} <= {"not counted"}


def test_the_shaded_band_is_the_window(study):
    chart = study.charts[0]
    shapes = tradeoff_figure(chart, study.base, "light").layout.shapes
    assert [(s.x0, s.x1) for s in shapes if s.type == "rect"] == [predicted_window(chart.points)]


def test_plans_and_kept_points_differ_in_shape(study):
    chart = study.charts[2]
    traces = {trace.name: trace for trace in tradeoff_figure(chart, study.base, "light").data}
    plans, kept = traces["not counted"], traces["promise kept"]
    assert plans.marker.symbol != kept.marker.symbol
    assert list(kept.x) == [p.x for p in chart.points if p.verdict == "kept"]


def test_a_count_of_no_disagreement_still_shows_on_the_log_axis(study):
    chart = study.charts[1]
    point = chart.points[0]
    draws = point.measurement.draws_per_pair
    perfect = tuple(replace(pair, matches=draws) for pair in point.measurement.results)
    point = replace(point, measurement=Measurement(point.experiment, perfect))
    figure = tradeoff_figure(replace(chart, points=[point, *chart.points[1:]]), study.base, "light")
    (bound,) = (trace for trace in figure.data if trace.name == "none seen")
    assert bound.y[0] == pytest.approx(1 - point.measurement.interval[0])


def test_a_slide_holds_every_marker_of_its_chart(study):
    for chart in study.charts:
        traces = tradeoff_figure(chart, study.base, "light").data
        drawn = {
            (x, y) for t in traces if t.mode == "markers" for x, y in zip(t.x, t.y, strict=True)
        }
        panels = chart_step(chart, study.base).frames[0].panels
        marks = [mark for panel in panels for mark in panel.marks if isinstance(mark, Points)]
        assert {tuple(at) for mark in marks for at in mark.at} == drawn
        assert all(panel.x[0] < x < panel.x[1] for panel in panels for x, _ in drawn)
