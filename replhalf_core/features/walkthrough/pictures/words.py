"""Wording that several stages share."""

from collections.abc import Sequence

from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.trace import Model, RunTrace
from replhalf_core.player.palette import Role
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.formatting import big_number, counted, percent

_NAMED = 4


def outcome(agree: bool, undersized: bool) -> tuple[str, Role]:
    """A run with too few samples was promised nothing, so its mismatch is no failure."""
    if agree:
        return "✓ Identical", "good"
    return ("Too little data to match", "ink") if undersized else ("✗ Different", "bad")


def shortfall(experiment: Experiment) -> str:
    samples, planned = big_number(experiment.plan.samples), big_number(experiment.planned_samples)
    return f"Each lab has only {samples} of the {planned} samples that it needs."


def error_range(models: Sequence[Model | RunTrace]) -> str:
    low, high = (percent(end(model.error for model in models)) for end in (min, max))
    return f"error {low}" if low == high else f"error {low} to {high}"


def named(places: Ints, noun: str) -> str:
    """Such as "coordinates 3, 7 and 12", for places counted from 0."""
    if len(places) > _NAMED:
        first = ", ".join(f"{place + 1}" for place in places[:_NAMED])
        return f"{counted(len(places), noun)} ({first}, …)"
    *rest, last = (f"{place + 1}" for place in places)
    return f"{noun}s {', '.join(rest)} and {last}" if rest else f"{noun} {last}"


def first_weights(weights: Floats, count: int = 3) -> str:
    listed = "  ".join(f"{weight:.4f}" for weight in weights[:count]).replace("-", "−")
    return listed + " …" * (len(weights) > count)


def on_their_side(margins: Sequence[Floats]) -> str:
    """Such as "all 300" or "297 of the 300"."""
    right = sum(int((each > 0).sum()) for each in margins)
    total = sum(len(each) for each in margins)
    return f"all {right}" if right == total else f"{right} of the {total}"
