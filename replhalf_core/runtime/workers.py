"""Bounded pools of threads for the whole process.

Work arrives as short tasks, and each caller has only a few in flight, so nobody's huge plan holds
up the rest. Long work has a pool of its own: a first picture is many small tasks in a row, and
each would otherwise wait for a large one to end.
"""

import itertools
import math
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias, TypeVar

from joblib import cpu_count

from replhalf_core.runtime.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

#: Told how many more samples are done (0 while waiting). It stops the work by raising.
Tick: TypeAlias = Callable[[int], None]

_HEARTBEAT_SECONDS = 0.1
_IN_USE_SECONDS, _LATELY_SECONDS = 0.1, 0.3


def no_tick(samples: int) -> None:
    """Ignore progress."""


@contextmanager
def stopping_tick() -> Iterator[Tick]:
    """For work on other threads. It stops that work once this block is left."""
    is_over = threading.Event()

    def tick(samples: int) -> None:
        if is_over.is_set():
            raise CancelledError

    try:
        yield tick
    finally:
        is_over.set()


def thread_count() -> int:
    """All cores, unless REPLHALF_THREADS says otherwise."""
    asked = os.environ.get("REPLHALF_THREADS", "")
    if not asked:
        return _CORES
    if not asked.isdecimal() or not 1 <= int(asked) <= 1024:
        raise InputError(f"REPLHALF_THREADS is {asked!r}. Use a whole number from 1 to 1,024.")
    return int(asked)


class _ThreadState(threading.local):
    is_worker = False
    is_behind = False


class _Pool:
    def __init__(self, ahead: "_Pool | None" = None) -> None:
        self._tasks: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._threads = 0
        #: While that pool is in use, only the first of this one's threads takes tasks.
        self._ahead = ahead
        self._last_used = -math.inf

    @property
    def is_sharing(self) -> bool:
        """Whether the pool ahead of this one was used just now."""
        return (
            self._ahead is not None and time.monotonic() < self._ahead._last_used + _LATELY_SECONDS
        )

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        with self._lock:
            while self._threads < thread_count():
                ahead = self._ahead if self._threads else None
                name = "replhalf-worker"
                threading.Thread(target=self._work, args=(ahead,), name=name, daemon=True).start()
                self._threads += 1
        future: Future[Result] = Future()
        self._last_used = time.monotonic()
        self._tasks.put((task, future))
        return future

    def _work(self, ahead: "_Pool | None") -> None:
        _this_thread.is_worker = True
        while True:
            while ahead and (left := ahead._last_used + _IN_USE_SECONDS - time.monotonic()) > 0:
                time.sleep(left)
            self._run(*self._tasks.get())

    @staticmethod
    def _run(task: Callable[[], Any], future: Future[Any]) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(task())
            except BaseException as error:
                future.set_exception(error)


_CORES: int = cpu_count()
_this_thread = _ThreadState()
_pool = _Pool()
_pool_behind = _Pool(ahead=_pool)


def _start_afresh() -> None:
    """A forked child inherits each pool's count of threads, but not the threads."""
    _Pool.__init__(_pool)
    _Pool.__init__(_pool_behind, ahead=_pool)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], tick: Tick = no_tick
) -> Generator[Result, None, None]:
    """Yield `function(item)` in the order of `items`, computed on the pool.

    Only a few tasks are ever in flight, so memory is bounded, and abandoning the generator
    abandons the work. Called from a task, it runs in place.
    """
    if _this_thread.is_worker:
        yield from map(function, items)
        return
    remaining = iter(items)
    in_flight: deque[Future[Result]] = deque()
    try:
        while True:
            pool = _pool_behind if _this_thread.is_behind else _pool
            # In a crowd a job's turn is short, and what it asked for in advance would go unread.
            window = 1 if pool.is_sharing else 2 * thread_count()
            for item in itertools.islice(remaining, max(0, window - len(in_flight))):
                in_flight.append(pool.submit(partial(function, item)))
            if not in_flight:
                return
            while not wait([in_flight[0]], _HEARTBEAT_SECONDS).done:
                tick(0)
            yield in_flight.popleft().result()
    finally:
        for future in in_flight:
            future.cancel()


def queue_behind_others() -> None:
    """From now on, this thread's tasks are long work, and hold up nobody's first picture."""
    _this_thread.is_behind = True


def on_pool(task: Callable[[], Result], tick: Tick = no_tick) -> Result:
    """Run one short task on the pool, and wait for it."""
    (result,) = ordered_map(lambda _: task(), [None], tick)
    return result
