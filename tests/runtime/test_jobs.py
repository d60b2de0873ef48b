import threading
from concurrent.futures import wait

import numpy as np
import pytest

from replhalf_core import InputError
from replhalf_core.runtime import jobs
from replhalf_core.runtime.jobs import Job, doing, give_way, shared_job
from replhalf_core.runtime.workers import on_pool

PATIENCE = 60


@pytest.fixture(autouse=True)
def two_cores_and_no_clock(monkeypatch):
    """No turn runs out, however slow the test."""
    monkeypatch.setenv("REPLHALF_THREADS", "2")
    monkeypatch.setattr(jobs, "_FRONT_SECONDS", 1e9)
    monkeypatch.setattr(jobs, "_SILENT_SECONDS", 1e9)
    monkeypatch.setattr(jobs, "_CATCHING_UP_SECONDS", 1e9)
    yield
    for run in list(jobs._runs):
        for viewer in list(run.job._viewers):
            run.job.leave(viewer)


def started(job, viewer="me"):
    job.keep(viewer, PATIENCE)
    return job


def until(job, condition):
    while True:
        news = job.news
        if condition(job):
            return job
        assert wait([news], PATIENCE).done


def finished(job):
    return until(started(job), lambda job: job.is_finished)


def squares(count, tick):
    yield from (n * n for n in range(count))


def held(release, tick):
    """A first picture that takes until `release` is set."""
    while not release.wait(0.005):
        tick(0)
    yield "picture"


def counting(ended, tick):
    yield 0
    give_way()
    try:
        for pairs in range(1, 10**9):
            yield on_pool(lambda pairs=pairs: pairs, tick)
    finally:
        ended.set()


def test_equal_arguments_share_one_job_and_a_private_one_is_apart():
    job = finished(shared_job(squares, 4))
    assert (job.state, job.result, job.version) == ("done", 9, 4)
    assert shared_job(squares, 4) is job
    assert shared_job(squares, 5) is not job
    assert Job(squares, 4).result is None


def test_a_job_stops_with_its_last_viewer_and_keeps_its_result():
    ended = threading.Event()
    job = until(started(started(Job(counting, ended)), "you"), lambda job: job.version > 3)
    job.leave("me")
    assert job.state == "running"
    job.leave("you")
    assert ended.wait(PATIENCE)
    assert job.state == "stopped"
    assert job.result >= 3


def test_a_viewer_who_falls_silent_counts_as_gone():
    job = Job(held, threading.Event())
    job.keep("me", 0.05)
    assert until(job, lambda job: job.state == "stopped").result is None


def test_a_job_that_starts_again_never_goes_back():
    ended = threading.Event()
    job = until(started(Job(counting, ended)), lambda job: job.version > 200)
    job.leave("me")
    reached, seen = job.result, []
    until(started(job), lambda job: seen.append(job.result) or job.result > reached)
    assert min(seen) >= reached


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (InputError("k is above d."), "k is above d."),
        (KeyError("x"), "The computation failed. KeyError: 'x'"),
    ],
)
def test_a_failure_has_its_cause_and_the_next_visitor_tries_again(error, cause):
    def failing(tick):
        yield 1
        raise error

    job = finished(shared_job(failing))
    assert (job.state, job.result, job.cause) == ("failed", 1, cause)
    assert shared_job(failing) is not job


def test_first_pictures_queue_in_order_and_know_their_place():
    releases = [threading.Event() for _ in range(5)]
    queue = [started(Job(held, release)) for release in releases]
    assert [job.place for job in queue] == [0, 0, 1, 2, 3]
    queue[2].leave("me")
    releases[0].set()
    until(queue[3], lambda job: job.state == "running")
    assert (queue[4].state, queue[4].place) == ("queued", 1)


def test_pictures_overtake_thirty_counts_which_all_go_on_beside_them(monkeypatch):
    monkeypatch.setattr(jobs, "_TURN_SECONDS", 0.005)
    counts = [started(Job(counting, threading.Event())) for _ in range(30)]
    assert finished(Job(squares, 3)).result == 4
    pictures = [started(Job(held, threading.Event())) for _ in range(3)]
    for count, before in [(count, count.version) for count in counts]:
        until(count, lambda job, before=before: job.version > before + 1)
    assert pictures[2].place == 1


def test_progress_follows_the_ticks():
    def work(tick):
        doing("Training", total=8)
        tick(2)
        yield

    job = finished(Job(work))
    assert (job.label, job.progress) == ("Training", 0.25)


def test_the_oldest_results_are_forgotten_past_the_bound(monkeypatch):
    monkeypatch.setattr(jobs, "_KEPT_BYTES", 3 << 20)

    def large(number, tick):
        yield {"record": [np.zeros(1 << 20, np.uint8)]}

    kept = []
    for number in range(5):
        kept.append(finished(shared_job(large, number)))
        jobs._weigh(kept[-1])  # Its own thread does this too, a moment after it is done.
    assert [job.result is not None for job in kept] == [False, False, False, True, True]
    assert finished(kept[0]).result is not None
