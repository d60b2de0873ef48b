"""A Dask cluster as a joblib backend. Importing this needs the `dask` extra."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from distributed import Client, KilledWorker
from joblib._dask import DaskDistributedBackend

from replhalf_core.runtime.errors import InputError

_WAIT_SECONDS = 10


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    def effective_n_jobs(self, n_jobs: int) -> int:
        # Told of a single core, joblib would do the work here and not on the cluster.
        return max(2, int(super().effective_n_jobs(n_jobs)))

    def submit(self, func: Any, callback: Callable[[Any], None]) -> Future[Any]:
        def pass_on_failure(done: Future[Any]) -> None:
            # joblib's own backend waits for ever on a task whose workers died.
            if done.exception() is not None:
                callback(done.exception())

        future: Future[Any] = super().submit(func, callback)
        future.add_done_callback(pass_on_failure)
        return future


@contextmanager
def cluster_backend(address: str) -> Iterator[Any]:
    with _connect(address) as client:
        _check_workers(client, address)
        try:
            yield _Backend(client=client)
        except (CancelledError, KilledWorker, OSError) as error:
            raise InputError(
                f"The cluster at {address} failed ({type(error).__name__}). The finished rows are "
                "safe, and the same command resumes, with or without --scheduler."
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
