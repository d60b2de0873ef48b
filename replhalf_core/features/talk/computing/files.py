"""The images and tables that a talk names: beside its file, or held by the visitor's browser."""

import base64
import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Protocol
from urllib.parse import unquote

from replhalf_core.data.catalogue import OWN
from replhalf_core.data.table import Table
from replhalf_core.features.talk.computing.limits import MOST_IMAGE_MEGABYTES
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


class Image(NamedTuple):
    #: Letters and digits, by which slides refer to it.
    key: str
    size: int
    #: The image itself, unless the browser has it and will put it into the talk.
    uri: str = ""


class Files(Protocol):
    def image(self, name: str) -> Image: ...

    def table(self, name: str, choices: Mapping[str, str]) -> Table:
        """`choices` are arguments of `read_table`."""


@dataclass
class Folder:
    """For the command, which reads what its user may read."""

    path: Path
    opened: list[Path] = field(default_factory=list)

    def image(self, name: str) -> Image:
        file, suffix = self._found(name), _suffix(name)
        _refuse_too_large(file.stat().st_size)
        try:
            content = file.read_bytes()
        except OSError as error:
            raise InputError(f"{name} cannot be read: {error.strerror}. Use a copy.") from error
        kind, signature = IMAGES[suffix]
        if signature not in content[:4096]:
            raise InputError(
                f"{name} does not hold {suffix.upper()}. Save it again in that format."
            )
        uri = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
        return Image(hashlib.sha256(content).hexdigest()[:16], len(content), uri)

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
        self.opened.append(file)
        return file


@dataclass
class Uploads:
    """For the page. No name ever reaches the server's disk."""

    images: Mapping[str, Image] = field(default_factory=dict)
    own_table: Table | None = None
    #: A browser tells no folders, so each upload stands for the first path that ends in its name.
    paths: dict[str, PurePosixPath] = field(default_factory=dict)

    def image(self, name: str) -> Image:
        path = PurePosixPath(name)
        if path.name not in self.images:
            raise InputError(f"no image {path.name[:80]!r} was uploaded. Add it with Upload.")
        if (first := self.paths.setdefault(path.name, path)) != path:
            raise InputError(
                f"uploads have no folders, so {name[:80]} would show the same picture as {first}. "
                "Give the two files different names, here and before you upload them."
            )
        return self.images[path.name]

    def table(self, name: str, choices: Mapping[str, str]) -> Table:
        if name != OWN or choices or self.own_table is None:
            raise InputError(
                f"data is {name[:80]!r}, but this page reads no table. Load it and pick its "
                f"classes on the Your data page, and write only data: {OWN} here."
            )
        return self.own_table


class Album:
    """A talk's images. Each is read and counted once, however many slides show it."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.by_key: dict[str, Image] = {}
        self._keys: dict[str, str] = {}

    def key_of(self, address: str) -> str:
        name = unquote(address)
        if "://" in name or name.startswith(("//", "data:")):
            raise InputError(
                "a talk works without a network, so its images are files. Save this one beside the "
                "talk, and give its name."
            )
        if _suffix(name) not in IMAGES:
            raise InputError(f"{name[:80]!r} is not an image. Use one of {', '.join(IMAGES)}.")
        if name not in self._keys:
            image = self.files.image(name)
            _refuse_too_large(
                sum(each.size for each in (self.by_key | {image.key: image}).values())
            )
            self._keys[name], self.by_key[image.key] = image.key, image
        return self._keys[name]


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower().lstrip(".")


def _refuse_too_large(size: int) -> None:
    if size > MOST_IMAGE_MEGABYTES * 1e6:
        raise InputError(
            f"a talk holds at most {MOST_IMAGE_MEGABYTES} MB of images, and this one takes it past "
            "that. Save smaller copies."
        )
