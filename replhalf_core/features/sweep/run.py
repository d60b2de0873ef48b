"""Counting a sweep's points on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeAlias

from joblib import Parallel, delayed

from replhalf_core.features.sweep.grid import GridPoint
from replhalf_core.features.sweep.rows import count_row
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import stopping_tick, thread_count

#: Yields each point's row as it finishes.
Counter: TypeAlias = Callable[[Sequence[GridPoint]], Generator[dict[str, Any], None, None]]


def counter(scheduler: str | None) -> AbstractContextManager[Counter]:
    """Get ready to count, or refuse before any file is made."""
    if scheduler is None:
        return nullcontext(_on_threads)
    try:
        from replhalf_core.features.sweep.cluster import on_cluster
    except ImportError:
        raise InputError(
            '--scheduler needs the dask extra. In a clone: pip install ".[dask]"'
        ) from None
    return on_cluster(scheduler)


def _on_threads(points: Sequence[GridPoint]) -> Generator[dict[str, Any], None, None]:
    """Threads, because the kernels release the GIL, and points share pilots and averages."""
    # Batches of one, or a finished row would wait for its neighbours.
    run = Parallel(thread_count(), "threading", return_as="generator_unordered", batch_size=1)
    with stopping_tick() as tick:
        yield from run(delayed(count_row)(point, tick) for point in points)
