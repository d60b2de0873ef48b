"""The lesson's last idea, which is this project's own: cells that are rounder than a grid's."""

from dataclasses import replace

from replhalf_core.measurement.count import Measurement, count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.player.cells import CODEBOOK_LABEL, cells_side_by_side
from replhalf_core.player.deck import Frame, Readout, Step
from replhalf_core.runtime.formatting import number, percent
from replhalf_core.runtime.workers import Tick


def codebook_step(on_grid: Measurement, tick: Tick) -> Step:
    """Rounds the very averages of `on_grid` again, to a codebook."""
    settings, plan = on_grid.experiment.settings, on_grid.experiment.averaging
    same_samples = replace(settings, rounding=Codebook.name, batches=plan.n_batches)
    on_codebook = count_agreement(prepare(same_samples, tick), on_grid.pairs, tick)
    grid, codebook = cells_side_by_side(3)
    rarer = (1 - on_grid.agreement) / (1 - on_codebook.agreement)
    where = f"measured at d = {settings.d}"
    return Step(
        "Two labs disagree only if a cell's edge falls between them, so use rounder cells. On the "
        f"same samples, disagreement falls by a factor of {number(rarer)}.",
        [Frame([grid.panel, codebook.panel])],
        prose=[
            f"Codebook rounding is {CODEBOOK_LABEL}. It moves an arrow to the nearest of many "
            "directions that the labs share.",
            "Each sphere holds all arrows in 3 dimensions. Both round equally far on average, but "
            f"the codebook's edges are {1 - codebook.wall / grid.wall:.0%} shorter.",
        ],
        figures=[
            Readout(
                name, f"{percent(1 - count.agreement)} disagree", f"error {percent(count.error)}"
            )
            for name, count in ((f"Grid, {where}", on_grid), (f"Codebook, {where}", on_codebook))
        ],
    )
