"""Stage 1: two samples, their margin, and two plain SVMs that are close but not identical."""

from dataclasses import replace

from replhalf_core.data.table_population import TablePopulation
from replhalf_core.features.walkthrough.pictures.digits import image_table, sample_images
from replhalf_core.features.walkthrough.pictures.space import LABS, Space
from replhalf_core.measurement.trace import Trace
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Badge
from replhalf_core.runtime.formatting import counted, number


def sample_steps(trace: Trace, space: Space) -> list[Step]:
    table = image_table(trace)
    if table:
        arriving = [Frame([sample_images(trace, table, lab) for lab in LABS], 1)]
    else:
        arriving = [
            Frame([space.panel(lab, []) for lab in LABS], 0.4),
            Frame([space.panel(lab, space.points(lab, grow=True)) for lab in LABS], 1.8),
        ]
    banded = [space.panel(lab, [*space.band(), *space.points(lab)]) for lab in LABS]
    return [
        Step(_data_caption(trace, space, bool(table)), arriving, id="data"),
        Step(_margin_caption(space, bool(table)), [Frame(banded, 0.9)], id="margin"),
        Step(
            _plain_caption(trace), [Frame([_plain(trace, space, lab) for lab in LABS], 1)], id="svm"
        ),
    ]


def _plain(trace: Trace, space: Space, lab: int) -> Panel:
    model = trace.plain_models[lab]
    marks = [
        *space.points(lab, opacity=0.5),
        *space.boundary("svm", lab, model.weights),
        Badge("svm", (0.76, 0.7), (1, 1), model.fingerprint, named=True, pinned=True, size=0.9),
    ]
    panel = space.panel(lab, marks, "an ordinary SVM’s boundary")
    return panel if space.d == 3 else replace(panel, x=(panel.x[0], 1.5 * panel.x[1]))


def _data_caption(trace: Trace, space: Space, as_images: bool) -> str:
    population, total = space.population, trace.experiment.plan.samples
    shown = "" if as_images or space.count == total else f" ({space.count} are shown)"
    if isinstance(population, TablePopulation):
        jitter = ", each with a little noise added" if population.jitter else ""
        return (
            f"Each lab draws its own {counted(total, 'sample')}{shown} at random from one table "
            f"of {len(population.table.labels):,} rows, with replacement{jitter}. Neither lab "
            "ever sees what the other drew."
        )
    return (
        f"Each lab collects its own {counted(total, 'sample')}{shown}: points of two classes, "
        "scaled to length 1. They come from the same source, but neither lab ever sees the other’s."
    )


def _margin_caption(space: Space, as_images: bool) -> str:
    tau, start = number(space.population.tau, 3), "Now each image is a point. " * as_images
    if space.population.has_margin:
        return (
            f"{start}A flat boundary separates the classes, and no point comes closer to it than "
            f"the margin, τ = {tau}. The wider the margin, the more a boundary may be moved safely."
        )
    return (
        f"{start}A margin is an empty band round the boundary. This data has no usable margin: "
        f"even the best boundary found leaves points in the band of τ = {tau} that the learner "
        "works with."
    )


def _plain_caption(trace: Trace) -> str:
    used = trace.runs[0].record.plain_samples
    which = "its data" if used == trace.experiment.plan.samples else f"its first {used:,} samples"
    fitted = f"First, the ordinary way: each lab fits a support vector machine (SVM) to {which}. "
    if trace.plain_agree:
        return f"{fitted}Here the two match to the solver’s tolerance, so it replicates too."
    angle = trace.plain_angle_degrees
    verdict = "close, but not identical" if angle < 15 else "not the same model"
    where = f" in all {trace.recipe.d:,} dimensions" if trace.recipe.d > 3 else ""
    return (
        f"{fitted}The boundaries are {number(angle)}° apart{where}: {verdict}. "
        "So their badges, made from the exact weights, differ."
    )
