"""Tells the pages that replhalf wrote, which it may write again, from a teacher's own."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from replhalf_core.runtime.errors import InputError


def stamped(page: str) -> bytes:
    """The page, and then a line with its digest, which any edit makes untrue."""
    content = page.encode().replace(b"\r\n", b"\n").rstrip() + b"\n"
    digest = hashlib.sha256(content).hexdigest()[:16]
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
        # As text, since Git may have changed the line endings.
        text = path.read_text(encoding="utf-8")
    except (OSError, UnicodeError):
        return False
    return stamped(text.rstrip().rpartition("\n")[0]) == text.encode()
