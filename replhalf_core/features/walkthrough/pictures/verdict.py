"""Stage 6: each vertex is lifted back to a halfspace. Two fingerprints, two errors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from replhalf_core.features.walkthrough.pictures.digits import image_table, weight_images
from replhalf_core.features.walkthrough.pictures.margins import margin_chart, positive_count
from replhalf_core.features.walkthrough.pictures.space import Space
from replhalf_core.measurement.trace import Trace
from replhalf_core.mechanisms.projection import unit
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Anchor, Boxes, Line, Mark, Points, Text
from replhalf_core.player.palette import Role
from replhalf_core.player.style import RUNS, SIDE, both, span_of
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import number, percent


def verdict_steps(trace: Trace, space: Space) -> list[Step]:
    table = image_table(trace)
    outputs = [run.weights for run in trace.runs]
    averages = [run.record.average for run in trace.runs]
    before = [space.signed(run) @ unit(averages[run]) for run in (0, 1)]
    after = [space.signed(run) @ outputs[run] for run in (0, 1)]
    places = [space.sample(run) for run in (0, 1)]

    average = space.arrow("average", averages[0], role="ink", size=0.9, label="w̄₁")
    scenery = [space.outline, *space.both_samples(opacity=0.4), space.w_star, average]
    models = _models(trace, space)
    lifted = space.panel([*scenery, *models, *_mistakes(places, after)])
    if space.d == 3:
        # Nearly edge on to the output's boundary, so that each point's side can be seen.
        x, y, _ = space.view(outputs[0])
        lifted = replace(lifted, camera=(float(np.arctan2(y, x)) + 0.1, 0.06))
    labels = ("under the average w̄", "under the output")
    if table:
        rows = [("w̄", averages), ("output", outputs)]
        beside = [weight_images(table, rows, "Weights before and after rounding")] * 2
    else:
        beside = [margin_chart(before, after, labels, moved=moved) for moved in (False, True)]
    lifting = [Frame([space.panel(scenery), beside[0]], 1), Frame([lifted, beside[1]], 1.5)]
    steps = [Step(_lift_caption(trace, space, after), lifting)]

    if space.d > 3:
        final = _along_output(trace, space, after)
        caption = (
            f"Turn the view to the output, and {positive_count(after)} points shown lie on their "
            "own class’s side. Noise has moved every margin, but only a negative one is a mistake."
        )
        steps.append(Step(caption, [Frame([final, margin_chart(before, after, labels)], 2)]))
    else:
        points = space.both_samples(opacity=0.85)
        marks = [space.outline, *points, *models, *_mistakes(places, after), *space.class_labels()]
        final = replace(lifted, marks=marks)
    cards = [_card(trace)]
    if table:
        cards = [
            weight_images(table, [("output", outputs)], "", (SIDE[0], 0, SIDE[2], 0.38)),
            replace(cards[0], box=(SIDE[0], 0.38, SIDE[2], 0.62)),
        ]
    return [*steps, Step(_verdict_caption(trace), [Frame([final, *cards], 1)])]


def _models(trace: Trace, space: Space) -> list[Mark]:
    """Above three dimensions only the arrows: a boundary would seem to misplace points."""
    marks: list[Mark] = []
    for style, run in zip(RUNS, trace.runs, strict=True):
        label = "" if trace.agree else f"output {style.name[-1]}"
        halfspace = space.halfspace("output", style, run.weights, label)
        marks += halfspace if space.d <= 3 else halfspace[-1:]
    if trace.agree:
        tip = space.view(trace.runs[0].weights)
        # On the side away from w̄ and w*, whose own names are near.
        side: Anchor = (
            "above" if tip[-1] >= space.view(trace.runs[0].record.average)[-1] else "below"
        )
        marks.append(Text("outputs", tip, "both outputs", anchor=side, bold=True, clear=0.5))
    return marks


def _mistakes(places: Sequence[Floats], margins: Sequence[Floats]) -> list[Mark]:
    """Judged by the true prediction in d dimensions, wherever the view happens to put them."""
    wrong = np.concatenate(places)[np.concatenate(margins) <= 0]
    if not len(wrong):
        return []
    return [Points("wrong", wrong, role="bad", shape="cross", size=1.2, legend="misclassified")]


def _along_output(trace: Trace, space: Space, margins: Sequence[Floats]) -> Panel:
    """Each run's points by the score that its own output gives them, so the boundary is exact."""
    places = [
        np.column_stack(
            [
                space.samples[run].points[: space.count] @ trace.runs[run].weights,
                space.sample(run)[:, 1],
            ]
        )
        for run in (0, 1)
    ]
    scores, heights = np.concatenate(places).T
    reach = span_of([-np.abs(scores).max(), np.abs(scores).max()], 0.05)
    up = span_of(heights, 0.14)
    marks = [
        Boxes("side", (0, up[0]), (reach[1], up[1]), role="shared", fill=0.1),
        Line("boundary", [(0, up[0]), (0, up[1])], size=1.4, legend="the output’s boundary"),
        *space.both_samples(places, opacity=0.85),
        *_mistakes(places, margins),
        *space.class_labels(),
    ]
    whose = "the output" if trace.agree else "each run’s own output"
    return replace(
        space.panel(marks, f"The view turned to {whose}"), x=reach, y=up, equal=False, border=True
    )


