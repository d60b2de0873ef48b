"""Stage 4: d coordinates become k, and the margins survive."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from replhalf_core.features.walkthrough.pictures.margins import margin_chart, positive_count
from replhalf_core.features.walkthrough.pictures.space import CAMERA, CIRCLE, Space, complete_basis
from replhalf_core.measurement.trace import Trace
from replhalf_core.mechanisms.projection import lift, unit
from replhalf_core.player.deck import Axis, Frame, Panel, Step
from replhalf_core.player.marks import Area, Line, Mark, Segments
from replhalf_core.player.style import CROWD, MAIN, RUNS, SIDE, paired_markers, span_of, whole_ticks
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import counted


def projection_steps(trace: Trace, space: Space) -> list[Step]:
    d, k = trace.recipe.d, trace.recipe.k
    averages = np.array([run.record.average for run in trace.runs])
    before = [space.signed(run) @ averages[run] for run in (0, 1)]
    # ⟨Ax, Aw̄⟩ = ⟨x, AᵀAw̄⟩, which spares projecting every point.
    returned = lift(trace.xi, np.array([[run.projected for run in trace.runs]]), d)[0]
    after = [space.signed(run) @ returned[run] for run in (0, 1)]
    labels = ("before the projection", "after the projection")

    if d <= 3:
        whole, flattened, faced = _seen_whole(trace, space)
        beside = _coordinate_charts(trace, SIDE[0], SIDE[2])
        first = [Frame([whole, beside[0]], 1.2), Frame([flattened, *beside], 1.8)]
        kept = [faced]
    else:
        wide = _coordinate_charts(trace, 0, 1)
        first = [Frame(wide[:1], 1), Frame(wide, 1.6)]
        kept = _coordinate_charts(trace, MAIN[0], MAIN[2])
    second = [
        Frame([*kept, margin_chart(before, after, labels, moved=moved)], 1.3)
        for moved in (False, True)
    ]
    if k == d:
        what = (
            f"Shared randomness picks new axes, the same for both runs. With k = d = {d:,} this "
            "projection drops nothing: it only rewrites each average w̄ in those axes, as z."
        )
        kept_how = "A change of axes moves no margin, so every point stays on the diagonal"
    else:
        what = (
            f"Shared randomness picks one projection for both runs. It turns the d = {d:,} "
            f"coordinates of each average w̄ into k = {counted(k, 'coordinate')}, called z, "
            "so there is less to agree on."
        )
        kept_how = (
            "Projecting the points too shifts each margin at random, but only its sign matters"
        )
    outcome = (
        f"{kept_how}: {positive_count(after)} points shown are classified correctly afterwards."
    )
    if k < d <= 3:
        outcome += " With so few dimensions, only a wide margin makes that likely."
    return [Step(what, first), Step(outcome, second)]


def _coordinate_charts(trace: Trace, left: float, width: float) -> list[Panel]:
    """w̄ above z, on one scale, so that z is visibly the shorter list."""
    d, k = trace.recipe.d, trace.recipe.k
    rows = {
        f"w̄: {counted(d, 'coordinate')}": [run.record.average for run in trace.runs],
        f"z: {counted(k, 'coordinate')}": [run.projected for run in trace.runs],
    }
    heights = span_of(np.concatenate([[0], *(np.ravel(each) for each in rows.values())]), 0.14)
    return [
        Panel(
            f"coordinates {row}",
            _stems(vectors, size=float(np.clip(11 * np.sqrt(width / d), 0.6, 2.2))),
            (0.3 - d / 100, d + 0.7 + d / 100),
            heights,
            title=title,
            x_axis=Axis(
                ticks=whole_ticks(len(vectors[0])) if 4 * k > d or not row else {k: f"{k}"}
            ),
            y_axis=Axis(),
            box=(left, row / 2, width, 0.5),
        )
        for row, (title, vectors) in enumerate(rows.items())
    ]


def _stems(vectors: Sequence[Floats], size: float) -> list[Mark]:
    tops = [np.column_stack([np.arange(1, len(each) + 1), each]) for each in vectors]
    stems = Segments("stems", tops[0] * [1, 0], tops[0], role="muted", size=size / 2, grow=True)
    heads = paired_markers("heads", tops, 0.75 * size, grow=True)
    return [*heads] if len(tops[0]) > CROWD else [stems, *heads]


def _seen_whole(trace: Trace, space: Space) -> tuple[Panel, Panel, Panel]:
    """The space with the shared axes; then everything dropped onto them; then seen face on."""
    k = trace.recipe.k
    axes = unit(trace.project(space.axes).T)
    shared: list[Mark] = [
        Line(
            f"axis {i}",
            [-1.1 * axis, 1.1 * axis],
            role="shared",
            label=f"axis {i + 1}",
            legend="shared axes",
        )
        for i, axis in enumerate(axes)
    ]
    if k == 2 and space.d == 3:
        shared.insert(0, Area("plane", 1.1 * CIRCLE @ axes, role="shared", fill=0.14))

    def panel(onto: Floats, title: str) -> Panel:
        points = space.both_samples([space.sample(run) @ onto for run in (0, 1)], opacity=0.6)
        arrows = [
            replace(
                space.arrow(f"average {style.name}", run.record.average, role=style.role),
                end=space.view(run.record.average) @ onto,
                dashed=style.on_top,
                label="w̄" if style.on_top else "",
            )
            for style, run in zip(RUNS, trace.runs, strict=True)
        ]
        return space.panel([*([] if title else [space.outline]), *shared, *points, *arrows], title)

    whole = panel(np.eye(space.d), "")
    if k == space.d:
        return whole, whole, whole
    flattened = panel(
        axes.T @ axes, f"Everything drops onto the shared {'plane' if k == 2 else 'line'}"
    )
    if space.d == 2:
        return whole, flattened, flattened
    normal = complete_basis(axes)[0]
    x, y, z = normal if normal[1] < 0 else -normal
    facing = (float(np.arctan2(x, -y)), float(np.arcsin(np.clip(z, -1, 1))))
    # From the side first: seen face on, the points would not appear to move.
    aslant = (facing[0] - np.copysign(1.1, facing[0] - CAMERA[0]), facing[1] / 3)
    return (
        replace(whole, camera=aslant),
        replace(flattened, camera=aslant),
        replace(flattened, camera=facing),
    )
