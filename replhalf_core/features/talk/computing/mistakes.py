"""What a build has to say about a talk file. Each message names its line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from replhalf_core.runtime.errors import InputError

_MOST_LISTED = 100


class Message(NamedTuple):
    #: 0 for a talk that has no file.
    line: int
    text: str

    def placed(self, file: object = None) -> str:
        if not self.line:
            return self.text
        return f"{f'{file}, line' if file else 'Line'} {self.line}: {self.text}"


def in_order(messages: Iterable[Message]) -> list[Message]:
    listed = sorted(dict.fromkeys(messages), key=lambda message: message.line)
    if more := listed[_MOST_LISTED:]:
        return [*listed[:_MOST_LISTED], Message(more[0].line, f"{len(more):,} more from here on.")]
    return listed


class TalkError(InputError):
    """`line` is that of the first mistake. `messages` has the others too, and the remarks."""

    def __init__(self, line: int, problem: str, others: Iterable[Message] = ()) -> None:
        self.line = line
        self.messages = in_order([Message(line, problem), *others])
        super().__init__("\n".join(message.placed() for message in self.messages))


@dataclass
class Report:
    """A mistake stops the build. A remark is about a slide that can be shown, but not as meant."""

    mistakes: list[Message] = field(default_factory=list)
    remarks: list[Message] = field(default_factory=list)

    def mistake(self, line: int, text: str) -> None:
        self.mistakes.append(Message(line, text))

    def remark(self, line: int, text: str) -> None:
        self.remarks.append(Message(line, text))

    @contextmanager
    def catching(self, line: int) -> Iterator[None]:
        """Note a refusal and go on. It is blamed on this line, unless it names its own."""
        try:
            yield
        except TalkError as error:
            self.mistakes += error.messages
        except InputError as error:
            self.mistake(line, str(error))

    def refuse_mistakes(self) -> None:
        if self.mistakes:
            first, *others = in_order(self.mistakes)
            raise TalkError(*first, [*others, *self.remarks])


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The name that `word` may be a misspelling of."""
    names = {name.lower(): name for name in known}
    near = get_close_matches(word.lower()[:40], names, n=1, cutoff=0.7)
    return names[near[0]] if near else None


def use_one_of(word: str, known: Iterable[str]) -> str:
    """The remedy for a word that is not known."""
    names = list(known)
    near = nearest(word, names)
    return f"{f'Did you mean {near}? ' if near else ''}Use one of {', '.join(names)}."
