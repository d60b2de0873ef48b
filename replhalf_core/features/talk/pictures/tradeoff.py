"""Agreement against error as the rounding is made finer or coarser, for a count's slider."""

import math
from collections.abc import Sequence

from replhalf_core.measurement.count import Measurement
from replhalf_core.player.deck import Axis, Control, Panel
from replhalf_core.player.marks import Line, Mark, Points, Segments


def _value(count: Measurement) -> float:
    return float(count.experiment.averaging.recipe.rounding.value)


def rounding_control(counts: Sequence[Measurement], own: float) -> Control:
    parameter, values = (
        counts[0].experiment.averaging.recipe.rounding.parameter,
        list(map(_value, counts)),
    )
    options = [f"{value:g}" for value in values]
    return Control(parameter.name, parameter.label, options, default=values.index(own))


def tradeoff_panels(counts: Sequence[Measurement], now: int) -> list[Panel]:
    experiment, values = counts[0].experiment, list(map(_value, counts))
    parameter = experiment.averaging.recipe.rounding.parameter
    span, axis = (values[0] / 1.4, values[-1] * 1.4), Axis(parameter.label, log=True)

    def chart(title: str, shares: list[float], aim: float, top: float, *more: Mark) -> Panel:
        at, this = list(zip(values, shares, strict=True)), f"this {parameter.symbol}"
        marks = [
            Line("aim", [(x, aim) for x in span], role="good", dashed=True, legend="the aim"),
            *more,
            Line("curve", at, role="accent", size=1.3),
            Points("counts", at, role="accent", size=1.2, legend="measured"),
            Points("now", at[now], shape="diamond", size=2.8, hollow=True, legend=this),
        ]
        ticks = {share: f"{share:.0%}" for share in (0, top / 2, top)}
        view = (-0.04 * top, 1.05 * top)
        return Panel(title, marks, span, view, title=title, x_axis=axis, y_axis=Axis(ticks=ticks))

    lows, highs = ([(_value(each), each.interval[end]) for each in counts] for end in (0, 1))
    bars = [] if experiment.population.caveat else [Segments("bars", lows, highs, role="accent")]
    agreements, errors = [each.agreement for each in counts], [each.error for each in counts]
    error_top = math.ceil(10 * max(*errors, experiment.error_target)) / 10
    return [
        chart("Agreement: higher is better", agreements, 1 - experiment.settings.rho, 1, *bars),
        chart("Mean error: lower is better", errors, experiment.error_target, error_top),
    ]
