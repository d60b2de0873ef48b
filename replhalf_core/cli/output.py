"""The file that --out names."""

from collections.abc import Sequence
from pathlib import Path

from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.files import check_writable, write_atomically


def checked_suffix(out: Path, allowed: Sequence[str]) -> str:
    """Refuse, before any long work, what could not be written."""
    suffix = out.suffix.lower()
    if suffix not in allowed:
        raise InputError(f"--out is {out.name!r}. End it in one of {', '.join(allowed)}.")
    check_writable(out)
    return suffix


def write_whole(out: Path, content: bytes) -> None:
    """Write the file, and tell the user its size."""
    write_atomically(out, content)
    print(f"{out}: {len(content) / 1e6:.2f} MB")
