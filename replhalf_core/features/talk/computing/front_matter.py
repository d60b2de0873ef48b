"""The settings between two --- at the top of a talk file."""

import re
from typing import Any

from replhalf_core.features.talk.computing.budget import BUDGET
from replhalf_core.features.talk.computing.fields import Fields, read_fields
from replhalf_core.features.talk.computing.mistakes import Report, nearest
from replhalf_core.features.talk.computing.raw_markup import refuse_private
from replhalf_core.features.talk.computing.shows import WORDS
from replhalf_core.measurement.settings import Setting

_MINUTES = Setting("minutes", int, "Minutes", "The slot, for the presenter's timer.", 1, 600)
_THEME = Setting("theme", str, "Theme", "", choices={"light": "Light", "dark": "Dark"})
#: Each text, and the name without which there is no slide to show it on.
_TEXTS = dict.fromkeys(("title", "subtitle", "speaker", "event"), "title") | {"closing": "url"}
_NAMES = (*_TEXTS, "url", "lab", *(each.name for each in (_MINUTES, _THEME, BUDGET, WORDS)))
_AUTHORS = ("author", "authors")
_LONGEST_URL = 300


def read_front_matter(source: str, report: Report) -> Fields:
    count = len(report.mistakes)
    front = read_fields(source, 2, report, only=_NAMES + _AUTHORS, sentences=(*_TEXTS, *_AUTHORS))
    if source.strip() and not front.lines and len(report.mistakes) == count:
        report.mistake(1, "a --- here opens the front matter. Delete it, or add title: below.")
    for name in front.texts.keys() & _AUTHORS:
        author = front.texts.pop(name)
        if "speaker" not in front.texts:
            front.texts["speaker"], front.lines["speaker"] = author, front.lines.pop(name)
    unused = [name for name in front.lines if name not in _NAMES]
    if not nearest(front.texts.get(_THEME.name, "light"), _THEME.choices or ()):
        del front.texts[_THEME.name]  # It is another program's.
        unused.append(_THEME.name)
    if unused:
        listed = ", ".join(name[:40] for name in unused)
        meant = [near for name in unused if (near := nearest(name, _NAMES)) not in (None, name)]
        advice = f" Did you mean {meant[0]}?" if meant else ""
        report.remark(front.lines[unused[0]], f"these settings are ignored: {listed}.{advice}")
    return front


def report_unread_front_matter(text: str, report: Report) -> None:
    """For a text that has none: a title: at its top was meant as such."""
    lines = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1))
    number, first = next(((n, line) for n, line in lines if line not in ("", "---")), (0, ""))
    if first.startswith(tuple(f"{name}:" for name in _NAMES)):
        report.mistake(number, "the front matter must open with --- on line 1, and end with ---.")


def talk_values(front: Fields) -> dict[str, Any]:
    """Arguments for a `Talk`."""
    texts = {name: front.texts[name] for name in _TEXTS if name in front.texts}
    for name, needed in _TEXTS.items():
        if "<" in texts.get(name, ""):
            refuse_private(texts[name], front.lines[name], front.report)
        has_slide = front.texts.get(needed) or (name == "speaker" and front.texts.get("url"))
        if texts.get(name) and not has_slide:
            front.report.remark(front.lines[name], f"the {name} is not shown. Add {needed}: too.")
    url = front.texts.get("url", "")
    if url and not (re.fullmatch(r"https?://[^\s/]\S*", url) and len(url.encode()) <= _LONGEST_URL):
        front.refuse(
            "url",
            f"url is {url[:60]!r}. Give a web address of at most {_LONGEST_URL} characters and "
            "no spaces, such as https://example.org/talk.",
        )
    return texts | {"url": url, "minutes": front.get(_MINUTES), "theme": front.get(_THEME)}
