"""A view of the app as a slide of a talk file."""

import json
import re

from replhalf_core.data.catalogue import OWN
from replhalf_core.features.talk.computing.script import BLOCK
from replhalf_core.features.talk.computing.shows import KINDS
from replhalf_core.measurement.settings import Settings


def slide_text(kind: str, settings: Settings, pair: int = 0, stage: str | None = None) -> str:
    """Only the settings that differ from the defaults are spelled out."""
    usual = Settings().spelled()
    values = {"show": kind, "stage": stage}
    values |= {name: text for name, text in settings.spelled().items() if text != usual[name]}
    if settings.data == OWN:
        values["classes"] = None
    if "pair" in KINDS[kind]:
        values["pair"] = str(pair)
    lines = (f"{name}: {_quoted(text)}\n" for name, text in values.items() if text)
    return f"```{BLOCK}\n{''.join(lines)}```\n"


def with_slide(talk: str, slide: str) -> str:
    return f"{talk.rstrip()}\n\n---\n{slide}" if talk.strip() else slide


def _quoted(text: str) -> str:
    return text if re.fullmatch(r"\w[\w.,=+-]*", text) else json.dumps(text)
