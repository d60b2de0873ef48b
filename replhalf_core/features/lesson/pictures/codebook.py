"""The lesson's last idea, which is this project's own: cells with less wall than a grid's."""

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
    return Step(
        "Only a wall can part two labs, so use cells with less wall. On the very same samples, "
        f"disagreement falls by a factor of {number(rarer)}. By the √B law, the grid would need "
        f"{number(rarer**2)} times the samples for that.",
        [Frame([grid.panel, codebook.panel])],
        prose=[
            f"Codebook rounding is {CODEBOOK_LABEL}. It rounds to the nearest of many shared "
            "directions.",
            f"These two spheres round equally accurately, and the codebook has "
            f"{1 - codebook.wall / grid.wall:.0%} less wall. Counted in {settings.d} dimensions:",
        ],
        figures=[
            Readout(
                name, f"{percent(1 - count.agreement)} disagree", f"error {percent(count.error)}"
            )
            for name, count in (("Grid", on_grid), ("Codebook", on_codebook))
        ],
    )
