"""The kind of job behind the Talk menu's ready talk."""

from typing import Any

from replhalf_core.features.talk.pictures.work import build_ready_talk
from replhalf_core.measurement.settings import PAIR
from replhalf_core.ui.link import Link


def ready_talk(link: Link) -> tuple[Any, ...]:
    chapters = () if link.parameters.get("lesson") == "off" else None
    return build_ready_talk, link.settings, chapters, link.value(PAIR)
