"""The lesson's eight chapters. The Learn page and the talk both play these."""

from collections.abc import Sequence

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
from replhalf_core.measurement.settings import Setting
from replhalf_core.player.deck import Stage
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, no_tick

__all__ = ["CHAPTER", "CHAPTERS", "chapter_stage", "step_ids"]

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


def step_ids(number: int, tick: Tick = no_tick) -> tuple[str, ...]:
    return tuple(_makers(number, tick))


@cached(megabytes=16)
def _stage(number: int, steps: tuple[str, ...] | None, guesses: bool, tick: Tick) -> Stage:
    chapter, makers = CHAPTERS[number], _makers(number, tick)
    usable = {id: maker for id, maker in makers.items() if guesses or not maker.is_question}
    if steps is not None and (not steps or set(steps) - usable.keys()):
        raise InputError(f"Chapter {number} has the steps {', '.join(usable)}. Pick among those.")
    return stage_of(chapter.id, chapter.title, [usable[id] for id in steps or usable])


@cached(megabytes=16)
def _makers(number: int, tick: Tick) -> dict[str, StepMaker]:
    """With the chapter's runs done. They depend on no setting, so everyone shares them."""
    return {maker.id: maker for maker in CHAPTERS[number].steps(tick)}
