import asyncio
import json
import queue
import threading
from concurrent.futures import wait
from urllib.parse import urlencode

import pytest
from starlette.requests import Request
from streamlit.testing.v1 import AppTest

from replhalf_core.data.catalogue import BUNDLED
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.jobs import Job
from replhalf_core.ui import startup
from replhalf_core.ui.feed import FEED, Viewing


def ask(viewing, **query):
    scope = {"type": "http", "path_params": {"token": viewing.token}}
    request = Request(scope | {"query_string": urlencode(query).encode()})
    response = asyncio.run(FEED.endpoint(request))
    return json.loads(response.body) if response.status_code == 200 else None


def begun(job):
    viewing = Viewing(job)
    viewing.begin()
    return viewing


def relay(results, tick):
    yield from iter(results.get, None)


@pytest.fixture
def fed():
    """A viewing, and a function that has its job yield something, or end."""
    results = queue.Queue()
    job = Job(relay, results)
    job.keep("test", 600)

    def give(result):
        news = job.news
        results.put(result)
        assert wait([news], 60).done

    yield begun(job), give
    results.put(None)


def held(answer):
    return " ".join(f"{name}:{digest}" for name, digest in answer["status"]["digests"].items())


def test_only_the_parts_that_changed_are_sent_and_each_is_encoded_once(fed):
    viewing, give = fed

    class Counted(dict):
        encodings = 0

        def items(self):
            Counted.encodings += 1
            return super().items()

    record = Counted(points=[1, 2])
    give({"record": record, "count": 1})
    first = ask(viewing, have="")
    give({"record": record, "count": 2})
    assert first["parts"] == {"record": record, "count": 1}
    assert ask(viewing, have=held(first))["parts"] == {"count": 2}
    assert ask(begun(viewing.job), have="")["parts"] == {"record": record, "count": 2}
    assert Counted.encodings == 1
    give(None)
    assert ask(viewing)["status"]["state"] == "done"


def test_a_result_that_json_cannot_hold_fails_with_its_cause(fed):
    viewing, give = fed
    give({"count": float("nan")})
    status = ask(viewing, have="")["status"]
    assert (status["state"], "Out of range" in status["cause"]) == ("failed", True)


def test_an_address_ends_with_its_viewing(fed):
    viewing, _ = fed
    viewing.end()
    assert ask(viewing) is None


def page():
    import streamlit as st

    from replhalf_core.ui.jobs import watch
    from replhalf_core.ui.state import visit

    state = st.session_state
    visit().settings = state["settings"]
    state["job"] = watch(state["work"], state["argument"], private=state["private"])


def test_visitors_share_a_job_unless_it_is_private_or_on_their_own_table():
    def work(argument, tick):
        yield argument

    def job(argument=1, private=False, **settings):
        app = AppTest.from_function(page, default_timeout=120)
        given = {"work": work, "argument": argument, "private": private}
        for name, value in (given | {"settings": Settings(**settings)}).items():
            app.session_state[name] = value
        return app.run().session_state["job"]

    shared, table = job(), BUNDLED["iris"].table(None)
    assert job() is shared
    assert shared not in (job(2), job(private=True), job(data="own", table=table))


def test_a_long_first_start_is_explained_until_it_ends(fed, monkeypatch):
    viewing, _ = fed
    is_compiled = threading.Event()
    loading = threading.Thread(target=is_compiled.wait, daemon=True)
    loading.start()
    monkeypatch.setattr(startup, "_loading", [loading])
    monkeypatch.setattr(startup, "_started", startup._started - 60)
    assert "very first start" in ask(viewing)["status"]["label"]
    is_compiled.set()
    loading.join()
    assert ask(viewing)["status"]["label"] == ""
