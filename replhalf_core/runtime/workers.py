"""One bounded pool of threads for the whole process, shared fairly.

Work arrives as short tasks. The caller that has had the least service goes first, so a first
picture overtakes a long count, and nobody's huge plan holds up the rest.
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
from replhalf_core.runtime.turns import Turns

Item = TypeVar("Item")
Result = TypeVar("Result")

#: Told how many more samples are done (0 while waiting). It stops the work by raising.
Tick: TypeAlias = Callable[[int], None]

_HEARTBEAT_SECONDS = 0.1
_BEHIND_SECONDS = 0.3
# More than any picture that is shown unasked can cost.
_BACKGROUND_SECONDS = 10.0
# Several times what a usual picture takes. A costly one carries on beside the next in the queue.
_TURN_SECONDS = 1.5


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
    #: The seconds of work done for this thread. Each rerun of a page has a new thread.
    served = 0.0


class _Pool:
    def __init__(self) -> None:
        self._tasks: queue.PriorityQueue[tuple[float, int, Callable[[], Any], Future[Any]]]
        self._tasks = queue.PriorityQueue()
        self._arrivals = itertools.count()
        self._lock = threading.Lock()
        self._threads = 0
        self.turns = Turns(_TURN_SECONDS)

    def submit(self, task: Callable[[], Result], served: float) -> Future[tuple[Result, float]]:
        with self._lock:
            while self._threads < thread_count():
                threading.Thread(target=self._work, name="replhalf-worker", daemon=True).start()
                self._threads += 1
        future: Future[tuple[Result, float]] = Future()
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
            started = time.perf_counter()
            try:
                future.set_result((task(), time.perf_counter() - started))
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
    in_flight: deque[Future[tuple[Result, float]]] = deque()
    window = 2 * thread_count()
    try:
        while True:
            while _this_thread.served >= _BACKGROUND_SECONDS and _pool.turns.has_queue:
                tick(0)
                time.sleep(_HEARTBEAT_SECONDS)
            for item in itertools.islice(remaining, window - len(in_flight)):
                in_flight.append(_pool.submit(partial(function, item), _this_thread.served))
            if not in_flight:
                return
            while not wait([in_flight[0]], _HEARTBEAT_SECONDS).done:
                tick(0)
            result, seconds = in_flight.popleft().result()
            _this_thread.served += seconds
            yield result
    finally:
        for future in in_flight:
            future.cancel()


def take_turn(tick: Tick = no_tick) -> None:
    """Wait behind those who asked for a picture earlier. Long work pauses while anyone waits."""
    _pool.turns.take(max(2, thread_count()), lambda: tick(0))


def end_turn() -> None:
    _pool.turns.end()


def give_way() -> None:
    """Queue this thread's further work behind everyone who is still waiting for a first answer."""
    end_turn()
    queue_behind_others()
    _this_thread.served += _BACKGROUND_SECONDS


def queue_behind_others() -> None:
    """From now on, this thread's tasks let those of other threads go first, for a while."""
    _this_thread.is_behind = True


def is_crowded() -> bool:
    """Whether someone else is waiting for a picture, so that extras are better left out."""
    return _pool.turns.is_wanted_by_others


def on_pool(task: Callable[[], Result], tick: Tick = no_tick) -> Result:
    """Run one short task on the pool, and wait for it."""
    (result,) = ordered_map(lambda _: task(), [None], tick)
    return result
