"""Labs with different data get the same model, and how often that really happens."""

from replhalf_core.features.lesson import hard_questions
from replhalf_core.features.walkthrough.pictures.scene import deck_without_record
from replhalf_core.measurement.controls import settings_table
from replhalf_core.ui.frame import mount

sent = {"table": settings_table(), "titles": hard_questions(), "deck": deck_without_record()}
mount("home", sent)
