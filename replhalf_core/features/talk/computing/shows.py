"""A replhalf block: which of our pictures a slide shows, and with what settings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from replhalf_core.data.catalogue import BUNDLED, DISTRIBUTIONS, OWN
from replhalf_core.data.table import Table
from replhalf_core.features.compare.computing.comparison import OPENING
from replhalf_core.features.compare.computing.search import BUDGETS
from replhalf_core.features.lesson.pictures import CHAPTER
from replhalf_core.features.pocket_lab.computing.links import FIRST_ROUND, ROUND, round_link
from replhalf_core.features.talk.computing.budget import BUDGET, USUAL_BUDGET
from replhalf_core.features.talk.computing.fields import Fields
from replhalf_core.features.talk.computing.files import Files
from replhalf_core.features.talk.computing.mistakes import TalkError, use_one_of
from replhalf_core.features.talk.computing.steps import STAGE_NAMES, USUAL_STAGES, on_offer
from replhalf_core.features.tradeoffs.computing.questions import QUESTION_NAMES
from replhalf_core.learners.registry import LEARNERS
from replhalf_core.measurement.presets import PRESET, PRESETS, Preset
from replhalf_core.measurement.settings import PAIR, SETTINGS, UNALTERED, Setting, Settings
from replhalf_core.runtime.errors import InputError

Words = Literal["none", "caption", "all"]

BLOCK = "replhalf"
TYPICAL = "typical"
_OF_A_FILE = ("label", "decimal", "sheet", "encoding", "features", "drop", "missing", "separator")
_PROBLEM = (PRESET.name, *(name for name in SETTINGS if name not in UNALTERED), *_OF_A_FILE)
_RUN = (*_PROBLEM, *UNALTERED, BUDGET.name)
#: What each kind of picture may be given, beside `show` and `words`.
KINDS = {
    "labs": (*_RUN, "pair", "steps"),
    "overview": (*_RUN, "pair", "steps"),
    "walkthrough": (*_RUN, "pair", "stage", "steps", "L-slider"),
    "count": (*_RUN, "L-slider"),
    "failure": (*_RUN, "steps"),
    "lesson": ("chapter", "steps", "controls", "guesses"),
    "bounds": (*_PROBLEM, "view", "learners"),
    "compare": (*_PROBLEM, "view", "learners", "most-samples"),
    "tradeoffs": (*_PROBLEM, BUDGET.name, "question"),
    "lab": ("address", "round"),
}
OF_AN_EXPERIMENT = ("labs", "overview", "walkthrough", "count", "failure")
#: The first is the usual one.
VIEWS = {"bounds": ("table", "chart"), "compare": ("samples", "curves")}


def _choice(name: str, choices: Sequence[str]) -> Setting:
    return Setting(name, str, name, "", choices={choice: choice for choice in choices})


def _switch(name: str) -> Setting:
    return Setting(name, bool, name, "")


WORDS = _choice("words", ("none", "caption", "all"))
_MOST_SAMPLES = Setting("most-samples", int, "most-samples", "", min(BUDGETS), max(BUDGETS))


@dataclass(frozen=True, kw_only=True)
class Show:
    kind: str
    #: The line of each name that was given. A talk that has no file has none.
    lines: Mapping[str, int] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    budget: float = USUAL_BUDGET
    preset: Preset = PRESETS["default"]
    #: None is the pair that the app would open on, for the preset's lesson.
    pair: int | None = 0
    stages: Sequence[str] = USUAL_STAGES
    chapter: int = 1
    #: Numbers, ranges and names. Empty means all.
    steps: Sequence[str] = ()
    question: str = "L"
    view: str = ""
    learners: Sequence[str] | None = None
    most_samples: int = BUDGETS[0]
    link: str = ""
    round: int = FIRST_ROUND
    #: Which of our own words are projected. None leaves that to the slide.
    words: Words | None = None
    controls: bool = True
    L_slider: bool = False
    guesses: bool = False

    @property
    def scene_steps(self) -> list[str]:
        """The ids of the scene's steps that it shows."""
        usual, names = on_offer(self.kind, self.stages)
        return picked_steps(self, names) or list(dict.fromkeys(usual))

    def line(self, name: str = "show") -> int:
        return self.lines.get(name, self.lines.get("show", 0))


