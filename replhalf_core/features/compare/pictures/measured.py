"""Agreement and error against samples, and seconds against the margin."""

import math
from collections.abc import Sequence
from dataclasses import astuple, replace

from replhalf_core.features.compare.computing.margins import MARGINS, MarginTimings
from replhalf_core.features.compare.computing.search import Count, Result
from replhalf_core.features.compare.pictures.styles import style_of
from replhalf_core.measurement.estimates import Estimate
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.player.two_panels import Scale, Series, TwoPanels, log_scale, share_scale, target
from replhalf_core.runtime.formatting import short_time

# On a square-root scale, errors of 1% and of 50% both show.
_ERROR = Scale("Error", (-0.06, 0.8), {math.sqrt(at): f"{at:.0%}" for at in (0, 0.05, 0.2, 0.5)})


def counts_chart(results: Sequence[Result], base: Experiment, budget: int) -> TwoPanels:
    x, upper, lower = log_scale("Samples a lab", (20, budget)), [], []
    for result in (each for each in results if each.counts):
        counts, sizes = result.counts, [count.samples for count in result.counts]
        if not sizes[0]:  # It ignores the data, so one count holds at every size.
            counts, sizes = counts * 2, [20, budget]
        hover = [_hover(result.entry.title, count) for count in counts]
        style = style_of(result.entry)
        errors = [Estimate(*map(math.sqrt, astuple(count.error))) for count in counts]
        upper.append(Series(sizes, [count.agreement for count in counts], hover=hover, **style))
        lower.append(Series(sizes, errors, hover=hover, **style))
    top = 1.07 * max([0.75, *(error for each in lower for error in each.values)])
    return TwoPanels(
        x,
        (share_scale("Labs agree"), [*upper, target(x, 1 - base.settings.rho, "target")]),
        (
            replace(_ERROR, span=(_ERROR.span[0], top)),
            [*lower, target(x, math.sqrt(base.error_target), "target")],
        ),
    )


def margins_chart(timed: Sequence[MarginTimings]) -> TwoPanels:
    """The seconds of a run above, and the samples that its plan takes below."""
    upper, lower = [], []
    for timings in timed:
        style, runs = style_of(timings.entry), timings.runs
        margins = [run.tau for run in runs]
        seconds = [Estimate(each.median, min(each.seconds), max(each.seconds)) for each in runs]
        upper.append(Series(margins, seconds, **style))
        lower.append(Series(margins, [run.samples for run in runs], **style))
    times, samples = ([y for each in panel for y in each.values] for panel in (upper, lower))
    return TwoPanels(
        replace(log_scale("Margin τ", MARGINS), ticks={tau: f"{tau:g}" for tau in MARGINS}),
        (log_scale("Time to train", [1e-3, 1, *times], short_time), upper),
        (log_scale("Samples", [100, 1e6, *samples], ticks=3), lower),
    )


def _hover(name: str, count: Count) -> str:
    agreement = count.agreement
    return (
        f"<b>{name}</b>, {count.samples:,} samples a lab: {count.verdict}<br>"
        f"agree {agreement.value:.1%} ({agreement.low:.1%} to {agreement.high:.1%}), "
        f"{count.pairs} pairs<br>mean error {count.error.value:.1%}, within ε in "
        f"{count.share_within_eps.value:.1%} of runs"
    )
