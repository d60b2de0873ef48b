"""A curve as a chart. A marker with a bar is a count, and a line without markers is not."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from replhalf_core.features.tradeoffs.computing.curves import Curve, Point
from replhalf_core.features.tradeoffs.computing.findings import answer, figures
from replhalf_core.features.tradeoffs.computing.questions import REPLANNED, title_of
from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement.estimates import agreement, share_within_eps
from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.player.deck import Frame, Step
from replhalf_core.player.dimension_chart import dimension_chart
from replhalf_core.player.two_panels import Scale, Series, TwoPanels, log_scale, share_scale, target
from replhalf_core.runtime.formatting import percent


def curve_chart(curve: Curve) -> TwoPanels:
    if curve.dimensions:
        return dimension_chart(curve.dimensions)
    points, base = curve.points, curve.base

    def along(point: Point) -> float:
        return point.experiment.plan.samples if curve.name == "batches" else point.x

    xs = list(map(along, points))
    title = "Samples a lab" if curve.name == "batches" else SETTINGS[curve.name].label
    x = log_scale(title, xs, "{:,.12g}".format)
    counts = {along(point): point.count for point in points if point.count}
    hover = [f"{at:,.12g}: {figures(count)}, {count.pairs} pairs" for at, count in counts.items()]
    allowed = "ε" if curve.name == "eps" else percent(base.error_target)
    measured = partial(Series, [*counts], hover=hover)
    agreeing = measured([*map(agreement, counts.values())], "run1", "labs agree", shape="circle")
    within = [*map(share_within_eps, counts.values())]
    accurate = measured(within, "run2", f"models with error within {allowed}", shape="square")
    if curve.name in REPLANNED:
        wanted = [1 - point.experiment.settings.rho for point in points]
        aim = Series(xs, wanted, "run1", "agreement wanted", dashed=True, size=0.6)
        low = min(0.5, *wanted, *agreeing.values, *accurate.values) - 0.05
        shares = Scale("Counted", (low, 1.05), {0.5: "50%", 0.75: "75%", 1: "100%"})
        return TwoPanels(x, _sizes(curve, xs), (shares, [aim, agreeing, accurate]))
    return TwoPanels(
        x,
        (share_scale("Labs agree"), [agreeing, target(x, 1 - base.settings.rho, "target")]),
        (share_scale("Accurate"), [accurate, target(x, 1 - DELTA, "target")]),
        _band([(at, point.meets_targets) for at, point in zip(xs, points, strict=True)]),
    )


def curve_step(curve: Curve) -> Step:
    said = answer(curve)
    frames = [Frame(curve_chart(curve).panels())] if curve.points else []
    prose = [said.detail] if said.detail else []
    return Step(f"{title_of(curve.name)} {said.statement}", frames, prose=prose)


def _sizes(curve: Curve, xs: Sequence[float]) -> tuple[Scale, list[Series]]:
    plans = [point.experiment for point in curve.points]
    lines = [Series(xs, [each.plan.samples for each in plans], "ink", "planned")]
    if curve.base.population.has_margin and curve.base.averaging.recipe.rounding.is_proved:
        bounds = [each.theorem_samples or 1 for each in plans]
        lines.append(Series(xs, bounds, "accent", "the theorem's bound", dashed=True))
    return log_scale("Samples a lab", [y for line in lines for y in line.values]), lines


def _band(meeting: Sequence[tuple[float, bool]]) -> tuple[tuple[float, float], str] | None:
    """The longest run of points that meet both targets, widened so that a single one shows."""
    runs = [[x for x, _ in run] for meets, run in groupby(meeting, lambda at: at[1]) if meets]
    run = max(runs, key=len, default=None)
    return ((run[0] / 1.06, run[-1] * 1.06), "both targets met") if run else None
