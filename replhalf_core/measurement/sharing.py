"""An experiment as a link, a command or a Python snippet, and a link read back."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any
from urllib.parse import urlencode

from replhalf_core.data.catalogue import DISTRIBUTIONS, OWN
from replhalf_core.data.table import Table
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.presets import PRESET, PRESETS
from replhalf_core.measurement.settings import AUTO, PAIR, SETTINGS, UNALTERED, Setting, Settings
from replhalf_core.runtime.errors import InputError

#: Stands for a visitor's table in code, so that none of their text gets there.
OWN_ROWS_FILE = "rows.csv"
FULL = Setting("full", bool, "Run the full plan", "Run a plan that is too long to run unasked.")


@dataclass(frozen=True)
class Link:
    settings: Settings
    pair: int
    #: A sentence for each value that could not be used.
    problems: tuple[str, ...]


def read_link(parameters: Mapping[str, str], *, table: Table | None = None) -> Link:
    """Keep every good value of a link, and explain each bad one.

    No value can name a file: `data=own` means `table`.
    """
    problems: list[str] = []
    settings = PRESETS[read_value(PRESET, parameters, "default", problems)].settings
    if parameters.get("data") == OWN:
        settings = replace(settings, table=table)
    values = {
        each.attribute: read_value(each, parameters, getattr(settings, each.attribute), problems)
        for each in SETTINGS.values()
    }
    # What is left to the planner goes first, because a preset's value may stand in another's way.
    for attribute in sorted(values, key=lambda each: values[each] is not None):
        try:
            settings = replace(settings, **{attribute: values[attribute]})
        except InputError as error:
            problems.append(str(error))
    pair = read_value(PAIR, parameters, 0, problems)
    return Link(settings, pair, tuple(problems))


def read_value(
    setting: Setting, parameters: Mapping[str, str], fallback: Any, problems: list[str]
) -> Any:
    """One value of a link, or `fallback` if it is missing or bad. A bad one joins `problems`."""
    if setting.name in parameters:
        try:
            return setting.parse(parameters[setting.name])
        except InputError as error:
            problems.append(str(error))
    return fallback


def link_query(experiment: Experiment, pair: int, *, in_full: bool = False) -> str:
    """Every setting, both seeds and the resolved plan."""
    size = {FULL.name: FULL.spell(True)} if in_full else {}
    return urlencode({**_spelled(experiment), PAIR.name: pair, **size})


def command(experiment: Experiment, pair: int) -> str:
    """A command that prints this pair's fingerprints."""
    spelled = _spelled(experiment)
    if experiment.settings.data in DISTRIBUTIONS:
        del spelled["jitter"]
    else:
        del spelled["d"]
    words = ["replhalf", "run"]
    for name, text in spelled.items():
        if text != AUTO:
            words += [f"--{name}", OWN_ROWS_FILE if text == OWN else text]
    if experiment.settings.data == OWN:  # Its rows were read once, and must come back whole.
        words += ["--missing", "none"]
    return shlex.join([*words, "--pair", str(pair)])


def snippet(experiment: Experiment, pair: int) -> str:
    """Python that prints this pair's fingerprints."""
    settings = _shareable(experiment)
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    del values["table"]
    given = {name: value for name, value in values.items() if value != UNALTERED.get(name)}
    lines = [f"    {name}={value!r}," for name, value in given.items()]
    names = "Settings, run_pair"
    if settings.data == OWN:
        lines.append(f"    table=read_table({OWN_ROWS_FILE!r}, missing='none'),")
        names = "Settings, read_table, run_pair"
    return "\n".join(
        [
            f"from replhalf_core import {names}",
            "",
            "settings = Settings(",
            *lines,
            ")",
            f'print(run_pair(settings, pair={pair})["fingerprints"])',
        ]
    )


def _spelled(experiment: Experiment) -> dict[str, str]:
    settings = _shareable(experiment)
    unsaid = {name for name, value in UNALTERED.items() if getattr(settings, name) == value}
    return {name: text for name, text in settings.spelled().items() if name not in unsaid}


def _shareable(experiment: Experiment) -> Settings:
    settings = experiment.pinned()
    return replace(settings, classes=None) if settings.data in DISTRIBUTIONS else settings
