"""The talk that needs no file: chapters of the lesson around the walkthrough of some settings."""

from collections.abc import Iterable
from dataclasses import replace

from replhalf_core.features.lesson.pictures import CHAPTER, CHAPTERS
from replhalf_core.features.lesson.pictures.theorem import AUTHORS, TITLE
from replhalf_core.features.talk.computing.script import Talk
from replhalf_core.features.talk.computing.shows import Show
from replhalf_core.features.talk.computing.slides import Slide
from replhalf_core.features.talk.computing.steps import MAP, USUAL_STAGES
from replhalf_core.features.talk.pictures import layouts
from replhalf_core.features.talk.pictures.experiment import ExperimentPictures
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings

#: The theorem and the hard questions come after the walkthrough.
_CLOSING_CHAPTERS = (8, 9)


def ready_talk(
    settings: Settings, chapters: Iterable[int] | None, pair: int | None, gallery: Gallery
) -> Talk:
    """`chapters` are numbers from 1 to 9, and None means all. No `pair` means the typical one."""
    numbers = sorted(CHAPTERS if chapters is None else set(map(CHAPTER.checked, chapters)))
    lesson = [Slide(show=Show(kind="lesson", chapter=number, guesses=True)) for number in numbers]
    cut = len(set(numbers) - set(_CLOSING_CHAPTERS))
    lesson, closing = lesson[:cut], lesson[cut:]
    run = Show(kind="walkthrough", settings=settings, pair=pair)
    presets = (each for each in PRESETS.values() if each.settings == settings)
    run = replace(run, preset=next(presets, PRESETS["default"]))
    pictures = gallery.experiment(run)
    shows = (
        replace(run, stages=(*USUAL_STAGES, MAP), L_slider=True),
        replace(run, kind="count"),
        replace(run, kind="failure"),
    )
    return Talk(
        title=TITLE,
        subtitle="Two samples, one classifier",
        event=f"{AUTHORS}. ICML 2024.",
        slides=[*lesson, _setting(pictures), *(Slide(show=show) for show in shows), *closing],
        as_lesson=True,
    )


def _setting(pictures: ExperimentPictures) -> Slide:
    experiment = pictures.experiment
    sentences = [
        *pictures.facts,
        "Here d is the number of dimensions, and the margin τ is how far the points stay from the "
        "best boundary.",
        f"Aim: two labs disagree with chance at most ρ = {experiment.settings.rho:g}, and the "
        f"error is at most {experiment.error_target:.3g}.",
        *pictures.caveats,
    ]
    return Slide(
        id="setting",
        title="The setting",
        headline="The algorithm at work",
        body=layouts.paragraphs(sentences, ""),
    )
