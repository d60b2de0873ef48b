"""The talk that needs no file: chapters of the lesson around the walkthrough of some settings."""

from collections.abc import Iterable
from dataclasses import replace

from replhalf_core.features.lesson.pictures import CHAPTER, CHAPTERS
from replhalf_core.features.lesson.pictures.theorem import AUTHORS, TITLE
from replhalf_core.features.talk.computing.budget import USUAL_BUDGET
from replhalf_core.features.talk.computing.script import Slide, Talk
from replhalf_core.features.talk.computing.shows import Show
from replhalf_core.features.talk.pictures import layouts
from replhalf_core.features.talk.pictures.deck import talk_deck
from replhalf_core.features.talk.pictures.experiment import ExperimentPictures
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.pictures.page import page_of
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.player.deck import Deck
from replhalf_core.runtime.workers import Tick, no_tick

_CLOSING_CHAPTER = 8


def talk_html(
    experiment: Experiment,
    chapters: Iterable[int] | None = None,
    pair: int = 0,
    tick: Tick = no_tick,
    *,
    budget: float = USUAL_BUDGET,
) -> str:
    """A page that needs no network. `chapters` are numbers from 1 to 8; None means all."""
    return page_of(*exported(experiment, chapters, pair, tick, budget=budget))


def exported(
    experiment: Experiment,
    chapters: Iterable[int] | None = None,
    pair: int = 0,
    tick: Tick = no_tick,
    *,
    budget: float = USUAL_BUDGET,
) -> tuple[Talk, Deck]:
    numbers = sorted(CHAPTERS if chapters is None else set(map(CHAPTER.checked, chapters)))
    lesson = [Slide(show=Show(kind="lesson", chapter=number, guesses=True)) for number in numbers]
    closing = [lesson.pop()] if _CLOSING_CHAPTER in numbers else []
    run = Show(
        kind="walkthrough", settings=experiment.settings, budget=budget, pair=pair, L_slider=True
    )
    gallery = Gallery(tick)
    pictures = gallery.experiment(run)
    has_failed = not all(result.agree for result in pictures.own_count.results)
    kinds = ("walkthrough", "count", "failure") if has_failed else ("walkthrough", "count")
    shown = [Slide(show=replace(run, kind=kind)) for kind in kinds]
    talk = Talk(
        title=TITLE,
        subtitle="Two samples, one classifier",
        event=f"{AUTHORS}. ICML 2024.",
        slides=[*lesson, _setting(pictures, pair), *shown, *closing],
        as_lesson=True,
    )
    return talk, talk_deck(talk, gallery)


def _setting(pictures: ExperimentPictures, pair: int) -> Slide:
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
        headline=f"The algorithm at work, on two samples (pair {pair})",
        body=layouts.paragraphs(sentences, ""),
    )
