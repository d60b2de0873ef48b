"""The `name: value` lines of the front matter and of a picture's block."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

import yaml

from replhalf_core.features.talk.computing.mistakes import Report, use_one_of
from replhalf_core.measurement.settings import Setting

_FORM = "Write one name: value on each line, with quotes round a value that holds a colon or a #."
_COMMENT = re.compile(r"(?:^|\s)#+(?:\s|$)")


@dataclass(frozen=True)
class Fields:
    """Values stay as they were typed, so a setting reads them as it would read its flag."""

    report: Report
    texts: dict[str, str] = field(default_factory=dict)
    #: Also of the names whose values could not be read, or are ignored.
    lines: dict[str, int] = field(default_factory=dict)

    def get(self, setting: Setting, fallback: Any = None) -> Any:
        """A value that is not allowed is reported."""
        if setting.name in self.texts:
            with self.report.catching(self.lines[setting.name]):
                return setting.parse(self.texts[setting.name])
        return fallback

    def refuse(self, name: str, problem: str) -> None:
        self.report.mistake(self.lines[name], problem)

    def allow_only(self, names: Iterable[str], place: str) -> None:
        allowed = list(names)
        for name in [name for name in self.texts if name not in allowed]:
            self.refuse(
                name, f"{name[:40]!r} has no meaning in {place}. {use_one_of(name, allowed)}"
            )
            del self.texts[name]


def read_fields(
    source: str,
    first_line: int,
    report: Report,
    *,
    only: Collection[str] | None = None,
    sentences: Collection[str] = (),
) -> Fields:
    """The values of `sentences` are words for people, in which # and ! mean nothing special.

    With `only`, other names are noted in `lines`, but not read.
    """
    fields, lines = Fields(report), source.split("\n")
    try:
        # Only the syntax is read: no tag makes an object, and no alias is expanded.
        root = yaml.compose(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        report.mistake(first_line + (mark.line if mark else 0), f"this cannot be read. {_FORM}")
        return fields
    if not isinstance(root, yaml.MappingNode):
        if root is not None:
            report.mistake(first_line, f"this is not a name and a value. {_FORM}")
        return fields
    for key, value in root.value:
        line, text = first_line + key.start_mark.line, _text(value)
        name = key.value if isinstance(key, yaml.ScalarNode) else ""
        is_read = only is None or name in only
        if is_read and name in fields.lines:
            report.mistake(line, f"{name[:40]} is also on line {fields.lines[name]}. Keep one.")
            continue
        fields.lines[name] = line
        if not is_read:
            continue
        if text is None:
            report.mistake(line, f"values cannot be nested. {_FORM}")
            continue
        if name in sentences and _is_bare_line(key, value):
            typed = lines[key.start_mark.line].partition(":")[2]
            text, *comment = (part.strip() for part in _COMMENT.split(typed, maxsplit=1))
            if any(comment):
                report.remark(
                    line,
                    f"“{comment[0][:40]}” follows a lone #, so it is left out as a comment. To "
                    f"show it, put the {name} in quotes.",
                )
        fields.texts[name] = text
    return fields


def _is_bare_line(key: yaml.Node, value: yaml.Node) -> bool:
    is_plain = isinstance(value, yaml.ScalarNode) and not value.style
    return is_plain and not key.start_mark.column and key.start_mark.line == value.end_mark.line


def _text(value: yaml.Node) -> str | None:
    parts = value.value if isinstance(value, yaml.SequenceNode) else [value]
    # Quarto gives each author a name among other details.
    parts = [_entry(part, "name") if isinstance(part, yaml.MappingNode) else part for part in parts]
    if not all(isinstance(part, yaml.ScalarNode) for part in parts):
        return None
    return ", ".join(part.value.strip() for part in parts)


def _entry(mapping: yaml.MappingNode, name: str) -> yaml.Node | None:
    return next((value for key, value in mapping.value if key.value == name), None)
