"""Agreement against error as the grid length changes: for the last chapter, and for the talk."""

import math
from collections.abc import Sequence

from replhalf_core.measurement.count import Measurement
from replhalf_core.player.deck import Axis, Control, Panel, Readout
from replhalf_core.player.marks import Line, Mark, Points, Segments
from replhalf_core.runtime.formatting import percent


def grid_length(count: Measurement) -> float:
    return count.experiment.averaging.recipe.grid.L


def grid_control(id: str, counts: Sequence[Measurement], own: float | None) -> Control:
    lengths = [grid_length(count) for count in counts]
    default = next(option for option, L in enumerate(lengths) if own == L)
    return Control(id, "Grid length L", [f"{L:g}" for L in lengths], default=default)


def measured_figures(count: Measurement) -> list[Readout]:
    low, high = count.interval
    interval = f"{low:.1%} to {high:.1%} (95% interval)"
    counted = f"{count.pairs:,} pairs, each under {count.draws_per_pair} shared seeds"
    return [
        Readout("Agreement, measured", f"{count.agreement:.1%}", interval),
        Readout("Mean error, measured", percent(count.error), counted),
    ]


def verdict(count: Measurement) -> str:
    """The count's verdict, and for a miss, which half of the promise failed."""
    if count.verdict == "undecided":
        return f"the promise is undecided: {count.pairs:,} pairs are too few to say."
    if count.verdict == "kept":
        return "the promise is kept: the labs agree often enough, and are accurate enough."
    faults = ["the labs agree too rarely"] * (not count.keeps_agreement)
    faults += ["too many of the classifiers are poor"] * (not count.keeps_error)
    return f"the promise is missed: {', and '.join(faults)}."


def tradeoff_panels(counts: Sequence[Measurement], now: int) -> list[Panel]:
    experiment, lengths = counts[0].experiment, [grid_length(count) for count in counts]
    span = (lengths[0] / 1.4, lengths[-1] * 1.4)
    axis = Axis("grid length L", log=True)

    def chart(title: str, shares: list[float], aim: float, top: float, *more: Mark) -> Panel:
        at = list(zip(lengths, shares, strict=True))
        marks = [
            Line("aim", [(x, aim) for x in span], role="good", dashed=True, legend="the aim"),
            *more,
            Line("curve", at, role="accent", size=1.3),
            Points("counts", at, role="accent", size=1.2, legend="measured"),
            Points("now", at[now], shape="diamond", size=2.8, hollow=True, legend="this L"),
        ]
        ticks = {share: f"{share:.0%}" for share in (0, top / 2, top)}
        view = (-0.04 * top, 1.05 * top)
        return Panel(title, marks, span, view, title=title, x_axis=axis, y_axis=Axis(ticks=ticks))

    lows, highs = ([(grid_length(c), c.interval[end]) for c in counts] for end in (0, 1))
    intervals = Segments("intervals", lows, highs, role="accent")
    agreements, errors = [c.agreement for c in counts], [c.error for c in counts]
    error_top = math.ceil(10 * max(*errors, experiment.error_target)) / 10
    return [
        chart("Agreement: higher is better", agreements, 1 - experiment.settings.rho, 1, intervals),
        chart("Mean error: lower is better", errors, experiment.error_target, error_top),
    ]
