"""Writing files, so that neither a failure nor a slip of the name costs anyone a file."""

import errno
import os
import secrets
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from replhalf_core.runtime.errors import InputError, WriteError

FileName: TypeAlias = str | os.PathLike[str]

_STANDARD_OUTPUTS = (1, 2)


def write_atomically(path: FileName, content: bytes | str) -> None:
    """Replace a file only by a complete one, keeping its permissions and symbolic links to it.

    Text is written as UTF-8. A pipe or a device cannot be replaced, so it is written to.
    """
    data = content.encode() if isinstance(content, str) else content
    with _explained(path):
        name = _expanded(path)
        if (stream := _stream(name)) is not None:
            with open(stream, "wb", closefd=not isinstance(stream, int)) as file:
                file.write(data)
            return
        target = name.resolve()
        with _file_beside(target) as (partial, file):
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            file.close()
            partial.replace(target)


def check_writable(path: FileName) -> None:
    """Refuse, before any long work, a name that `write_atomically` would fail on."""
    with _explained(path):
        name = _expanded(path)
        if _stream(name) is None:
            with _file_beside(name.resolve()):
                pass


def refuse_overwriting(
    outputs: Iterable[FileName | None], inputs: Iterable[FileName | None]
) -> None:
    """Refuse an output that is an input or another output, under any name. None is skipped."""
    taken = [(each, "is read as input") for each in inputs if each is not None]
    for output in outputs:
        if output is None:
            continue
        for other, use in taken:
            if _is_one_file(_expanded(output), _expanded(other)):
                raise InputError(
                    f"Writing {output} would replace {other}, which {use}. "
                    "Give the output another name."
                )
        taken.append((output, "is written too"))


def _expanded(path: FileName) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on an unknown ~name)


def _is_one_file(first: Path, second: Path) -> bool:
    with suppress(OSError, ValueError):
        if first.exists() or second.exists():
            return first.is_file() and first.samefile(second)
        # Neither is there to be asked, and many disks ignore case.
        return os.path.realpath(first).casefold() == os.path.realpath(second).casefold()
    return False


def _stream(path: Path) -> int | Path | None:
    """What to open if the name is a stream, or None if it is a file that can be replaced."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(found.st_mode):
        raise OSError(errno.EISDIR, "It is a folder")
    # Redirected to a file, /dev/stdout looks like that file, which the shell still holds open.
    for descriptor in _STANDARD_OUTPUTS:
        with suppress(OSError):
            if os.path.samestat(found, os.fstat(descriptor)):
                return descriptor
    return None if stat.S_ISREG(found.st_mode) else path


@contextmanager
def _file_beside(target: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A new file in the target's folder with the target's permissions, removed unless renamed."""
    earlier = target.stat() if target.exists() else None
    partial = target.with_name(f".replhalf-{secrets.token_hex(6)}.partial")
    file = partial.open("xb")
    try:
        with file:
            if earlier:
                if not os.access(target, os.W_OK):
                    raise OSError(errno.EACCES, "It is read-only")
                with suppress(OSError, AttributeError):  # Not every user or system may do this.
                    os.chown(partial, earlier.st_uid, earlier.st_gid)
                with suppress(OSError):  # Some disks have no permissions.
                    partial.chmod(stat.S_IMODE(earlier.st_mode))
            yield partial, file
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _explained(path: FileName) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause, remedy = error.strerror, "Choose another name or folder."
        if error.errno in (errno.ENOENT, errno.ENOTDIR):
            cause, remedy = "Its folder is not there", "Name a file in a folder that exists."
        elif error.errno in (errno.ENOSPC, errno.EDQUOT):
            remedy = "Free some space, or choose another disk."
        raise WriteError(
            f"Could not write {path}: {cause}. Nothing was replaced. {remedy}"
        ) from error
