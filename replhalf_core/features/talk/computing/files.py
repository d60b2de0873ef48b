"""The images and tables that a talk names: beside its file, or uploaded with it."""

import base64
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, Protocol
from urllib.parse import unquote

from replhalf_core.data.catalogue import OWN
from replhalf_core.data.table import Table
from replhalf_core.runtime.errors import InputError

#: Each kind of image, and bytes that stand near the start of every such file.
IMAGES = {
    "png": ("png", b"\x89PNG"),
    "jpg": ("jpeg", b"\xff\xd8\xff"),
    "jpeg": ("jpeg", b"\xff\xd8\xff"),
    "gif": ("gif", b"GIF8"),
    "webp": ("webp", b"WEBP"),
    "svg": ("svg+xml", b"<svg"),
}
_LARGEST_MEGABYTES = 50


class Files(Protocol):
    def read(self, name: str) -> bytes: ...

    def table(self, name: str, choices: Mapping[str, str]) -> Table:
        """`choices` are arguments of `read_table`."""


@dataclass(frozen=True)
class Folder:
    """For the command, which reads what its user may read."""

    path: Path

    def read(self, name: str) -> bytes:
        file = self._found(name)
        if file.stat().st_size > _LARGEST_MEGABYTES * 1e6:
            raise InputError(f"{name} is over {_LARGEST_MEGABYTES} MB. Save a smaller copy.")
        try:
            return file.read_bytes()
        except OSError as error:
            raise InputError(f"{name} cannot be read: {error.strerror}. Use a copy.") from error

    def table(self, name: str, choices: Mapping[str, str]) -> Table:
        from replhalf_core.data.files.reading import read_table  # Slow to load, and seldom needed.

        arguments: dict[str, Any] = dict(choices)
        return read_table(self._found(name), **arguments)

    def _found(self, name: str) -> Path:
        file = self.path / name
        if not os.path.isfile(file):  # noqa: PTH113 (this never raises)
            raise InputError(
                f"there is no file {name[:80]!r}. Give its path from the folder of the talk."
            )
        return file


@dataclass(frozen=True)
class Uploads:
    """For the page. No name ever reaches the server's disk."""

    images: Mapping[str, bytes] = field(default_factory=dict)
    own_table: Table | None = None

    def read(self, name: str) -> bytes:
        base = PurePosixPath(name).name
        if base not in self.images:
            raise InputError(f"no image {base[:80]!r} was uploaded. Add it under Upload.")
        return self.images[base]

    def table(self, name: str, choices: Mapping[str, str]) -> Table:
        if name != OWN or choices or self.own_table is None:
            raise InputError(
                f"data is {name[:80]!r}, but this page reads no table. Load it and pick its "
                f"classes on the Your data page, and write only data: {OWN} here."
            )
        return self.own_table


def image_uri(address: str, files: Files) -> str:
    """The image itself, as a data URI."""
    name = unquote(address)
    if "://" in name or name.startswith(("//", "data:")):
        raise InputError(
            "a talk works without a network, so its images are files. Save this one beside the "
            "talk, and give its name."
        )
    suffix = PurePosixPath(name).suffix.lower().lstrip(".")
    if suffix not in IMAGES:
        raise InputError(f"{name[:80]!r} is not an image. Use one of {', '.join(IMAGES)}.")
    kind, signature = IMAGES[suffix]
    content = files.read(name)
    if signature not in content[:4096]:
        raise InputError(f"{name} does not hold {suffix.upper()}. Save it again in that format.")
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