def _card(trace: Trace) -> Panel:
    target = trace.experiment.error_target
    role: Role = "good" if trace.agree else "bad"
    headline = "✓ Identical" if trace.agree else "✗ Different"
    marks: list[Mark] = [
        Boxes("card", (0.01, 0.01), (0.99, 0.99), role=role, fill=0, outline=True),
        Boxes("banner", (0.01, 0.78), (0.99, 0.99), role=role, fill=1),
        Text("verdict", (0.5, 0.885), headline, role="paper", size=1.7, bold=True),
    ]
    for top, style, run in zip((0.68, 0.32), RUNS, trace.runs, strict=True):
        within = run.error <= target
        error = f"error {percent(run.error)} {'≤' if within else '>'} {percent(target)} allowed"
        marks += [
            Text(style.name, (0.5, top), f"{style.name}’s fingerprint", role=style.role, bold=True),
            Text(
                f"{style.name} print",
                (0.5, top - 0.095),
                run.fingerprint,
                mono=True,
                size=1.3,
                bold=True,
            ),
            Text(f"{style.name} error", (0.5, top - 0.19), error, role="ink" if within else "bad"),
        ]
    return Panel("card", marks, (0, 1), (0, 1), box=(SIDE[0], 0.12, SIDE[2], 0.76))


def _lift_caption(trace: Trace, space: Space, margins: Sequence[Floats]) -> str:
    cosines = [float(run.weights @ space.population.w_star) for run in trace.runs]
    angles = both(f"{np.degrees(np.arccos(np.clip(cosine, -1, 1))):.0f}°" for cosine in cosines)
    lifted = f"Each vertex is lifted back to {space.d:,} dimensions, and that is the output. "
    lifted += f"{'It is' if trace.agree else 'The two are'} {angles} from w*"
    if space.d <= 3:
        return f"{lifted}, and {positive_count(margins)} points shown are classified correctly."
    if max(run.error for run in trace.runs) > trace.experiment.error_target:
        return (
            f"{lifted}. Projection and rounding add random noise, and here "
            "there is more error than is allowed."
        )
    looks = "the weights look noisy" if image_table(trace) else "the arrow looks short"
    if min(cosines) > 0.9:
        return f"{lifted}: the random noise that projection and rounding added."
    return (
        f"{lifted}, and {looks}. That is expected: the added noise "
        "points in a random direction, so little of it lies along any one data point."
    )


def _verdict_caption(trace: Trace) -> str:
    experiment = trace.experiment
    errors = both(percent(run.error) for run in trace.runs)
    accurate = max(run.error for run in trace.runs) <= experiment.error_target
    allowed = f"{'within' if accurate else 'over'} the {percent(experiment.error_target)} allowed"
    if trace.agree:
        start = "Two independent samples gave exactly the same halfspace"
        end = "." if accurate else ": agreement alone is not enough."
    else:
        start = "This pair gave two different halfspaces"
        end = f". The aim is for at most ρ = {number(experiment.settings.rho)} of pairs to differ."
    hashed = "a fingerprint is a short hash of the vertex"
    return f"{start} ({hashed}). The error on test points is {errors}, {allowed}{end}"
