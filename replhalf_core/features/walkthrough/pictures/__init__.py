"""The six stages of one pair of runs, drawn from its trace."""

from replhalf_core.features.walkthrough.pictures.average import average_steps
from replhalf_core.features.walkthrough.pictures.batches import batch_steps
from replhalf_core.features.walkthrough.pictures.overview import pair_summary
from replhalf_core.features.walkthrough.pictures.projection import projection_steps
from replhalf_core.features.walkthrough.pictures.rounding import rounding_steps
from replhalf_core.features.walkthrough.pictures.samples import sample_steps
from replhalf_core.features.walkthrough.pictures.space import Space
from replhalf_core.features.walkthrough.pictures.verdict import verdict_steps
from replhalf_core.measurement.settings import STAGES
from replhalf_core.measurement.trace import Trace
from replhalf_core.player.deck import Deck, Stage


def walkthrough_deck(trace: Trace, coordinates: tuple[int, int] | None = None) -> Deck:
    """`coordinates` are the two to draw as a grid, from 0. By default, the closest to a cut."""
    space = Space(trace)
    steps = (
        sample_steps(trace, space),
        batch_steps(trace, space),
        average_steps(trace, space),
        projection_steps(trace, space),
        rounding_steps(trace, coordinates),
        verdict_steps(trace, space),
    )
    stages = [Stage(id, id.capitalize(), its) for id, its in zip(STAGES, steps, strict=True)]
    return Deck("Two samples, one halfspace", stages, overview=pair_summary(trace))
