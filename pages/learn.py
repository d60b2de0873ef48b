"""The lesson, as an article to scroll or as slides."""

from replhalf_core.features.lesson import hard_questions
from replhalf_core.features.lesson.pictures import CHAPTER, CHAPTERS
from replhalf_core.features.lesson.pictures.article import outline
from replhalf_core.measurement.controls import settings_table
from replhalf_core.ui.frame import mount

names = {chapter.id: chapter.name for chapter in CHAPTERS.values()}
headings = [
    {"id": at.id, "title": at.title, "chapter": number, "name": names.get(at.id, at.id.title())}
    for number, at in outline()
]
sent = {"table": settings_table(own={CHAPTER: 1}), "outline": headings, "titles": hard_questions()}
mount("learn", sent)
