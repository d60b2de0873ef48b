"""The lesson's last idea, which is this project's own: cells that are rounder than a grid's."""

from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.counts import count_figure
from replhalf_core.features.lesson.pictures.sphere_cells import cells_side_by_side
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.player.deck import Frame, Step
from replhalf_core.runtime.formatting import number
from replhalf_core.runtime.workers import Tick


def codebook_step(settings: Settings, tick: Tick) -> Step:
    """Rounds the very same averages twice: to a grid, and to a codebook."""
    on_grid = counted(settings, tick)
    on_codebook = counted(settings, tick, rounding=Codebook.name, L=None)
    grid, codebook = cells_side_by_side()
    rarer = (1 - on_grid.agreement) / (1 - on_codebook.agreement)
    return Step(
        "Two labs disagree only if a cell's edge falls between them, so use rounder cells. On the "
        f"same samples at d = {settings.d}, disagreement falls by a factor of {number(rarer)}.",
        [Frame([grid.panel, codebook.panel])],
        prose=[
            "Codebook rounding is this project's addition: counted, not proved. It moves an arrow "
            "to the nearest of many directions that the labs share.",
            "Each sphere holds all arrows in 3 dimensions. Both round equally far on average, but "
            f"the codebook's edges are {1 - codebook.edge_length / grid.edge_length:.0%} shorter.",
        ],
        figures=[count_figure("Grid", on_grid), count_figure("Codebook", on_codebook)],
    )
