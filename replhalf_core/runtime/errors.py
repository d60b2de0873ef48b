"""The errors and warnings that are meant for people, not for debugging."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A setting or a file cannot be used. The message names the cause and the remedy."""


class WriteError(InputError, OSError):
    """A file could not be written. An earlier file of that name is as it was."""


class AuditError(RuntimeError):
    """The user's own code failed inside `audit`. The message says where, and with which seed."""


class MarginWarning(UserWarning):
    """The data lacks the margin that was assumed, so the error guarantee does not apply."""


class ReplicabilityWarning(UserWarning):
    """Another lab is unlikely to get this model."""


class SmallSampleWarning(ReplicabilityWarning):
    """There are too few rows, or too few distinct ones, to replicate."""


@contextmanager
def blamed_on(where: str) -> Iterator[None]:
    """Around the user's own code, so that its errors are not taken for ours."""
    try:
        yield
    except Exception as error:
        raise AuditError(f"{where}. {type(error).__name__}: {error}") from error
