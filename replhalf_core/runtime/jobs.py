"""Long work that runs beside the pages, for as long as somebody is watching it.

Work is a generator function, `work(*arguments, tick)`, and each thing that it yields is the whole
result so far. It starts at the front, where a few jobs run at once, first come, first served: much
of a picture is Python, so thirty made at once would all be late. Once it calls `give_way`, or has
had two seconds, it takes turns with the other long work in what the front leaves over.
"""

import dataclasses
import logging
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import queue_behind_others, thread_count

Result = TypeVar("Result")
Work: TypeAlias = Callable[..., Iterator[Result]]
#: A stopped job has no viewer. It keeps its result, and starts again for the next one.
State: TypeAlias = Literal["queued", "running", "done", "failed", "stopped"]

_FRONT_SECONDS = 2.0
_TURN_SECONDS = 0.2
# Long work that has had many turns waits this much longer for the next than work that has had none.
_SENIORITY_SECONDS = 3.0
# Work that does not tick cannot be asked for its turn, so after this long the others go on too.
_SILENT_SECONDS = 1.0
# Work that starts again finds most of what it did in the caches.
_CATCHING_UP_SECONDS = 1.5
_CLOCK_SECONDS = 0.05
_KEPT_BYTES = 96 << 20
_OVERHEAD_BYTES = 256 << 10


class _Stopped(BaseException):
    """Raised by a tick. No `except Exception` in the work can swallow it."""


class Job(Generic[Result]):
    def __init__(self, work: Work[Result], *arguments: Any) -> None:
        self.key, self.work, self._arguments = key_of(work, *arguments), work, arguments
        self.state: State = "stopped"
        #: The latest thing yielded, and how many have been.
        self.result: Result | None = None
        self.version = 0
        self.error: Exception | None = None
        #: What the work last said through `doing`, and the share of that which is done.
        self.label = ""
        self.progress: float | None = None
        #: Completed, and replaced, at each new result or state.
        self.news: Future[None] = Future()
        self._viewers: dict[Hashable, float] = {}
        self._run: _Run | None = None

    @property
    def is_finished(self) -> bool:
        return self.state in ("done", "failed")

    @property
    def place(self) -> int:
        """In the queue, counting from 1. It is 0 for a job that is not queued."""
        with _lock:
            queued = [run for run in _runs if not run.thread]
            return queued.index(self._run) + 1 if self._run in queued else 0

    @property
    def cause(self) -> str | None:
        """Why it failed, for people."""
        if self.error is None or isinstance(self.error, InputError):
            return str(self.error) if self.error else None
        return f"The computation failed. {type(self.error).__name__}: {self.error}"

    def keep(self, viewer: Hashable, seconds: float) -> None:
        """Run for `viewer`, who counts as gone unless this is called again within `seconds`."""
        with _lock:
            if self.is_finished:
                return
            self._viewers[viewer] = time.monotonic() + seconds
            if self._run is None:
                self._run = _Run(self)
                _runs.append(self._run)
                self._announce("queued")
                _schedule()

    def leave(self, viewer: Hashable) -> None:
        with _lock:
            self._viewers.pop(viewer, None)
            _schedule()

    def stop(self) -> None:
        """As if every viewer had left."""
        with _lock:
            self._viewers.clear()
            _schedule()

    def _announce(self, state: State) -> None:
        self.state, told, self.news = state, self.news, Future()
        told.set_result(None)

    def _end(self, state: State) -> None:
        assert self._run
        _runs.remove(self._run)
        self._run.may_go.set()
        self._run, self._viewers = None, {}
        self._announce(state)


class _Run:
    """One attempt at a job, on a thread of its own once it has left the queue."""

    def __init__(self, job: Job[Any]) -> None:
        self.job = job
        self.thread: threading.Thread | None = None
        self.is_long = False
        self.may_go = threading.Event()
        #: When its turn began, when it should have its next, and how many it has had.
        self.since = self.due = 0.0
        self.turns = 0
        self.samples = self.total = 0

    def start(self) -> None:
        self.thread = threading.Thread(target=self._work, name="replhalf-job", daemon=True)
        self.since = time.monotonic()
        self.may_go.set()
        self.job._announce("running")
        self.thread.start()

    def tick(self, samples: int = 0) -> None:
        self.samples += samples
        if self.total:
            self.job.progress = min(1.0, self.samples / self.total)
        # A task on the pool must never wait: it would hold up a whole core.
        if threading.current_thread() is self.thread:
            allowed = _TURN_SECONDS if self.is_long else _FRONT_SECONDS
            if time.monotonic() - self.since > allowed:
                self.await_turn()
        if self.job._run is not self:
            raise _Stopped

    def await_turn(self) -> None:
        queue_behind_others()
        with _lock:
            if self.job._run is not self:
                raise _Stopped
            self.is_long = True
            self.due = time.monotonic() + min(self.turns * 0.5, _SENIORITY_SECONDS)
            self.turns += 1
            self.may_go.clear()
            _schedule()
        self.may_go.wait()

    def _work(self) -> None:
        job = self.job
        error: Exception | None = None
        _this_thread.run = self
        with suppress(_Stopped):
            try:
                self._publish(job.work(*job._arguments, tick=self.tick))
            except InputError as refusal:
                error = refusal
            except Exception as fault:
                logging.getLogger(__name__).exception("A job failed.")
                error = fault
            with _lock:
                if job._run is self:
                    if error:  # A traceback would keep the work's arrays alive.
                        error.__traceback__ = error.__context__ = error.__cause__ = None
                    job.error = error
                    job._end("failed" if error else "done")
                    _schedule()
        _weigh(job)

    def _publish(self, results: Iterator[Any]) -> None:
        """After a stop the work starts over. Viewers keep what they have while it catches up."""
        reached, until, unseen = self.job.version, time.monotonic() + _CATCHING_UP_SECONDS, None
        for version, result in enumerate(results, 1):
            unseen = [result]
            if version > reached or time.monotonic() > until:
                self._show(unseen.pop())
            self.tick()
        if unseen:
            self._show(unseen.pop())

    def _show(self, result: Any) -> None:
        with _lock:
            if self.job._run is self:
                self.job.result = result
                self.job.version += 1
                self.job._announce("running")


