"""Counts side by side: the algorithm, and the same samples with one thing changed."""

from collections.abc import Mapping

from replhalf_core.features.lesson.pictures.chapter import Figure
from replhalf_core.measurement.count import Measurement
from replhalf_core.player.deck import Axis, Frame, Panel, Step
from replhalf_core.player.marks import Boxes, Mark, Segments, Text
from replhalf_core.runtime.formatting import percent


def count_bars(rows: Mapping[str, Measurement], **numbers: object) -> Figure:
    marks: list[Mark] = []
    for row, (name, count) in enumerate(rows.items()):
        share, (low, high), y = count.agreement, count.interval, -row
        words = f"{percent(share)} identical, error {percent(count.error)}"
        marks += [
            Text(f"name {row}", (0, y + 0.3), name, anchor="right", bold=True),
            Text(f"figures {row}", (0, y + 0.07), words, anchor="right"),
            Boxes(f"same {row}", (0, y - 0.35), (share, y - 0.08), role="good", fill=0.6,
                  legend="identical models"),
            Boxes(f"differ {row}", (share, y - 0.35), (1, y - 0.08), role="bad", fill=0.6,
                  legend="different models"),
            Segments(f"interval {row}", (low, y - 0.215), (high, y - 0.215), size=1.4,
                     legend="95% interval"),
        ]  # fmt: skip
    axis = Axis(ticks={0: "0%", 0.5: "50%", 1: "100%"})
    title = f"Measured on {count.pairs} pairs of labs, under {count.draws_per_pair} seeds each"
    view = (-0.02, 1.04), (0.55 - len(rows), 0.5)
    step = Step("", [Frame([Panel("counts", marks, *view, title=title, x_axis=axis)])])
    return Figure([step], numbers=numbers, tall=0.35 + 0.22 * len(rows))
