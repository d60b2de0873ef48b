"""Standard output and error that may close, fill up, or have no Greek letters."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

_IN_ASCII = {"−": "-", "–": "-", "≤": "<=", "≥": ">=", "≈": "~", "√": "sqrt", "×": "x", "→": "->"}
_IN_ASCII |= {"±": "+/-", "°": " degrees", "“": '"', "”": '"', "…": "...", "·": "*"}
_IN_ASCII |= {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεηξρστ"}


class OutputError(Exception):
    """Standard output takes no more. The cause is the operating system's error."""


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Inside, a failure of stdout is an `OutputError`, and a failure of stderr stops nothing."""
    out, err = _Guarded(sys.stdout, essential=True), _Guarded(sys.stderr, essential=False)
    with redirect_stdout(out), redirect_stderr(err):
        yield


class _Guarded:
    def __init__(self, stream: Any, essential: bool) -> None:
        # None if it was closed before the start. Its descriptor must not go to one of our files.
        self._stream = stream or Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
        self._essential = essential
        if hasattr(self._stream, "reconfigure"):
            self._stream.reconfigure(errors="backslashreplace")  # Two names must stay apart.
        encoding = getattr(self._stream, "encoding", None) or "utf-8"
        self._lacks = {ord(k): v for k, v in _IN_ASCII.items() if not k.encode(encoding, "ignore")}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        # Flushed at once, because a failure at exit can no longer be reported plainly.
        try:
            self._stream.write(self._spelled(text) if self._lacks else text)
            self._stream.flush()
        except OSError as error:
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self._essential:
                raise OutputError(error.strerror) from error
        return len(text)

    def _spelled(self, text: str) -> str:
        """τ as tau, and 10¹⁵ as 10^15."""
        text = re.sub("[⁰¹²³⁴-⁹]+", lambda run: "^" + unicodedata.normalize("NFKC", run[0]), text)
        return text.translate(self._lacks)
