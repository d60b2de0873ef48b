"""Stage 3: each cloud of solutions contracts to its mean, and the two means nearly meet."""

from dataclasses import replace

import numpy as np

from replhalf_core.features.walkthrough.pictures.batches import solution_tips
from replhalf_core.features.walkthrough.pictures.overview import typical_gap
from replhalf_core.features.walkthrough.pictures.space import Space
from replhalf_core.measurement.trace import Trace
from replhalf_core.player.deck import Axis, Frame, Panel, Step
from replhalf_core.player.marks import Line, Mark, Points, Segments, Text
from replhalf_core.player.style import RUNS, SIDE, cube_around, lab_markers
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import number

# Two averages can be equal, and a logarithmic axis has no place for zero.
_SMALLEST_GAP = 1e-7


def average_steps(trace: Trace, space: Space) -> list[Step]:
    records = [run.record for run in trace.runs]
    gaps = np.linalg.norm(records[0].running_means - records[1].running_means, axis=1)
    clouds = [space.view(record.solutions) for record in records]
    means = np.array([space.view(record.average) for record in records])
    tips = solution_tips(trace, space)
    markers = lab_markers(means, size=2.4)
    ghosts = [replace(cloud, id=f"ghost {cloud.id}", size=1, opacity=0.35) for cloud in tips]
    gathered = [
        style.points("tips", np.broadcast_to(mean, cloud.shape), opacity=0.6)
        for style, mean, cloud in zip(RUNS, means, clouds, strict=True)
    ]
    # A few far-off solutions should not keep the view from closing in on the rest.
    bulk = np.percentile(np.concatenate(clouds), [4, 96], axis=0)
    centre, reach = cube_around(np.concatenate([bulk, means]), 1.7)

    def among_solutions(marks: list[Mark]) -> Panel:
        sphere = [] if space.d == 3 else [space.outline]
        return space.close_up([*sphere, *marks], centre, reach, "Both labs’ models")

    start, chart = _gap_chart(trace, gaps, drawn=False), _gap_chart(trace, gaps)
    gathering = [
        Frame(
            [among_solutions([*ghosts, *(replace(cloud, size=1) for cloud in tips)]), start], 1.4
        ),
        Frame([among_solutions([*ghosts, *gathered]), chart], 1.8),
        Frame([among_solutions([*ghosts, *markers]), chart], 0.5),
    ]
    if trace.n_batches == 1:
        caption = (
            "With one batch there is nothing to average: each lab keeps its only model, and the "
            f"two are {number(gaps[0])} apart. More batches would bring them closer."
        )
        return [Step(caption, gathering[-1:], id="gather")]

    seen = number(float(np.linalg.norm(means[0] - means[1])))
    note = f"This flat view shows a gap of only {seen}" if space.d > 3 else ""
    gap: list[Mark] = [
        Segments("gap", *means, size=1.3, legend="the gap"),
        Text("note", (0.5, 0.02), note, role="muted", anchor="above", pinned=True, size=0.92),
    ]
    zoomed = space.close_up([*gap, *markers], *cube_around(means, 2.6), "The two averages")
    return [
        Step(
            f"Each lab averages the weights of its {trace.n_batches:,} models. The scatter "
            "cancels out, so the two labs land almost on the same spot, though they never "
            "exchanged a word.",
            gathering,
            id="gather",
        ),
        Step(
            f"Look closer: the averages are {number(gaps[-1])} apart, where two batches’ models "
            f"are typically {number(typical_gap(trace))} apart. Four times the batches tends to "
            "halve the gap. So more data brings the labs near, but near is not identical.",
            [Frame([zoomed, _gap_chart(trace, gaps, predicted=True)], 2.6)],
            id="close",
        ),
    ]


def _gap_chart(trace: Trace, gaps: Floats, drawn: bool = True, predicted: bool = False) -> Panel:
    counts = np.array(trace.runs[0].record.checkpoints, dtype=float)
    gaps = np.maximum(gaps, _SMALLEST_GAP)
    ends = counts[[0, -1]]
    expected = np.maximum(typical_gap(trace) / np.sqrt(ends), _SMALLEST_GAP)
    curve = np.column_stack([counts, gaps])
    marks: list[Mark] = [
        Line("gap", curve, size=1.3, shown=float(drawn)),
        Points("first", curve[0], size=1.3),
    ]
    if drawn and len(curve) > 1:
        marks.append(Points("last", curve[-1], size=1.3))
        marks.append(
            Text("last", curve[-1] * [1, 0.9], number(gaps[-1]), anchor="below", bold=True)
        )
    if predicted:
        line = np.column_stack([ends, expected])
        marks.insert(
            0, Line("law", line, role="shared", dashed=True, grow=True, legend="predicted gap")
        )
    heights, d = np.concatenate([gaps, expected]), trace.recipe.d
    return Panel(
        "gap",
        marks,
        (0.7, 1.6 * max(5.0, counts[-1])),
        (heights.min() / 2.5, heights.max() * 2),
        title=f"The gap in all {d:,} dimensions" if d > 3 else "The gap between the labs",
        x_axis=Axis("batches averaged", log=True),
        y_axis=Axis("distance apart", log=True),
        box=SIDE,
        tall=0.5,
    )
