"""The `name: value` lines of the front matter and of a picture's block."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import yaml

from replhalf_core.features.talk.computing.mistakes import TalkError, at_line, use_one_of
from replhalf_core.measurement.settings import Setting

_FORM = "Write one name: value on each line, with quotes round a value that holds a colon or a #."


@dataclass(frozen=True)
class Fields:
    """Values stay as they were typed, so a setting reads them as it would read its flag."""

    texts: dict[str, str]
    lines: dict[str, int]

    def get(self, setting: Setting, fallback: Any = None) -> Any:
        if setting.name not in self.texts:
            return fallback
        with at_line(self.lines[setting.name]):
            return setting.parse(self.texts[setting.name])

    def allow_only(self, names: Iterable[str], place: str) -> None:
        allowed = list(names)
        for name, line in self.lines.items():
            if name not in allowed:
                remedy = use_one_of(name, allowed)
                raise TalkError(line, f"{name[:40]!r} has no meaning in {place}. {remedy}")


def read_fields(source: str, first_line: int) -> Fields:
    try:
        # Only the syntax is read: no tag makes an object, and no alias is expanded.
        root = yaml.compose(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        line = first_line + (mark.line if mark else 0)
        raise TalkError(line, f"this cannot be read. {_FORM}") from None
    fields = Fields({}, {})
    if root is None:
        return fields
    if not isinstance(root, yaml.MappingNode):
        raise TalkError(first_line, f"this is not a name and a value. {_FORM}")
    for key, value in root.value:
        line = first_line + key.start_mark.line
        parts = value.value if isinstance(value, yaml.SequenceNode) else [value]
        if not all(isinstance(node, yaml.ScalarNode) for node in (key, *parts)):
            raise TalkError(line, f"values cannot be nested. {_FORM}")
        if key.value in fields.lines:
            earlier = fields.lines[key.value]
            raise TalkError(line, f"{key.value[:40]} is also on line {earlier}. Keep one of them.")
        fields.texts[key.value] = ", ".join(part.value.strip() for part in parts)
        fields.lines[key.value] = line
    return fields
