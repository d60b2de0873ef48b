"""A chart as a step of the player, for presenter mode and for talks."""

from replhalf_core.features.tradeoffs.computing.findings import answer, tally
from replhalf_core.features.tradeoffs.computing.study import Chart
from replhalf_core.features.tradeoffs.pictures.charts import tradeoff_figure
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.player.chart_panels import chart_panels
from replhalf_core.player.deck import Frame, Step


def chart_step(chart: Chart, base: Experiment) -> Step:
    if not chart.points:
        return Step(chart.question.title, prose=chart.gaps[:1] or ["Not planned yet."])
    panels = chart_panels(tradeoff_figure(chart, base, "light"))
    return Step(chart.question.title, [Frame(panels)], prose=[answer(chart, base), tally(chart)])
