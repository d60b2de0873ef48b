"""A chart as a step of the player, for presenter mode and for talks."""

from replhalf_core.features.tradeoffs.computing.findings import ADDITION, answer, tally
from replhalf_core.features.tradeoffs.computing.study import Chart, Study
from replhalf_core.features.tradeoffs.pictures.charts import tradeoff_figure
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.player.chart_panels import chart_panels
from replhalf_core.player.deck import Deck, Frame, Stage, Step


def study_deck(study: Study) -> Deck | None:
    if (base := study.base) is None:
        return None
    stages = [
        Stage(each.question.name, SETTINGS[each.question.name].label, [chart_step(each, base)])
        for each in study.charts
    ]
    return Deck("Trade-offs", stages)


def chart_step(chart: Chart, base: Experiment) -> Step:
    if not chart.points:
        return Step(chart.question.title, prose=chart.gaps[:1] or ["Not planned yet."])
    panels = chart_panels(tradeoff_figure(chart, base, "light"))
    prose = [answer(chart, base), tally(chart), "Lines are predicted, and markers measured."]
    if not base.averaging.recipe.rounding.is_proved:
        prose.append(ADDITION)
    return Step(chart.question.title, [Frame(panels)], prose=prose)
