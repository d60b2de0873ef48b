"""How much is run unasked. It follows from predicted costs, so every machine shows the same."""

from replhalf_core.measurement.experiment import Experiment

#: A plan is run unasked, or on request, if one pair of it takes at most this long on two cores.
UNASKED_SECONDS, FEASIBLE_SECONDS = 5.0, 300.0


def size_to_show(asked: Experiment, in_full: bool) -> Experiment:
    limit = FEASIBLE_SECONDS if in_full else UNASKED_SECONDS
    return asked if asked.plan.seconds <= limit else asked.live()
