"""How long a command may be asked to work on one setting."""

from replhalf_core.measurement.experiment import Experiment

_HOUR, _DAY = 3600, 86_400


def longest_seconds(experiment: Experiment) -> int:
    """An hour for a planned size, and a day for one that was given in a way the learner reads."""
    settings = experiment.settings
    by_batches = settings.batches is not None and "batches" in experiment.learner.overrides
    return _DAY if by_batches or settings.samples is not None else _HOUR
