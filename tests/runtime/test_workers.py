import threading

import numpy as np
import pytest

from replhalf_core import InputError
from replhalf_core.runtime import workers
from replhalf_core.runtime.cache import BoundedCache, cached
from replhalf_core.runtime.workers import on_pool, ordered_map, thread_count


def test_results_keep_their_order():
    assert list(ordered_map(lambda n: n * n, range(100))) == [n * n for n in range(100)]


def test_a_task_may_map_in_turn():
    assert list(ordered_map(lambda n: sum(ordered_map(abs, range(n))), range(6)))[-1] == 10


@pytest.fixture
def busy_pool(monkeypatch):
    """A pool of one thread, held by a task until the test lets it go. Tasks queue behind it."""
    monkeypatch.setenv("REPLHALF_THREADS", "1")
    monkeypatch.setattr(workers, "_pool", workers._Pool())
    started, release = threading.Event(), threading.Event()
    workers._pool.submit(lambda: started.set() or release.wait())
    started.wait()
    yield release
    release.set()


def test_stopping_cancels_the_tasks_that_are_still_queued(busy_pool):
    ran = []

    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        next(ordered_map(ran.append, range(10**9), stop))
    busy_pool.set()
    workers._pool.submit(int).result()  # After all that was queued.
    assert ran == []


def test_a_newcomer_never_waits_for_the_tasks_of_long_work():
    started, release = threading.Event(), threading.Event()

    def long_work():
        workers.queue_behind_others()
        list(ordered_map(lambda _: started.set() or release.wait(), range(2 * thread_count())))

    def give_up(_, waits=iter(range(600, -1, -1))):  # noqa: B008
        assert next(waits), "held up by long work"

    thread = threading.Thread(target=long_work)
    thread.start()
    started.wait()
    try:
        assert list(ordered_map(abs, range(-3, 0), give_up)) == [3, 2, 1]
    finally:
        release.set()
        thread.join()


def test_a_task_s_error_reaches_its_caller():
    with pytest.raises(ZeroDivisionError):
        on_pool(lambda: 1 / 0)


def test_a_tick_can_stop_the_wait_for_a_long_task():
    release = threading.Event()

    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        on_pool(release.wait, stop)
    release.set()


def test_many_callers_share_the_same_few_threads():
    on_pool(int)
    pool = {each.ident for each in threading.enumerate() if each.name == "replhalf-worker"}
    seen = set()

    def call():
        seen.update(ordered_map(lambda _: threading.get_ident(), range(50)))

    callers = [threading.Thread(target=call) for _ in range(30)]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    assert seen
    assert seen <= pool


def test_a_bad_thread_count_is_explained(monkeypatch):
    monkeypatch.setenv("REPLHALF_THREADS", "many")
    with pytest.raises(InputError, match="whole number"):
        thread_count()


def test_the_cache_forgets_the_oldest_past_its_bytes():
    cache, computed = BoundedCache(megabytes=1), []

    def get(key, size=400_000):
        return cache.get(key, lambda: computed.append(key) or np.zeros(size, dtype=np.uint8))

    for key in "ababca":
        get(key)
    assert computed == list("abca")
    assert len(get("larger than the whole cache", 2_000_000)) == 2_000_000


def test_a_cached_function_is_keyed_by_every_argument_but_its_tick():
    calls = []

    @cached(megabytes=1)
    def work(values, scale, tick):
        calls.append(scale)
        return values * scale

    for values, scale in (([1], 2), ([1], 2), ([1], 3), ([2], 3)):
        assert work(np.array(values), scale, object()) == [values[0] * scale]
    assert calls == [2, 3, 3]
