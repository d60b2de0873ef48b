"""The lesson's eight chapters. The Learn page and the talk both play these."""

from collections.abc import Iterator, Sequence

from replhalf_core.features.lesson.pictures import (
    averaging,
    batch,
    margin,
    mean,
    projection,
    rounding,
    theorem,
    why,
)
from replhalf_core.features.lesson.pictures.chapter import Chapter, StepMaker, stage_of
from replhalf_core.features.lesson.pictures.released import RELEASED_STEPS
from replhalf_core.measurement.settings import Setting
from replhalf_core.player.deck import Stage
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, no_tick

__all__ = ["CHAPTER", "CHAPTERS", "chapter_job", "chapter_stage", "step_names"]

#: Links and the export command name a chapter by its number, so the order must not change.
CHAPTERS: dict[int, Chapter] = dict(
    enumerate(
        (
            part.CHAPTER
            for part in (why, mean, margin, batch, averaging, projection, rounding, theorem)
        ),
        start=1,
    )
)
CHAPTER = Setting("chapter", int, "Chapter", "A chapter of the lesson.", 1, len(CHAPTERS))


def chapter_stage(
    number: int, tick: Tick = no_tick, *, steps: Sequence[str] | None = None, guesses: bool = True
) -> Stage:
    """The chapter, or those of its `steps` in the order given, with only their controls."""
    return _stage(number, None if steps is None else tuple(steps), guesses, tick)


def step_names(number: int, tick: Tick = no_tick, *, guesses: bool = True) -> dict[str, str]:
    """Every name that a talk may give a step, with the step's id.

    Numbers and "last" count the release's steps, so that a stored talk keeps its pictures.
    """
    ids = [id for id, maker in _makers(number, tick).items() if guesses or not maker.is_question]
    released = {old: id for old, id in RELEASED_STEPS[number].items() if guesses or old != "guess"}
    numbers = {str(place): id for place, id in enumerate(released.values(), start=1)}
    return {**{id: id for id in ids}, **released, **numbers, "last": numbers[str(len(numbers))]}


def chapter_job(number: int, *, tick: Tick) -> Iterator[Stage]:
    yield chapter_stage(number, tick)


@cached(megabytes=16)
def _stage(number: int, steps: tuple[str, ...] | None, guesses: bool, tick: Tick) -> Stage:
    chapter, makers = CHAPTERS[number], _makers(number, tick)
    names = step_names(number, tick, guesses=guesses)
    ids = [id for id in makers if id in names.values()]
    if steps is not None and (not steps or set(steps) - names.keys()):
        raise InputError(f"Chapter {number} has the steps {', '.join(ids)}. Pick among those.")
    picked = dict.fromkeys(names[name] for name in steps or ids)
    # A stored link's number counts the release's steps, unless a talk has picked among them.
    numbered = [names[old] for old in RELEASED_STEPS[number] if old in names]
    is_whole = list(picked) == ids and numbered != ids
    return stage_of(chapter.id, chapter.title, [makers[id] for id in picked], numbered * is_whole)


@cached(megabytes=16)
def _makers(number: int, tick: Tick) -> dict[str, StepMaker]:
    """With the chapter's runs done. They depend on no setting, so everyone shares them."""
    return {maker.id: maker for maker in CHAPTERS[number].steps(tick)}
