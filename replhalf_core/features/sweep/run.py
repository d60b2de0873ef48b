"""Counting a sweep's points through joblib: on this machine's threads, or on a Dask cluster."""

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, TypeAlias

from joblib import Parallel, delayed

from replhalf_core.features.sweep.grid import GridPoint
from replhalf_core.features.sweep.rows import count_row
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, no_tick, thread_count

#: Yields each point's row as it finishes.
Counter: TypeAlias = Callable[[Sequence[GridPoint]], Generator[dict[str, Any], None, None]]


def counter(scheduler: str | None) -> AbstractContextManager[Counter]:
    """Get ready to count, or refuse before any file is made."""
    return _on_threads() if scheduler is None else _on_cluster(scheduler)


def _rows(
    points: Sequence[GridPoint], backend: Any, n_jobs: int, tick: Tick
) -> Generator[dict[str, Any], None, None]:
    # Batches of one, or a finished row would wait for its neighbours.
    parallel = Parallel(n_jobs, backend, return_as="generator_unordered", batch_size=1)
    yield from parallel(delayed(count_row)(point, tick) for point in points)


@contextmanager
def _on_threads() -> Iterator[Counter]:
    """Threads, because the kernels release the GIL, and points share pilots and averages."""
    is_over = threading.Event()

    def tick(samples: int) -> None:
        if is_over.is_set():
            raise CancelledError

    try:
        yield partial(_rows, backend="threading", n_jobs=thread_count(), tick=tick)
    finally:
        is_over.set()


@contextmanager
def _on_cluster(scheduler: str) -> Iterator[Counter]:
    try:
        from replhalf_core.features.sweep.cluster import cluster_backend
    except ImportError:
        raise InputError(
            '--scheduler needs the dask extra. In a clone: pip install ".[dask]"'
        ) from None
    with cluster_backend(scheduler) as backend:
        yield partial(_rows, backend=backend, n_jobs=-1, tick=no_tick)
