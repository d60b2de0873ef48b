"""The lesson's chapters. The article, the Learn page and talks all show these."""

from collections.abc import Sequence

from replhalf_core.features.lesson.pictures import (
    averaging,
    batch,
    margin,
    mean,
    projection,
    questions,
    rounding,
    theorem,
    why,
)
from replhalf_core.features.lesson.pictures.chapter import Chapter, Passage, stage_of
from replhalf_core.features.lesson.pictures.released import former_names
from replhalf_core.measurement.settings import Setting
from replhalf_core.player.deck import Stage
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, no_tick

#: Links and talks name a chapter by its number or its id, so neither may change.
CHAPTERS = {
    1: Chapter("why", "Why", why),
    2: Chapter("mean", "Coin", mean),
    3: Chapter("margin", "Margin", margin),
    4: Chapter("batch", "Batches", batch),
    5: Chapter("averaging", "Averaging", averaging),
    6: Chapter("random-projection", "Projection", projection),
    7: Chapter("by-hand", "Rounding", rounding),
    8: Chapter("theorem", "Theorem", theorem),
    9: Chapter("questions", "Questions", questions),
}
CHAPTER = Setting("chapter", int, "Chapter", "A chapter of the lesson.", 1, len(CHAPTERS))


def step_names(number: int, *, guesses: bool = True) -> dict[str, str]:
    """Every name that a talk or a link may give a step, with the step's id.

    The first release had steps that asked for a guess. `guesses` says whether numbers count them.
    """
    ids = list(CHAPTERS[number].texts)
    return {id: id for id in ids} | former_names(number, ids, guesses=guesses)


def chapter_stage(
    number: int, tick: Tick = no_tick, *, steps: Sequence[str] | None = None, guesses: bool = True
) -> Stage:
    """The chapter as slides, or those of its `steps` in the order given."""
    chapter, names = CHAPTERS[number], step_names(number, guesses=guesses)
    if steps is not None and (not steps or set(steps) - names.keys()):
        ids = ", ".join(chapter.texts)
        raise InputError(f"Chapter {number} has the steps {ids}. Pick among those.")
    picked = dict.fromkeys(names[name] for name in steps or chapter.texts)
    # Where a talk has picked its steps, a link's number counts those.
    formerly = addresses(number, guesses=guesses) if steps is None else {}
    passages = [passage(number, id, tick) for id in picked]
    return stage_of(chapter.id, chapter.title, passages, formerly)


def addresses(number: int, *, guesses: bool = True) -> dict[str, list[str]]:
    """For each step, every "stage/step" by which a stored link may ask for it."""
    chapter, names = CHAPTERS[number], step_names(number, guesses=guesses)
    return {
        id: [f"{chapter.id}/{name}" for name in names if names[name] == id] for id in chapter.texts
    }


@cached(megabytes=16)
def passage(number: int, id: str, tick: Tick = no_tick) -> Passage:
    """Its runs depend on no setting, so everyone shares them."""
    return CHAPTERS[number].passage(id, tick)
