"""A word about settings that were given to a learner that has no use for them."""

from replhalf_core.learners.protocol import PlanRequest

_FLAGS = {
    "n_batches": "batches",
    "batch_size": "batch-size",
    "k": "k",
    "L": "L",
    "rounding": "rounding",
}


def unused_overrides(
    learner: str, request: PlanRequest, used: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """A warning, or none, about the fields of `request` that are set but not among `used`."""
    unset = PlanRequest(request.eps, request.rho)
    given = [
        flag
        for field, flag in _FLAGS.items()
        if field not in used and getattr(request, field) != getattr(unset, field)
    ]
    if not given:
        return ()
    return (
        f"{learner} has no use for {', '.join(given)}, so it ran without. "
        "To set the size of its run, give samples.",
    )
