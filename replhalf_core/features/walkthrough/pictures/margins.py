"""Each point's margin before a step of the algorithm, against its margin after."""

from collections.abc import Sequence

import numpy as np

from replhalf_core.player.deck import Axis, Panel
from replhalf_core.player.marks import Boxes, Line, Mark, Text
from replhalf_core.player.style import RUNS, SIDE, span_of
from replhalf_core.runtime.arrays import Floats


def margin_chart(
    before: Sequence[Floats], after: Sequence[Floats], labels: tuple[str, str], moved: bool = True
) -> Panel:
    """One array for each run. Until `moved`, the points wait on the diagonal."""
    across = span_of(np.concatenate([*before, [0]]), 0.05)
    low, high = span_of(np.concatenate([*before, *after, [0]]), 0.05)
    low = min(low, -0.16 * high)
    marks: list[Mark] = [
        Boxes("wrong", (across[0], low), (across[1], 0), role="bad", fill=0.1),
        Line("zero", [(across[0], 0), (across[1], 0)], role="bad", size=0.7),
        Line("same", [(-2, -2), (2, 2)], role="shared", dashed=True, legend="margin unchanged"),
        Text("wrong", (0, 0), "misclassified", role="bad", anchor="right", pinned=True, size=0.92),
    ]
    for style, old, new in zip(RUNS, before, after, strict=True):
        marks.append(
            style.points(
                "margins", np.column_stack([old, new if moved else old]), size=0.8, opacity=0.65
            )
        )
    x_axis, y_axis = (Axis(label) for label in labels)
    title = "Each point’s margin"
    return Panel(
        labels[1], marks, across, (low, high), title=title, x_axis=x_axis, y_axis=y_axis, box=SIDE
    )


def positive_count(margins: Sequence[Floats]) -> str:
    """Such as "all 300" or "297 of the 300"."""
    every = np.concatenate(margins)
    right = int(np.count_nonzero(every > 0))
    return f"all {right}" if right == len(every) else f"{right} of the {len(every)}"
