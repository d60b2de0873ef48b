"""Counting a sweep's points on this machine's threads, or on a Dask cluster."""

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeAlias

from joblib import Parallel, delayed

from replhalf_core.features.sweep.grid import GridPoint
from replhalf_core.features.sweep.rows import count_row
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import thread_count

#: Yields each point's row as it finishes.
Counter: TypeAlias = Callable[[Sequence[GridPoint]], Generator[dict[str, Any], None, None]]


def counter(scheduler: str | None) -> AbstractContextManager[Counter]:
    """Get ready to count, or refuse before any file is made."""
    if scheduler is None:
        return _on_threads()
    try:
        from replhalf_core.features.sweep.cluster import on_cluster
    except ImportError:
        raise InputError(
            '--scheduler needs the dask extra. In a clone: pip install ".[dask]"'
        ) from None
    return on_cluster(scheduler)


@contextmanager
def _on_threads() -> Iterator[Counter]:
    """Threads, because the kernels release the GIL, and points share pilots and averages."""
    is_over = threading.Event()

    def tick(samples: int) -> None:
        if is_over.is_set():
            raise CancelledError

    def rows(points: Sequence[GridPoint]) -> Generator[dict[str, Any], None, None]:
        # Batches of one, or a finished row would wait for its neighbours.
        run = Parallel(thread_count(), "threading", return_as="generator_unordered", batch_size=1)
        yield from run(delayed(count_row)(point, tick) for point in points)

    try:
        yield rows
    finally:
        is_over.set()
