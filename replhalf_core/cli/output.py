"""The file that --out names."""

import os
from collections.abc import Sequence
from pathlib import Path

from replhalf_core.runtime.errors import InputError


def checked_suffix(out: Path, allowed: Sequence[str]) -> str:
    """Refuse, before any long work, what could not be written."""
    suffix = out.suffix.lower()
    if suffix not in allowed:
        raise InputError(f"--out is {out.name!r}. End it in one of {', '.join(allowed)}.")
    if os.path.isdir(out) or not os.path.isdir(out.parent):  # noqa: PTH112 (these never raise)
        raise InputError(f"--out is {str(out)!r}. Name a file in a folder that exists.")
    return suffix


def write_whole(out: Path, content: bytes) -> None:
    """An earlier file of that name is replaced only by a complete one."""
    partial = out.with_name(f".replhalf-{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(out)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise InputError(f"Could not write {out}: {error.strerror}. Try another --out.") from error
    print(f"{out}: {len(content) / 1e6:.2f} MB")
