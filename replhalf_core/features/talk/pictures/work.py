"""Building a talk as a job of the app."""

from collections.abc import Iterator, Sequence
from typing import Any

from replhalf_core.data.table import Table
from replhalf_core.features.compare.computing.search import BUDGETS
from replhalf_core.features.talk.computing.budget import USUAL_BUDGET
from replhalf_core.features.talk.computing.files import Image, Uploads
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.script import Talk, parse_talk
from replhalf_core.features.talk.computing.shows import Show
from replhalf_core.features.talk.pictures.building import Built, build
from replhalf_core.features.talk.pictures.gallery import Gallery
from replhalf_core.features.talk.pictures.ready_talk import ready_talk
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.jobs import doing
from replhalf_core.runtime.workers import Tick


def build_draft(
    text: str, images: Sequence[tuple[str, Image]], table: Table | None, *, tick: Tick
) -> Iterator[dict[str, Any]]:
    """For editor.entry.js. With mistakes there are only messages."""
    gallery = Gallery(tick)

    def check(show: Show) -> None:
        _refuse_long_work(show)
        gallery.check(show)

    try:
        built = _built(parse_talk(text, Uploads(dict(images), table), check=check), gallery)
    except TalkError as error:
        yield {"messages": error.messages}
        return
    # By these the browser finds the step that was edited.
    marks = [f"{hash((step.id, step.html, step.notes)):x}" for step in built.steps]
    yield {"page": built.page, "images": built.images, "steps": marks, "messages": built.remarks}


def build_ready_talk(
    settings: Settings, chapters: Sequence[int] | None, pair: int | None, *, tick: Tick
) -> Iterator[dict[str, str]]:
    gallery = Gallery(tick)
    yield {"page": _built(ready_talk(settings, chapters, pair, gallery), gallery).page}


def _built(talk: Talk, gallery: Gallery) -> Built:
    def on_slide(done: int, title: str) -> None:
        doing(f"Building slide {done + 1} of {len(talk.slides)}")
        gallery.tick(0)

    return build(talk, gallery, on_slide)


def _refuse_long_work(show: Show) -> None:
    """Others share this server."""
    for name, asked, most in (
        ("budget", show.budget, USUAL_BUDGET),
        ("most-samples", show.most_samples, BUDGETS[1]),
    ):
        if asked > most:
            raise TalkError(
                show.line(name),
                f"on this page, {name} is at most {most:,.0f}. Lower it, or download the "
                "Markdown and build it with replhalf talk.",
            )
