"""The lesson's eight chapters. The Learn page and the talk both play these."""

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
from replhalf_core.features.lesson.pictures.chapter import Chapter, stage_of
from replhalf_core.measurement.settings import Setting
from replhalf_core.player.deck import Stage
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, no_tick

__all__ = ["CHAPTER", "CHAPTERS", "SCRIPTS", "chapter_stage"]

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
#: What a player needs beside its own script.
SCRIPTS = (rounding.SCRIPT,)


@cached(megabytes=16)
def chapter_stage(number: int, tick: Tick = no_tick) -> Stage:
    """The chapter, with its runs done. They depend on no setting, so everyone shares them."""
    chapter = CHAPTERS[number]
    return stage_of(chapter.id, chapter.title, chapter.beats(tick))
