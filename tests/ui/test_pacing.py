import asyncio
import gc
from types import SimpleNamespace

import pytest

from replhalf_core.ui import pacing


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0)
    clock.monotonic = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(pacing, "time", clock)
    monkeypatch.setattr(pacing, "st", SimpleNamespace(session_state={}))
    monkeypatch.setattr(pacing, "address_of", lambda path: path.lstrip("/"))
    return clock


def report(address, state):
    request = SimpleNamespace(path_params={"token": address.split("/")[1], "state": state})
    return asyncio.run(pacing.REPORTS.endpoint(request)).status_code


def test_only_the_first_drawing_goes_to_a_tab_that_is_loading(clock):
    throttle, address = pacing.Throttle(1), pacing.this_tab().address
    assert throttle.ready()
    clock.sleep(2)
    assert not throttle.ready()
    report(address, "ready")
    assert throttle.ready()
    assert not throttle.ready()
    clock.sleep(2)
    report(address, "loading")
    assert not throttle.ready()


def test_a_tab_that_never_reports_is_waited_for_once(clock):
    pacing.wait_for_widgets()
    assert clock.now == pytest.approx(112, abs=0.1)
    pacing.wait_for_widgets()
    assert clock.now == pytest.approx(112, abs=0.1)


def test_a_tab_that_is_no_longer_waited_for_is_redrawn_seldom(clock):
    throttle = pacing.Throttle(1)
    pacing.wait_for_widgets()
    answers = []
    for _ in range(6):
        answers.append(throttle.ready())
        clock.sleep(5)
    assert answers == [True, False, False, True, False, False]


def test_a_report_reaches_its_own_tab_alone_and_a_closed_tab_is_forgotten(clock):
    mine, other = pacing.Tab(), pacing.Tab()
    report(other.address, "ready")
    assert (mine.is_loading, other.is_loading) == (True, False)
    address = other.address
    del other
    gc.collect()
    assert address.split("/")[1] not in pacing._tabs
    assert report(address, "ready") == 204
