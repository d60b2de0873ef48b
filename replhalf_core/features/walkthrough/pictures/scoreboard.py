"""The counted figures that stand beside the player, and a tile for each pair."""

from html import escape

import plotly.graph_objects as go

from replhalf_core.measurement.count import Measurement
from replhalf_core.player.charts import new_figure, translucent
from replhalf_core.player.palette import PALETTE, Theme

_CURVE_POINTS = 60


def scoreboard_html(ours: Measurement | None, plain: Measurement | None, counting: bool) -> str:
    """Three cards: agreement, error, and a plain solver. None is shown as not counted yet."""
    cards = _agreement_card(ours, counting) + _error_card(ours) + _plain_card(plain)
    state = f'data-counting="{str(counting).lower()}" data-pairs="{ours.pairs if ours else 0}"'
    if ours:
        grid = ours.experiment.plan.parameters.get("L")
        state += f' data-half-width="{ours.half_width:.4f}" data-grid="{grid}"'
    return f'<div class="rh-board" {state}>{cards}</div>'


def _card(name: str, title: str, value: str = "…", verdict: str = "", detail: str = "") -> str:
    return (
        f'<section class="rh-card" data-card="{name}"><div class="rh-card-title">{title}</div>'
        f'<div class="rh-card-row"><span class="rh-card-value">{value}</span>{verdict}</div>'
        f'<div class="rh-card-detail">{detail or "Counting…"}</div></section>'
    )


def _verdict(is_met: bool, words: str) -> str:
    kind, sign = ("good", "✓") if is_met else ("bad", "✗")
    return f'<span class="rh-{kind}">{sign} {escape(words)}</span>'


def _agreement_card(ours: Measurement | None, counting: bool) -> str:
    title = "Identical models, measured"
    if ours is None:
        return _card("agreement", title)
    (low, high), target = ours.interval, 1 - ours.experiment.settings.rho
    gauge = (
        '<div class="rh-gauge" aria-hidden="true">'
        f'<i style="left:{low:.1%};width:{high - low:.1%}"></i><b style="left:{target:.1%}"></b>'
        "</div>"
    )
    detail = (
        f"{gauge}95% interval {low:.1%} to {high:.1%}<br>{ours.pairs} pairs"
        f"{' so far' if counting else ''} × {ours.draws_per_pair} shared draws"
    )
    verdict = _verdict(ours.keeps_agreement, f"target {100 * target:.3g}%")
    return _card("agreement", title, f"{ours.agreement:.1%}", verdict, detail)


def _error_card(ours: Measurement | None) -> str:
    title = "Mean error, measured"
    if ours is None:
        return _card("error", title)
    experiment = ours.experiment
    name = "ε" if experiment.population.has_margin else "best + ε"
    verdict = _verdict(ours.keeps_error, f"{name} = {100 * experiment.error_target:.3g}%")
    detail = f"Within it in {ours.share_within_eps:.1%} of runs; target 95%"
    return _card("error", title, f"{ours.error:.1%}", verdict, detail)


def _plain_card(plain: Measurement | None) -> str:
    if plain is None:
        return _card("plain", "Plain solver, measured")
    agreed = sum(pair.agree for pair in plain.results)
    angle = sum(pair.angle_degrees for pair in plain.results) / plain.pairs
    apart = f"{angle:.2g}° apart" if angle < 10 else f"{angle:.0f}° apart"
    if agreed == plain.pairs:
        apart = "It replicates too, within tolerance"
    detail = (
        f"{apart}; error {plain.error:.1%}; capped at {plain.experiment.plan.samples:,} samples"
    )
    title = f"{plain.experiment.learner.label}, measured"
    return _card("plain", title, f"{agreed} of {plain.pairs}", "<span>pairs agree</span>", detail)


def tiles_html(measurement: Measurement, shown_pair: int) -> str:
    """A button for each pair, marked with the outcome of its first draw of ξ."""
    tiles = []
    for pair in measurement.results:
        kind, sign, outcome = (
            ("good", "✓", "identical") if pair.agree else ("bad", "✗", "different")
        )
        words = (
            f"Pair {pair.index}: {outcome} on its first draw, and identical on {pair.matches} of "
            f"{measurement.draws_per_pair}"
        )
        tiles.append(
            f'<button class="rh-tile rh-{kind}" data-pair="{pair.index}" title="{words}" '
            f'aria-label="{words}" aria-pressed="{str(pair.index == shown_pair).lower()}">'
            f"{sign}</button>"
        )
    return f'<div class="rh-tiles" role="group" aria-label="Pairs">{"".join(tiles)}</div>'


def running_estimate(measurement: Measurement, theme: Theme) -> go.Figure:
    """The agreement and its interval, as they stood after each pair."""
    colours, step = PALETTE[theme], -(-measurement.pairs // _CURVE_POINTS)
    counts = list(range(measurement.pairs, 0, -step))[::-1]
    stages = [measurement.first(count) for count in counts]
    lows, highs = zip(*(stage.interval for stage in stages), strict=True)
    target = 1 - measurement.experiment.settings.rho
    band = {"fill": "toself", "fillcolor": translucent(colours["accent"], 0.2), "mode": "none"}
    figure = new_figure(theme, height=130)
    figure.add_scatter(x=counts + counts[::-1], y=highs + lows[::-1], name="95% interval", **band)
    figure.add_scatter(
        x=[1, max(2, counts[-1])],
        y=[target, target],
        name="target",
        mode="lines",
        line={"color": colours["ink"], "dash": "dash", "width": 1.5},
    )
    figure.add_scatter(
        x=counts,
        y=[stage.agreement for stage in stages],
        name="measured",
        mode="lines",
        line={"color": colours["accent"], "width": 3},
    )
    bottom = max(0.0, min(target, measurement.agreement) - 0.12)
    return figure.update_layout(
        showlegend=False,
        font_size=13,
        margin={"t": 6, "b": 40, "l": 0, "r": 4},
        xaxis={
            "title": {"text": "pairs counted (dashed: target)", "standoff": 6, "font": {"size": 13}}
        },
        yaxis={"range": [bottom, 1.005], "tickformat": ".0%", "nticks": 4},
    )
