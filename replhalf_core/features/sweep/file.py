"""The sweep's CSV file. It is read whole before a byte is changed, and no finished row is lost."""

import io
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import parse_qsl

from replhalf_core.features.sweep.grid import GridPoint
from replhalf_core.features.sweep.migration import migrated
from replhalf_core.features.sweep.rows import COLUMNS, COUNTED, FORMAT, FORMAT_COLUMN, REFUSED
from replhalf_core.runtime.csv_text import cells_of, csv_line
from replhalf_core.runtime.errors import InputError, WriteError
from replhalf_core.runtime.files import write_atomically

_HEADER = csv_line(COLUMNS).encode()
_UNTOUCHED = "It was left as it is."


class SweepFile:
    def __init__(self, path: Path, stream: BinaryIO, points: Sequence[GridPoint]) -> None:
        self._path, self._stream = path, stream
        #: How many finished rows the file holds, by status.
        self.statuses = {COUNTED: 0, REFUSED: 0}
        #: A last line that an interruption cut short, and that was therefore removed.
        self.dropped = ""
        rows, self._whole_bytes = self._read()
        #: The points that have no row yet.
        self.remaining = self._without(rows, points)

    def append(self, row: Mapping[str, Any]) -> None:
        self._write(csv_line(row[column] for column in COLUMNS).encode())
        self.statuses[row["status"]] += 1

    def _read(self) -> tuple[list[dict[str, str]], int]:
        """The finished rows, and the bytes that they and the header take."""
        self._stream.seek(0)
        header = self._stream.readline(4 * len(_HEADER))
        if header != _HEADER and _HEADER.startswith(header):
            return [], 0
        self._check_header(cells_of(header))
        rows, whole_bytes = [], len(header)
        for number, line in enumerate(self._stream, start=2):
            cells = cells_of(line)
            if len(cells) == len(COLUMNS) and cells[0] == FORMAT and cells[-1] in self.statuses:
                rows.append(dict(zip(COLUMNS, cells, strict=True)))
                self.statuses[cells[-1]] += 1
            elif not line.endswith(b"\n"):
                self.dropped = line.decode(errors="replace")
                break
            elif line.strip():
                raise InputError(
                    f"Line {number:,} of {self._path} is not a row of this sweep. "
                    f"{_UNTOUCHED} Remove that line, or give another --out."
                )
            whole_bytes += len(line)
        return rows, whole_bytes

    def _check_header(self, names: list[str]) -> None:
        if tuple(names) == COLUMNS:
            return
        what = "is not a sweep"
        if names[:1] == [FORMAT_COLUMN]:
            what = (
                f"lacks the columns of format {FORMAT}: it was edited, or is from a later version"
            )
        raise InputError(f"{self._path} exists, and {what}. {_UNTOUCHED} Give another --out.")

    def _without(self, rows: list[dict[str, str]], points: Sequence[GridPoint]) -> list[GridPoint]:
        """A file is this sweep's if each row is one of its points, so a sweep can be extended."""
        wanted = {frozenset(point.asked.items()): point for point in points}
        done = set()
        for row in rows:
            asked = frozenset(parse_qsl(row["asked"], keep_blank_values=True))
            if asked not in wanted:
                nearest = max(wanted, key=lambda each: len(each & asked))
                raise InputError(
                    f"{self._path} belongs to another sweep: it has a row with "
                    f"{_differences(dict(asked), dict(nearest))}. {_UNTOUCHED} Repeat the command "
                    "that began it, or give another --out."
                )
            done.add(asked)
        return [point for asked, point in wanted.items() if asked not in done]

    def mend(self) -> None:
        """Leave the file ending in a whole line."""
        whole_bytes = self._whole_bytes
        if self._stream.seek(0, os.SEEK_END) > whole_bytes:
            self._stream.truncate(whole_bytes)
        if not whole_bytes:
            self._write(_HEADER)
            return
        self._stream.seek(whole_bytes - 1)
        if self._stream.read(1) != b"\n":
            self._write(b"\n")

    def _write(self, data: bytes) -> None:
        try:
            while data:  # Past the buffer, so that closing has nothing left to fail on.
                data = data[os.write(self._stream.fileno(), data) :]
            os.fsync(self._stream.fileno())
        except OSError as error:
            raise WriteError(
                f"Writing to {self._path} failed: {error.strerror}. The finished rows are safe, "
                "and the same command resumes."
            ) from None


@contextmanager
def open_sweep(path: Path, points: Sequence[GridPoint]) -> Iterator[SweepFile]:
    """Begin the file or resume it, or else refuse and leave it untouched."""
    with ExitStack() as opened:
        stream = opened.enter_context(_locked(path))
        if (content := migrated(stream)) is not None:
            SweepFile(path, io.BytesIO(content), points)  # Refuses what belongs to another sweep.
            if sys.platform == "win32":  # It cannot replace an open file, and holds no lock.
                stream.close()
            write_atomically(path, content)
            stream = opened.enter_context(_locked(path))
        file = SweepFile(path, stream, points)
        file.mend()
        yield file


@contextmanager
def _locked(path: Path) -> Iterator[BinaryIO]:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Give --out a file's name.")
        stream = path.open("a+b")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give another --out.") from None
    with stream:
        _lock(stream, path)
        yield stream


def _lock(stream: BinaryIO, path: Path) -> None:
    """The system lets go when the process ends, so a killed sweep leaves no stale lock."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"Another sweep is writing {path}. Wait for it, or give another --out."
            ) from None
        except OSError:
            pass  # Some network file systems have no locks.


def _differences(found: Mapping[str, str], wanted: Mapping[str, str]) -> str:
    names = sorted(name for name in {*found, *wanted} if found.get(name) != wanted.get(name))
    return ", ".join(
        "other data" if name == "table" else f"{name}={found.get(name)} (not {wanted.get(name)})"
        for name in names[:3]
    )
