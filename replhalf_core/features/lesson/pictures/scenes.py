"""Steps of the walkthrough's scene, for the lesson to put its own words to."""

from dataclasses import replace

from replhalf_core.features.lesson.pictures.chapter import Figure
from replhalf_core.features.walkthrough.pictures import scene_stages
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Step, Widget
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick


def scene(view: str, tick: Tick, **numbers: object) -> Figure:
    """A view of the usual run. Its numbers include the run's sizes."""
    experiment = prepare(Settings(), tick)
    plan, recipe = experiment.averaging, experiment.averaging.recipe
    widget = replace(_views(experiment, tick)[view], captions=False, sliders=False)
    sizes = {"d": experiment.population.d, "k": recipe.k, "batch_size": recipe.batch_size}
    counts = {"batches": f"{plan.n_batches:,}", "samples": f"{plan.samples:,}"}
    return Figure([Step("", widget=widget)], numbers=sizes | counts | numbers, tall=1.3)


@cached(megabytes=16)
def _views(experiment: Experiment, tick: Tick) -> dict[str, Widget]:
    """Cached, so that the steps of one experiment share one record."""
    stages = scene_stages(experiment, 0, tick)
    return {step.id: step.widget for stage in stages for step in stage.steps if step.widget}
