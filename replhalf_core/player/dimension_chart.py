"""The paper's headline as a chart: agreement and error over d, with and without the projection."""

from replhalf_core.measurement.dimensions import DIMENSIONS, DimensionCounts
from replhalf_core.measurement.estimates import agreement, mean_error
from replhalf_core.player.two_panels import Series, TwoPanels, log_scale, share_scale


def dimension_chart(counts: DimensionCounts) -> TwoPanels:
    upper, lower = (
        [
            Series(DIMENSIONS, list(map(of, counts.unprojected)), "run2", "without projection",
                   shape="square", hollow=True, dashed=True),
            Series(DIMENSIONS, list(map(of, counts.projected)), "run1", "with projection",
                   shape="circle", size=1.3),
        ]
        for of in (agreement, mean_error)
    )  # fmt: skip
    first = counts.projected[0].experiment
    most = max(first.error_target, *(value for each in lower for value in each.values))
    title = f"Dimensions d, all on {first.plan.samples:,} samples"
    return TwoPanels(
        log_scale(title, DIMENSIONS),
        (share_scale("Labs agree"), upper),
        (share_scale("Error", most), lower),
    )
