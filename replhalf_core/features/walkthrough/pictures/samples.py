"""Stage 1: two samples, and two plain SVMs that are close but not identical."""

import numpy as np

from replhalf_core.data.table_population import TablePopulation
from replhalf_core.features.walkthrough.pictures.digits import (
    image_table,
    sample_images,
    weight_images,
)
from replhalf_core.features.walkthrough.pictures.space import Space
from replhalf_core.measurement.trace import Trace
from replhalf_core.player.deck import Axis, Frame, Panel, Step
from replhalf_core.player.marks import Boxes, Line, Mark, Text, bars
from replhalf_core.player.style import RUNS, SIDE
from replhalf_core.runtime.formatting import counted, number

_LISTED_WEIGHTS = 7


def sample_steps(trace: Trace, space: Space) -> list[Step]:
    table = image_table(trace)
    scenery = [*space.band, space.outline, *space.class_labels()]
    falling = space.panel([*scenery, *space.both_samples(grow=True, opacity=0.85), *space.truth()])
    empty = space.panel([*scenery, *space.truth()])
    beside = sample_images(trace, table) if table else _margin_histogram(space)

    fitted = [*scenery, *space.both_samples(opacity=0.4)]
    plain = [run.record.plain for run in trace.runs]
    for style, weights in zip(RUNS, plain, strict=True):
        fitted += space.halfspace("model", style, weights, label=f"SVM {style.name[-1]}")
    title = "The two SVMs’ weights"
    compared = (
        weight_images(table, [("SVM", plain)], title) if table else _weight_table(trace, title)
    )
    return [
        Step(_sample_caption(trace, space), [Frame([empty], 0), Frame([falling, beside], 2.2)]),
        Step(_plain_caption(trace), [Frame([space.panel(fitted), compared], 1.2)]),
    ]


def _sample_caption(trace: Trace, space: Space) -> str:
    population, total = space.population, trace.experiment.plan.samples
    drawn = f"Two runs each draw their own {counted(total, 'point')}"
    if isinstance(population, TablePopulation):
        rows = counted(total, "slightly jittered row" if population.jitter else "row")
        drawn = f"Two runs each draw {rows} of the table, with replacement"
    drawn += f" ({space.count} of each shown). " if space.count < total else ". "
    tau = f"τ = {number(population.tau, 3)}"
    if population.has_margin:
        return (
            f"{drawn}The best halfspace, with normal w*, separates the classes, leaving "
            f"an empty band of margin {tau} on either side."
        )
    return (
        f"{drawn}This data has no usable margin: even the best halfspace found, with normal w*, "
        f"leaves points inside the working band {tau}."
    )


def _plain_caption(trace: Trace) -> str:
    used = trace.runs[0].record.plain_samples
    which = (
        "each sample"
        if used == trace.experiment.plan.samples
        else f"each sample’s first {used:,} points"
    )
    fitted = f"An ordinary learner, a support vector machine (SVM), is fitted to {which}. "
    if trace.plain_agree:
        return f"{fitted}Here the two match to the solver’s tolerance, so it replicates too."
    angle = trace.plain_angle_degrees
    verdict = "close, but not identical" if angle < 15 else "not the same model"
    where = f" in all {trace.recipe.d:,} dimensions" if trace.recipe.d > 3 else ""
    return f"{fitted}The two halfspaces are {number(angle)}° apart{where}: {verdict}."


def _margin_histogram(space: Space) -> Panel:
    margins = [space.signed(run) @ space.population.w_star for run in (0, 1)]
    tau, width = space.population.tau, max(0.01, float(np.ptp(margins)) / 11)
    # An edge at τ, so that no bar reaches into the band unless a point does.
    lowest = min(0.0, *(float(each.min()) for each in margins))
    edges = tau + width * np.arange(np.floor((lowest - tau) / width), (1 - tau) / width + 1) - 1e-6
    counts = [np.histogram(each, edges)[0] for each in margins]
    top = 1.12 * max(4, int(np.max(counts)))
    steps = np.column_stack([np.repeat(edges, 2), np.pad(np.repeat(counts[1], 2), 1)])
    marks: list[Mark] = [
        Boxes("band", (0, 0), (tau, top), role="shared", fill=0.13),
        bars("run 1", edges[:-1] + width / 2, counts[0], 0.9 * width, role="run1", fill=0.55),
        Line("run 2", steps, role="run2", size=1.3, grow=True),
        Text("tau", (tau, top), f"τ = {number(tau, 3)}", anchor="left", role="shared", bold=True),
    ]
    x_axis = Axis("distance from the boundary of w*")
    title = "Each point’s margin"
    return Panel(
        "margins",
        marks,
        (lowest, 1),
        (0, top),
        title=title,
        x_axis=x_axis,
        y_axis=Axis("points"),
        box=SIDE,
    )


def _weight_table(trace: Trace, title: str) -> Panel:
    d = trace.recipe.d
    rows = min(d, _LISTED_WEIGHTS)
    marks: list[Mark] = [
        Text(f"row {i}", (0, -i - 1), f"{i + 1}", role="muted", anchor="right") for i in range(rows)
    ]
    for x, style, run in zip((0.53, 1), RUNS, trace.runs, strict=True):
        marks.append(
            Text(style.name, (x, 0), style.name, role=style.role, anchor="left", bold=True)
        )
        for i, weight in enumerate(run.record.plain[:rows]):
            words = f"{weight:.4f}".replace("-", "−")
            marks.append(
                Text(
                    f"{style.name} {i}",
                    (x, -i - 1),
                    words,
                    role=style.role,
                    anchor="left",
                    mono=True,
                    size=1.1,
                )
            )
    if rows < d:
        marks.append(
            Text("rest", (1, -rows - 1), f"and {d - rows:,} more", role="muted", anchor="left")
        )
    middle = -(rows + (rows < d)) / 2
    return Panel("table", marks, (-0.04, 1.04), (middle - 5.5, middle + 5.5), title=title, box=SIDE)
