"""Tells the pages that replhalf wrote, which it may write again, from a teacher's own."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from replhalf_core.runtime.errors import InputError


def stamped(file: str | bytes) -> bytes:
    """The file, and then a line with its digest, which any edit makes untrue."""
    content = (file.encode() if isinstance(file, str) else file).rstrip() + b"\n"
    digest = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
    return content + f"<!-- As replhalf lab wrote it: {digest} -->\n".encode()


def refuse_replacing_own(paths: Iterable[Path]) -> None:
    if own := [str(path) for path in paths if not _may_replace(path)]:
        raise InputError(
            f"This would replace {', '.join(own)}, which may hold your own work. Nothing was "
            "written. Give --site another folder, or move what is in the way."
        )


def _may_replace(path: Path) -> bool:
    try:
        if not path.is_file():
            return not path.exists()
        content = path.read_bytes().replace(b"\r\n", b"\n")  # Git may have changed line endings.
    except OSError:
        return False
    return stamped(content.rstrip().rpartition(b"\n")[0]) == content