def read_show(fields: Fields, front: Fields, files: Files) -> Show:
    """Mistakes go to the fields' report. `front` has the talk's own budget, words and lab."""
    if "show" not in fields.texts:
        raise InputError(f"this block shows nothing. Add show: and one of {', '.join(KINDS)}.")
    (kind,) = _listed(fields, "show", list(KINDS), single=True) or [""]
    if not kind:
        return Show(kind=kind)
    fields.allow_only(("show", WORDS.name, *KINDS[kind]), f"show: {kind}")
    if kind == "lesson" and CHAPTER.name not in fields.texts:
        fields.refuse("show", f"show: lesson needs chapter: and {CHAPTER.allowed}.")
    stages = _listed(fields, "stage", STAGE_NAMES) if "stage" in fields.texts else USUAL_STAGES
    if kind == "walkthrough" and "steps" in fields.texts and len(stages) > 1:
        fields.refuse(
            "steps",
            f"steps are named within one stage. Give stage: and one of {', '.join(USUAL_STAGES)}.",
        )
    views = VIEWS.get(kind, ("",))
    round_number = fields.get(ROUND, FIRST_ROUND)
    return Show(
        kind=kind,
        lines=fields.lines,
        settings=_settings(fields, OPENING if kind == "compare" else Settings(), files),
        budget=fields.get(BUDGET, front.get(BUDGET, USUAL_BUDGET)),
        preset=PRESETS[fields.get(PRESET, "default")],
        pair=_pair(fields),
        stages=stages,
        chapter=fields.get(CHAPTER, 1),
        steps=_parts(fields.texts.get("steps", "")),
        question=(_listed(fields, "question", QUESTION_NAMES, single=True) or ["L"])[0],
        view=fields.get(_choice("view", views), views[0]),
        learners=_listed(fields, "learners", list(LEARNERS)) or None,
        most_samples=fields.get(_MOST_SAMPLES, BUDGETS[0]),
        link=_lab_link(fields, front, round_number) if kind == "lab" else "",
        round=round_number,
        words=fields.get(WORDS, front.get(WORDS)),
        controls=fields.get(_switch("controls"), True),
        L_slider=fields.get(_switch("L-slider"), False),
        guesses=fields.get(_switch("guesses"), False),
    )


def picked_steps(show: Show, ids: Mapping[str, str]) -> list[str]:
    """The ids that `steps` asks for, in its order. `ids` has one for every name and number."""
    picked = []
    for part in show.steps:
        span = re.fullmatch(r"([0-9]{1,3})(?: *- *([0-9]{1,3}))?", part)
        names = list(map(str, range(int(span[1]), int(span[2] or span[1]) + 1))) if span else [part]
        if not names or set(names) - ids.keys():
            remedy = use_one_of(part, dict.fromkeys(ids.values()))
            raise TalkError(show.line("steps"), f"there is no step {part[:40]!r} here. {remedy}")
        picked += [ids[name] for name in names]
    return list(dict.fromkeys(picked))


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _listed(fields: Fields, name: str, known: Sequence[str], *, single: bool = False) -> list[str]:
    if name not in fields.texts:
        return []
    text, spellings = fields.texts[name], {each.lower(): each for each in known}
    words = [text] if single else _parts(text) or [text]
    for word in words:
        if word.lower() not in spellings:
            fields.refuse(name, f"{name} is {word[:40]!r}. {use_one_of(word, known)}")
    return list(dict.fromkeys(spellings[w.lower()] for w in words if w.lower() in spellings))


def _pair(fields: Fields) -> int | None:
    if fields.texts.get(PAIR.name) == TYPICAL:
        return None
    try:
        return int(PAIR.parse(fields.texts.get(PAIR.name, "0")))
    except InputError:
        fields.refuse(PAIR.name, f"pair is neither {PAIR.allowed} nor {TYPICAL}. Use one of those.")
        return 0


def _lab_link(fields: Fields, front: Fields, round_number: int) -> str:
    given, name = (fields, "address") if "address" in fields.texts else (front, "lab")
    if name in given.texts:
        with given.report.catching(given.lines[name]):
            return round_link(given.texts[name], round_number)
    else:
        fields.refuse(
            "show",
            "show: lab needs the address at which you published the lab. Add address: https://… "
            "here, or lab: https://… at the top of the file.",
        )
    return ""


def _settings(fields: Fields, usual: Settings, files: Files) -> Settings:
    """The preset, with each given setting on top."""
    texts, report = fields.texts, fields.report
    count = len(report.mistakes)
    settings = PRESETS[fields.get(PRESET, "default")].settings if PRESET.name in texts else usual
    values: dict[str, Any] = {}
    names = [name for name in texts if name in SETTINGS]
    if texts.get("data", settings.data).lower() not in (*DISTRIBUTIONS, *BUNDLED):
        choices = {name: texts[name] for name in (*_OF_A_FILE, "classes") if name in texts}
        with report.catching(fields.lines["data"]):
            values = {"data": OWN, "table": _table(texts["data"], choices, files)}
            for note in values["table"].notes if texts["data"] != OWN else ():
                report.remark(fields.lines["data"], note)
        names = [name for name in names if name not in ("data", "classes")]
    else:
        for name in (name for name in _OF_A_FILE if name in texts):
            fields.refuse(
                name, f"{name} is for a table in a file. Give data: FILE too, or drop it."
            )
    values |= {SETTINGS[name].attribute: fields.get(SETTINGS[name]) for name in names}
    if len(report.mistakes) == count:
        with report.catching(fields.lines["classes" if "classes" in names else "show"]):
            settings = replace(settings, **values)
            if settings.data in DISTRIBUTIONS and settings.classes is not None:
                raise InputError(f"classes is for real data, not {settings.data}. Drop it.")
    return settings


def _table(name: str, choices: Mapping[str, str], files: Files) -> Table:
    if "." not in name and name != OWN:
        remedy = use_one_of(name, (*DISTRIBUTIONS, *BUNDLED))
        raise InputError(f"data is {name[:40]!r}. {remedy} Or name a table's file.")
    return files.table(name, choices)