class _ThreadState(threading.local):
    run: _Run | None = None


_this_thread = _ThreadState()
_lock = threading.RLock()
#: In the order of arrival.
_runs: list[_Run] = []
_clock: threading.Timer | None = None
#: The least recently wanted first, each with its size.
_shared: OrderedDict[Hashable, tuple[Job[Any], int]] = OrderedDict()


def key_of(work: Work[Any], *arguments: Any) -> Hashable:
    """As in `runtime.cache`, an argument with a `key` stands for that."""
    return (work, *(getattr(argument, "key", argument) for argument in arguments))


def shared_job(work: Work[Result], *arguments: Any) -> Job[Result]:
    """The one job that everybody gets for these arguments. One that failed is tried afresh."""
    key = key_of(work, *arguments)
    with _lock:
        if key not in _shared or _shared[key][0].state == "failed":
            _shared[key] = Job(work, *arguments), _OVERHEAD_BYTES
        _shared.move_to_end(key)
        _forget_oldest()
        return _shared[key][0]


def give_way() -> None:
    """For work whose first picture is out: the rest goes behind everybody's first pictures."""
    if (run := _this_thread.run) and not run.is_long:
        run.await_turn()
        run.tick()


def doing(label: str, total: int = 0, *, share: float | None = None) -> None:
    """Tell viewers what the work does now. Its bar counts ticks up to `total`, or shows `share`."""
    if run := _this_thread.run:
        run.samples, run.total = 0, total
        run.job.label, run.job.progress = label, 0.0 if total else share


def unfinished_jobs() -> int:
    return len(_runs)


def _schedule() -> None:
    """Stop what nobody watches, and start whatever has room."""
    global _clock
    with _lock:
        now = time.monotonic()
        for job in [run.job for run in _runs]:
            if max(job._viewers.values(), default=0) < now:
                job._end("stopped")

        front = [run for run in _runs if not run.is_long]
        busy = sum(now - run.since < _FRONT_SECONDS for run in front if run.thread)
        queued = [run for run in front if not run.thread]
        for run in queued[: max(0, max(2, thread_count()) - busy)]:
            run.start()

        long = [run for run in _runs if run.is_long]
        busy = sum(now - run.since < _SILENT_SECONDS for run in long if run.may_go.is_set())
        waiting = sorted((run for run in long if not run.may_go.is_set()), key=lambda run: run.due)
        for run in waiting[: max(0, (1 if front else thread_count()) - busy)]:
            run.since = now
            run.may_go.set()

        if _runs and _clock in (None, threading.current_thread()):
            _clock = threading.Timer(_CLOCK_SECONDS, _schedule)
            _clock.daemon = True
            _clock.start()
        elif _clock is threading.current_thread():
            _clock = None


def _weigh(job: Job[Any]) -> None:
    size = _OVERHEAD_BYTES + _size_of(job.result, set())
    with _lock:
        if _shared.get(job.key, (None,))[0] is job:
            _shared[job.key] = job, size
            _forget_oldest()


def _forget_oldest() -> None:
    excess = sum(size for _, size in _shared.values()) - _KEPT_BYTES
    for key, (job, size) in list(_shared.items())[:-1]:
        if excess <= 0:
            return
        if job._run is None:
            del _shared[key]
            # An idle visitor may still hold the job, and would hold its result with it.
            job.state, job.result, job.version, job.error = "stopped", None, 0, None
            excess -= size


def _size_of(value: Any, seen: set[int]) -> int:
    if id(value) in seen:
        return 0
    seen.add(id(value))
    held: Any = ()
    if isinstance(value, dict):
        held = list(value.values())
    elif isinstance(value, list | tuple):
        held = value
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        held = [getattr(value, field.name) for field in dataclasses.fields(value)]
    own: int = getattr(value, "nbytes", 0) or sys.getsizeof(value)
    return own + sum(_size_of(each, seen) for each in held)
