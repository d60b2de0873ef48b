"""The errors and warnings that are meant for people, not for debugging."""


class InputError(ValueError):
    """A setting or a file cannot be used. The message names the cause and the remedy."""


class WriteError(InputError, OSError):
    """A file could not be written. An earlier file of that name is as it was."""


class MarginWarning(UserWarning):
    """The data lacks the margin that was assumed, so the error guarantee does not apply."""


class ReplicabilityWarning(UserWarning):
    """Another lab is unlikely to get this model."""


class SmallSampleWarning(ReplicabilityWarning):
    """There are too few rows, or too few distinct ones, to replicate."""
