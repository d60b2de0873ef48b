"""Writing files, so that neither a failure nor a slip of the name costs anyone a file."""

import errno
import itertools
import os
import secrets
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from replhalf_core.runtime.errors import InputError, WriteError
from replhalf_core.runtime.interrupts import stop_if_interrupted

FileName: TypeAlias = str | os.PathLike[str]

_STANDARD_OUTPUTS = (1, 2)


def write_atomically(path: FileName, content: bytes | str) -> None:
    """Replace a file only by a complete one, keeping its permissions and symbolic links to it.

    Text is written as UTF-8. A pipe or a device cannot be replaced, so it is written to.
    """
    write_together({path: content})


def write_together(contents: Mapping[FileName, bytes | str]) -> None:
    """As `write_atomically`, but no file is replaced until all of them are on the disk."""
    stop_if_interrupted()
    with ExitStack() as stack:
        waiting = {}
        for path, content in contents.items():
            data = content.encode() if isinstance(content, str) else content
            with _explained(path):
                name = _expanded(path)
                if (stream := _stream(name)) is None:
                    waiting[path] = stack.enter_context(_written_beside(name.resolve(), data))
                else:
                    with open(stream, "wb", closefd=not isinstance(stream, int)) as file:
                        file.write(data)
        replaced: list[str] = []
        kept: list[str] = []
        for path, rename in waiting.items():
            so_far = f"Only {', '.join(replaced)} changed." if replaced else "Nothing was replaced."
            target = _expanded(path).resolve()
            with _explained(path, " ".join([so_far, *kept])):
                try:
                    rename(target)
                    replaced.append(str(path))
                except OSError as error:
                    if error.errno not in (errno.EACCES, errno.EPERM, errno.EBUSY):
                        raise
                    names = (target.with_stem(f"{target.stem}-{n}") for n in itertools.count(2))
                    rename(spare := next(each for each in names if not os.path.lexists(each)))
                    kept.append(
                        f"Could not replace {path}, which may be open in another program. The "
                        f"new file is kept as {spare}. Close the old one, and rename the new one."
                    )
    if kept:
        raise WriteError(" ".join(kept + [f"Written: {', '.join(replaced)}."] * bool(replaced)))


def check_writable(path: FileName) -> None:
    """Refuse, before any long work, a name that `write_atomically` would fail on."""
    with _explained(path, refusal=InputError):
        name = _expanded(path)
        if _stream(name) is None:
            with _written_beside(name.resolve(), b"\0"):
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
def _written_beside(target: Path, data: bytes) -> Iterator[Callable[[Path], None]]:
    """Write a new file with the target's permissions, and yield the function that names it.

    On Linux it has no name until then, so a killed write leaves nothing. Elsewhere, what one
    leaves is cleared away by the next write of that target.
    """
    earlier = target.stat() if target.exists() else None
    prefix = f".replhalf-{zlib.crc32(os.fsencode(target.name)):x}-"
    for left in target.parent.glob(f"{prefix}*.partial"):
        with suppress(OSError):
            left.unlink()
    partial = target.with_name(f"{prefix}{secrets.token_hex(6)}.partial")
    with ExitStack() as stack:
        try:
            descriptors = os.open("/proc/self/fd", os.O_RDONLY)
            stack.callback(os.close, descriptors)
            file = os.fdopen(os.open(target.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
        except (AttributeError, OSError):
            file = partial.open("xb")
        stack.callback(partial.unlink, missing_ok=True)
        stack.enter_context(file)
        if earlier:
            if not os.access(target, os.W_OK):
                raise OSError(errno.EACCES, "It is read-only")
            with suppress(OSError, AttributeError):  # Not every user or system may do this.
                os.chown(file.name, earlier.st_uid, earlier.st_gid)
            with suppress(OSError):  # Some disks have no permissions.
                os.chmod(file.name, stat.S_IMODE(earlier.st_mode))  # noqa: PTH101 (may be a number)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())

        def rename(name: Path) -> None:
            if not partial.exists() and isinstance(file.name, int):
                os.link(str(file.name), partial, src_dir_fd=descriptors)
            file.close()
            partial.replace(name)

        yield rename


@contextmanager
def _explained(
    path: FileName, outcome: str = "Nothing was replaced.", refusal: type[InputError] = WriteError
) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause, remedy = error.strerror, "Choose another name or folder."
        if error.errno in (errno.ENOENT, errno.ENOTDIR):
            cause, remedy = "Its folder is not there", "Name a file in a folder that exists."
        elif error.errno in (errno.ENOSPC, errno.EDQUOT):
            remedy, refusal = "Free some space, or choose another disk.", WriteError
        raise refusal(f"Could not write {path}: {cause}. {outcome} {remedy}") from error
