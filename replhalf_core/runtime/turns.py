"""A queue for visitors' pictures: first come, first served, and only a few at a time.

Much of a picture is Python, which runs on one core. Thirty made at once would all be late, and be
abandoned for their visitors' next change just before they were done.
"""

import threading
import time
from collections.abc import Callable

_HEARTBEAT_SECONDS = 0.1


class Turns:
    """A turn belongs to a thread. It ends with that thread, on `end`, or after `seconds`."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._changed = threading.Condition()
        self._queue: list[threading.Thread] = []
        self._ends: dict[threading.Thread, float] = {}

    def take(self, at_once: int, heartbeat: Callable[[], None]) -> None:
        """Wait until fewer than `at_once` others have a turn. `heartbeat` gives up by raising."""
        me = threading.current_thread()
        with self._changed:
            self._ends.pop(me, None)
            self._queue.append(me)
        try:
            while not self._start(me, at_once):
                heartbeat()
        finally:
            with self._changed:
                self._queue.remove(me)
                self._changed.notify_all()

    def end(self) -> None:
        with self._changed:
            if self._ends.pop(threading.current_thread(), None):
                self._changed.notify_all()

    @property
    def has_queue(self) -> bool:
        return bool(self._queue)

    @property
    def is_wanted_by_others(self) -> bool:
        with self._changed:
            return bool({*self._queue, *self._holders()} - {threading.current_thread()})

    def _start(self, me: threading.Thread, at_once: int) -> bool:
        def is_next() -> bool:
            return self._queue[0] is me and len(self._holders()) < at_once

        with self._changed:
            if started := self._changed.wait_for(is_next, _HEARTBEAT_SECONDS):
                self._ends[me] = time.monotonic() + self._seconds
            return started

    def _holders(self) -> list[threading.Thread]:
        now = time.monotonic()
        self._ends = {who: end for who, end in self._ends.items() if end > now and who.is_alive()}
        return list(self._ends)
