"""Agreement against error as the rounding is made finer or coarser, for a count's slider."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.estimates import Estimate, agreement
from replhalf_core.player.deck import Panel
from replhalf_core.player.two_panels import Series, chart_panel, log_scale, share_scale, target


def tradeoff_panels(counts: Mapping[float, Measurement], now: float) -> list[Panel]:
    """`counts` are by the value of the rounding's parameter, and the slider stands at `now`."""
    experiment, values = counts[now].experiment, list(counts)
    parameter = experiment.averaging.recipe.rounding.parameter
    x, this = log_scale(parameter.label, values, "{:,g}".format), f"this {parameter.symbol}"

    def panel(title: str, shares: Sequence[float | Estimate], aim: float, most: float) -> Panel:
        every = [
            target(x, aim, "the aim"),
            Series(values, shares, "accent", "measured", shape="circle"),
            Series(
                [now],
                [shares[values.index(now)]],
                "ink",
                this,
                shape="diamond",
                size=2,
                hollow=True,
            ),
        ]
        return replace(chart_panel(x, share_scale("", most), every), id=title, title=title)

    # Deals of one table are not independent, so they get no interval.
    is_dealt = experiment.population.caveat
    agreements = [each.agreement if is_dealt else agreement(each) for each in counts.values()]
    errors, allowed = [each.error for each in counts.values()], experiment.error_target
    return [
        panel("Agreement: higher is better", agreements, 1 - experiment.settings.rho, 1),
        panel("Mean error: lower is better", errors, allowed, max(allowed, *errors)),
    ]
