"""Standard output and error that may close, fill up, or have no Greek letters."""

import codecs
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

_IN_ASCII = {"−": "-", "–": "-", "≤": "<=", "≥": ">=", "≈": "~", "√": "sqrt", "×": "x", "→": "->"}
_IN_ASCII |= {"±": "+/-", "°": " degrees", "“": '"', "”": '"', "…": "...", "·": "*", "²": "^2"}
_IN_ASCII |= {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεηξρστ"}


class OutputError(Exception):
    """Standard output takes no more. The cause is the operating system's error."""


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Inside, a failure of stdout is an `OutputError`, and a failure of stderr stops nothing."""
    codecs.register_error("spell", _spell)
    out, err = _Guarded(sys.stdout, essential=True), _Guarded(sys.stderr, essential=False)
    with redirect_stdout(out), redirect_stderr(err):
        yield


def _spell(error: UnicodeError) -> tuple[str, int]:
    """τ as "tau". A user's letters become escapes, so that two names stay apart."""
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(each, ascii(each)[1:-1]) for each in letters), error.end


class _Guarded:
    def __init__(self, stream: Any, essential: bool) -> None:
        # None if it was closed before the start. Its descriptor must not go to one of our files.
        self._stream = stream or Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
        self._essential = essential
        if hasattr(self._stream, "reconfigure"):
            self._stream.reconfigure(errors="spell")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        # Flushed at once, because a failure at exit can no longer be reported plainly.
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self._essential:
                raise OutputError(error.strerror) from error
        return len(text)
