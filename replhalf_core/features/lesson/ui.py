"""The Learn page's kind of job."""

from typing import Any

from replhalf_core.features.lesson.pictures import CHAPTER
from replhalf_core.features.lesson.pictures.article import article_job
from replhalf_core.ui.link import Link


def lesson(link: Link) -> tuple[Any, ...]:
    return article_job, link.value(CHAPTER, 1)
