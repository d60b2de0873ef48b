import asyncio
import json
import queue
import threading
from concurrent.futures import wait
from urllib.parse import urlencode

import pytest
from starlette.requests import Request

from replhalf_core.data.catalogue import BUNDLED
from replhalf_core.runtime.jobs import Job
from replhalf_core.ui import results, startup
from replhalf_core.ui.visit import VISITS, Visit

ROUTE = results.results_route({"echo": f"{__name__}:echo"})


def echo(link):
    return say, link.settings


def say(settings, tick):
    yield {"data": settings.data}


def ask(kind, viewer="me", visit="", method="GET", **query):
    headers = [(b"replhalf-viewer", viewer.encode()), (b"replhalf-visit", visit.encode())]
    scope = {"type": "http", "method": method, "path_params": {"kind": kind}, "headers": headers}
    request = Request(scope | {"query_string": urlencode(query).encode()})
    response = asyncio.run(ROUTE.endpoint(request))
    return json.loads(response.body) if response.status_code == 200 else response.status_code


@pytest.fixture(autouse=True)
def no_viewers():
    results._by_viewer.clear()


def relay(given, tick):
    yield from iter(given.get, None)


@pytest.fixture
def fed():
    """A published job's kind, and a function that has it yield something, or end."""
    given = queue.Queue()
    job = Job(relay, given)
    job.keep("test", 600)

    def give(result):
        news = job.news
        given.put(result)
        assert wait([news], 60).done

    yield results.publish(job), give
    given.put(None)


def test_only_the_parts_that_changed_are_sent_and_each_is_encoded_once(fed):
    kind, give = fed

    class Counted(dict):
        encodings = 0

        def items(self):
            Counted.encodings += 1
            return super().items()

    record = Counted(points=[1, 2])
    give({"record": record, "count": 1})
    first = ask(kind)
    give({"record": record, "count": 2})
    assert first["parts"] == {"record": record, "count": 1}
    assert ask(kind, have=" ".join(first["status"]["digests"].values()))["parts"] == {"count": 2}
    assert ask(kind, "you")["parts"] == {"record": record, "count": 2}
    assert Counted.encodings == 1
    give(None)
    assert ask(kind)["status"]["state"] == "done"


def test_a_result_that_json_cannot_hold_fails_with_its_cause(fed):
    kind, give = fed
    give({"count": float("nan")})
    status = ask(kind)["status"]
    assert (status["state"], "Out of range" in status["cause"]) == ("failed", True)


def test_a_job_stops_when_its_viewer_says_that_they_have_left():
    job = Job(relay, given := queue.Queue())
    kind = results.publish(job)
    assert ask(kind)["status"]["state"] == "running"
    ask(kind, method="DELETE")
    assert job.state == "stopped"
    given.put(None)


def test_an_unknown_kind_or_a_request_from_another_site_starts_nothing():
    assert (ask("unlisted"), ask("echo", viewer="")) == (404, 404)


def test_visitors_share_a_job_unless_it_is_on_their_own_table():
    def job(viewer, visit, **query):
        ask("echo", viewer, visit.token, **query)
        return results._by_viewer[viewer]

    ann, bob = (Visit(table=BUNDLED["iris"].table(None)) for _ in range(2))
    VISITS.update({ann.token: ann, bob.token: bob})
    assert job("a", ann, d=7) is job("b", bob, d=7) is not job("c", bob, d=8)
    assert job("d", ann, data="own") is not job("e", bob, data="own")
    assert len(ann.jobs) == 1
    ann.use_table(None)
    assert not ann.jobs


@pytest.mark.parametrize(
    ("query", "said", "used"),
    [
        ({"data": "own"}, "Your table is no longer loaded", {"data": "lopsided"}),
        ({"learner": "net"}, "runs on the Compare page", {"learner": "svm"}),
        ({"rounding": "codebook", "without": "projection"}, "cannot run", {"without": "nothing"}),
    ],
)
def test_a_query_that_cannot_be_used_is_refused_with_the_nearest_that_can(query, said, used):
    refusal = ask("echo", **query)["refusal"]
    assert said in refusal["problems"][0]
    assert refusal["used"].items() >= used.items()


def test_a_visitor_in_the_queue_is_told_their_place(monkeypatch):
    monkeypatch.setattr(Job, "place", 7)
    assert "number 7 in the queue" in ask("echo")["status"]["label"]


def test_a_long_first_start_is_explained_until_it_ends(fed, monkeypatch):
    kind, _ = fed
    is_compiled = threading.Event()
    loading = threading.Thread(target=is_compiled.wait, daemon=True)
    loading.start()
    monkeypatch.setattr(startup, "_loading", [loading])
    monkeypatch.setattr(startup, "_started", startup._started - 60)
    assert "very first start" in ask(kind)["status"]["label"]
    is_compiled.set()
    loading.join()
    assert ask(kind)["status"]["label"] == ""
