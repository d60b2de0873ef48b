"""Chapter 4: the sample is cut into batches."""

from functools import partial

from replhalf_core.features.lesson.pictures.scenes import scene

FIGURES = {"one-batch": partial(scene, "first"), "batches": partial(scene, "many")}
