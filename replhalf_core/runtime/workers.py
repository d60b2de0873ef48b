"""One bounded pool of threads for the whole process.

Work arrives as short tasks, and each caller has only a few in flight, so nobody's huge plan holds
up the rest. The tasks of long work wait a little, so that a first picture overtakes them.
"""

import itertools
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeAlias, TypeVar

from joblib import cpu_count

from replhalf_core.runtime.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

#: Told how many more samples are done (0 while waiting). It stops the work by raising.
Tick: TypeAlias = Callable[[int], None]

_HEARTBEAT_SECONDS = 0.1
_BEHIND_SECONDS = 0.3


def no_tick(samples: int) -> None:
    """Ignore progress."""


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
    def __init__(self) -> None:
        self._tasks: queue.PriorityQueue[tuple[float, int, Callable[[], Any], Future[Any]]]
        self._tasks = queue.PriorityQueue()
        self._arrivals = itertools.count()
        self._lock = threading.Lock()
        self._threads = 0

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        with self._lock:
            while self._threads < thread_count():
                threading.Thread(target=self._work, name="replhalf-worker", daemon=True).start()
                self._threads += 1
        future: Future[Result] = Future()
        due = time.monotonic() + (_BEHIND_SECONDS if _this_thread.is_behind else 0.0)
        self._tasks.put((due, next(self._arrivals), task, future))
        return future

    def _work(self) -> None:
        _this_thread.is_worker = True
        while True:
            self._run(*self._tasks.get()[2:])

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
if hasattr(os, "register_at_fork"):
    # A forked child inherits the pool's count of threads, but not the threads.
    os.register_at_fork(after_in_child=lambda: _Pool.__init__(_pool))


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
    window = 2 * thread_count()
    try:
        while True:
            for item in itertools.islice(remaining, window - len(in_flight)):
                in_flight.append(_pool.submit(partial(function, item)))
            if not in_flight:
                return
            while not wait([in_flight[0]], _HEARTBEAT_SECONDS).done:
                tick(0)
            yield in_flight.popleft().result()
    finally:
        for future in in_flight:
            future.cancel()


def queue_behind_others() -> None:
    """From now on, this thread's tasks let those of other threads go first, for a while."""
    _this_thread.is_behind = True


def on_pool(task: Callable[[], Result], tick: Tick = no_tick) -> Result:
    """Run one short task on the pool, and wait for it."""
    (result,) = ordered_map(lambda _: task(), [None], tick)
    return result
