"""A mistake in a talk file names its line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from replhalf_core.runtime.errors import InputError


class TalkError(InputError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"Line {line}: {problem}")
        self.line, self.problem = line, problem


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Blame this line for any refusal that names none. Line 0 belongs to no file."""
    try:
        yield
    except InputError as error:
        if isinstance(error, TalkError) or not line:
            raise
        raise TalkError(line, str(error)) from error


def use_one_of(word: str, known: Iterable[str]) -> str:
    """The remedy for a word that is not known."""
    names = {name.lower(): name for name in known}
    near = get_close_matches(word.lower(), names, n=1, cutoff=0.7)
    guess = f"Did you mean {names[near[0]]}? " if near else ""
    return f"{guess}Use one of {', '.join(names.values())}."
