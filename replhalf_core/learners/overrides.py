"""Values that were given in place of planned ones."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

from replhalf_core.learners.protocol import Learner, PlanRequest
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.runtime.errors import InputError

#: A batch, or a sample that is solved whole, is held in memory and solved without a pause.
MAX_BATCH_NUMBERS = 5_000_000


def unused_overrides(learner: Learner[Any], request: PlanRequest) -> tuple[str, ...]:
    """A warning, or none, about what `request` sets and the learner does not read."""
    used: tuple[str, ...] = ("eps", "rho", "samples", *learner.overrides)
    if "rounding" in used:
        used += ROUNDINGS[request.rounding].setting_names()
    given = [
        field.name.replace("_", "-")
        for field in fields(request)
        if field.name not in used and getattr(request, field.name) != field.default
    ]
    size = "" if "batches" in used else " To set the size of its run, give samples."
    name = f"Rounding by {request.rounding}" if "rounding" in used else learner.name
    warning = f"{name} has no use for {', '.join(given)}, so it ran without.{size}"
    return (warning,) if given else ()


def check_k(k: int | None, d: int) -> None:
    if k is not None and k > d:
        raise InputError(f"k is {k}, but the data has only d = {d}. Use k from 1 to {d}.")


def check_fits_in_memory(learner: str, samples: int | None, d: int) -> None:
    if samples is not None and samples * d > MAX_BATCH_NUMBERS:
        raise InputError(
            f"{learner} holds its whole sample in memory, so at d = {d} it takes at most "
            f"{MAX_BATCH_NUMBERS // d:,} samples, not {samples:,}. Ask for fewer."
        )


def spell_tuning(values: Mapping[str, object]) -> str:
    return ",".join(f"{name}={value}" for name, value in values.items())


def read_tuning(text: str | None, **readers: Callable[[str], Any]) -> dict[str, Any]:
    """The values in the `tuning` setting. Each reader raises ValueError for a bad one."""
    try:
        given = (part.split("=") for part in text.split(",")) if text else ()
        return {name.strip(): readers[name.strip()](value) for name, value in given}
    except (KeyError, ValueError):
        raise InputError(
            f"tuning has a name or a value that this learner cannot use. Give NAME=VALUE, with "
            f"commas between, for {', '.join(readers)}. Copy it from a run's JSON, or leave it out."
        ) from None


def between(kind: type, low: float, high: float) -> Callable[[str], Any]:
    """A reader for `read_tuning`."""

    def read(text: str) -> Any:
        if not low <= (value := kind(text)) <= high:
            raise ValueError(text)
        return value

    return read
