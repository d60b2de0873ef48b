"""A talk as a deck: each slide becomes one stage, or a few, with its headline and its notes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from replhalf_core.data.catalogue import OWN
from replhalf_core.features.talk.computing.mistakes import Report
from replhalf_core.features.talk.computing.script import Talk
from replhalf_core.features.talk.computing.slides import Slide
from replhalf_core.features.talk.pictures import layouts
from replhalf_core.features.talk.pictures.experiment import Picture
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.player.deck import Deck, Stage, Step

#: Told how many slides are finished, and the title of the one at work.
OnSlide = Callable[[int, str], object]


def has_own_rows(talk: Talk) -> bool:
    return any(slide.show and slide.show.settings.data == OWN for slide in talk.slides)


def talk_deck(talk: Talk, gallery: Gallery, on_slide: OnSlide = lambda *_: None) -> Deck:
    stages, report = [], Report()
    if talk.title:
        html = layouts.title_slide(talk, has_own_rows(talk))
        stages.append(_of_words("title", talk.title, html, talk.notes))
    for done, slide in enumerate(talk.slides):
        on_slide(done, slide.title or (slide.show.kind if slide.show else ""))
        with report.catching(slide.show.line() if slide.show else 0):
            stages += _stages_of(slide, talk, gallery)
    report.refuse_mistakes()
    if talk.url:
        stages.append(_of_words("closing", talk.closing, layouts.closing_slide(talk), ""))
    return Deck(talk.title or stages[0].title, list(_with_distinct_ids(stages)))


def _of_words(id: str, title: str, html: str, notes: str) -> Stage:
    return Stage(id, title, [Step("", html=html, notes=notes)])


def _stages_of(slide: Slide, talk: Talk, gallery: Gallery) -> list[Stage]:
    show = slide.show
    if show is None:
        return [_of_words(slide.id, slide.title or "Slide", layouts.own_slide(slide), slide.notes)]
    if show.kind == "lab":
        html = layouts.lab_slide(slide, show.link, show.round)
        return [_of_words("lab", slide.title or layouts.LAB_WORDS, html, slide.notes)]
    if talk.as_lesson and show.kind == "failure" and not gallery.experiment(show).failed_pairs:
        return []
    picture = gallery.picture(show)
    return [_presented(stage, picture, slide, talk) for stage in picture.stages]


def _as_slide(step: Step, title: str, picture: Picture, slide: Slide) -> Step:
    """Under the speaker's headline, or else one of ours, with as many of our words as asked for."""
    head = layouts.headline(slide.headline, slide.title)
    if not (step.frames or step.widget):
        sentences = layouts.paragraphs([step.caption if head else "", *step.prose], "")
        ours = step.html or sentences + step.formula
        html = (head or layouts.plain_headline(step.caption)) + layouts.content(slide.body + ours)
        return replace(step, caption="", prose=(), formula="", html=html)
    is_claim = picture.has_claims and not head
    words = (slide.show and slide.show.words) or ("none" if head or is_claim else "caption")
    head = head or layouts.plain_headline(step.caption if is_claim else title)
    return replace(
        step,
        caption="" if words == "none" or is_claim else step.caption,
        prose=step.prose if words == "all" else (),
        formula="" if words == "none" else step.formula,
        html=head + layouts.content(slide.body),
    )


def _presented(stage: Stage, picture: Picture, slide: Slide, talk: Talk) -> Stage:
    """Our own words all go to the notes too, under the speaker's."""

    def presented(step: Step) -> Step:
        ours = layouts.paragraphs([step.caption, *step.prose], "rh-ours" if slide.notes else "")
        ours = (
            layouts.paragraphs(["About this picture"], "rh-ours rh-label") * bool(slide.notes)
            + ours
        )
        notes = slide.notes + ours + step.formula + layouts.paragraphs(picture.facts, "rh-ours")
        shown = step if talk.as_lesson else _as_slide(step, stage.title, picture, slide)
        caveats = layouts.paragraphs(picture.caveats, "rh-caveat")
        return replace(shown, html=shown.html + caveats, notes=notes, title=step.caption)

    steps = list(map(presented, stage.steps))
    variants = {key: list(map(presented, each)) for key, each in stage.variants.items()}
    return replace(stage, title=slide.title or stage.title, steps=steps, variants=variants)


def _with_distinct_ids(stages: Iterable[Stage]) -> Iterator[Stage]:
    """Links name a stage by its id. The second rounding is rounding-2."""
    seen = Counter[str]()
    for stage in stages:
        seen[stage.id] += 1
        yield stage if seen[stage.id] == 1 else replace(stage, id=f"{stage.id}-{seen[stage.id]}")
