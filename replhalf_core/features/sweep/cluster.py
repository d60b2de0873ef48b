"""Counting on a Dask cluster. Importing this needs the `dask` extra."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from distributed import Client, KilledWorker, as_completed

from replhalf_core.features.sweep.grid import GridPoint
from replhalf_core.features.sweep.rows import count_row
from replhalf_core.runtime.errors import InputError

_WAIT_SECONDS, _POLL_SECONDS = 10, 0.2


@contextmanager
def on_cluster(address: str) -> Iterator[Callable[..., Generator[dict[str, Any], None, None]]]:
    def rows(points: Sequence[GridPoint]) -> Generator[dict[str, Any], None, None]:
        futures = client.map(count_row, points, pure=False)
        finished = as_completed(futures, loop=client.loop, with_results=True)
        while not finished.is_empty():
            if finished.has_ready():
                _, row = next(finished)
                if isinstance(row, BaseException):  # The scheduler has gone.
                    raise CancelledError
                yield row
            else:  # Left to itself, Dask would wait for new workers for ever.
                client.wait_for_workers(1, timeout=_WAIT_SECONDS)
                time.sleep(_POLL_SECONDS)

    with _connect(address) as client:
        _check_workers(client, address)
        try:
            yield rows
        except (CancelledError, KilledWorker, OSError) as error:
            has_no_workers = isinstance(error, TimeoutError)
            what = "has no workers left" if has_no_workers else f"failed ({type(error).__name__})"
            raise InputError(
                f"The cluster at {address} {what}. The finished rows are safe, and the same "
                "command resumes, with or without --scheduler."
            ) from None


def _connect(address: str) -> Any:
    remedy = "Give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786."
    if not address.strip():
        raise InputError(f"--scheduler is empty. {remedy}")
    try:
        return Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        raise InputError(f"No Dask scheduler answers at {address!r}. {remedy}") from None


def _check_workers(client: Any, address: str) -> None:
    """Another version may plan differently, and its rows would not be the same."""
    ours = version("replhalf")
    try:
        client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        theirs = set(client.run(version, "replhalf").values())
    except TimeoutError:
        raise InputError(
            f"The cluster at {address} has no workers. Start one with: dask worker {address}"
        ) from None
    except PackageNotFoundError:
        theirs = set()
    if theirs != {ours}:
        raise InputError(
            f"Not every worker at {address} has replhalf {ours}. Install that version on each."
        )
