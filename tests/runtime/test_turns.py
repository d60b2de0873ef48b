import math
import threading
from contextlib import contextmanager

import pytest

from replhalf_core.runtime.turns import Turns


def refuse_to_wait():
    raise TimeoutError


@contextmanager
def held_by_another(turns, at_once=1):
    started, release = threading.Event(), threading.Event()

    def hold():
        turns.take(at_once, int)
        started.set()
        release.wait()

    holder = threading.Thread(target=hold)
    holder.start()
    started.wait()
    try:
        yield
    finally:
        release.set()
        holder.join()


def test_turns_are_given_in_the_order_they_were_asked_for():
    turns, served, threads = Turns(math.inf), [], []
    turns.take(1, refuse_to_wait)
    for place in range(5):
        queued = threading.Event()

        def ask(place=place, queued=queued):
            turns.take(1, queued.set)
            served.append(place)
            turns.end()

        threads.append(threading.Thread(target=ask))
        threads[-1].start()
        queued.wait()
    assert served == []
    turns.end()
    for thread in threads:
        thread.join()
    assert served == list(range(5))


def test_only_so_many_have_a_turn_at_once():
    turns = Turns(math.inf)
    with held_by_another(turns, 2), held_by_another(turns, 2):
        with pytest.raises(TimeoutError):
            turns.take(2, refuse_to_wait)
        turns.take(3, refuse_to_wait)


def test_whoever_gives_up_leaves_the_queue():
    turns, seen = Turns(math.inf), []
    with held_by_another(turns), pytest.raises(TimeoutError):
        turns.take(1, lambda: seen.append(turns.has_queue) or refuse_to_wait())
    assert seen == [True]
    assert not turns.has_queue


def test_a_turn_ends_with_its_thread():
    turns = Turns(math.inf)
    with held_by_another(turns):
        assert turns.is_wanted_by_others
    assert not turns.is_wanted_by_others


def test_a_turn_that_has_run_out_holds_nobody_up():
    turns = Turns(0)
    with held_by_another(turns):
        assert not turns.is_wanted_by_others
        turns.take(1, refuse_to_wait)


def test_nobody_waits_behind_their_own_turn():
    turns = Turns(math.inf)
    turns.take(1, refuse_to_wait)
    turns.take(1, refuse_to_wait)
    assert not turns.is_wanted_by_others
