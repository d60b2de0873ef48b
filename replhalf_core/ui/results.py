"""The one route by which results reach the browser. `js/follow.js` is its other end.

A request names a kind of job and carries the address's query. It starts or shares the job, waits
for news, and answers with the parts of the result that changed. Browsers poll, because they allow
only six open streams to a host and proxies may buffer those.
Nothing heavy is imported at the top of this file.
"""

import asyncio
import hashlib
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from replhalf_core.runtime.jobs import Job, shared_job, unfinished_jobs
from replhalf_core.ui.startup import compiling_notice, wait_until_imported
from replhalf_core.ui.visit import BY_ROUTE, VISITS

PATH = "/_replhalf/job/"
# A hidden tab's timers fire only once a second.
_GONE_AFTER_SECONDS = 4.0
# A poll that would bring no news waits this long for some, and then brings the progress.
_HOLD_SECONDS = 0.5


@dataclass(frozen=True)
class _Part:
    value: object
    encoded: bytes
    digest: str


_published: WeakValueDictionary[str, Job[Any]] = WeakValueDictionary()
_by_viewer: WeakValueDictionary[str, Job[Any]] = WeakValueDictionary()
# An entry goes with its job, or with its job's result.
_parts: WeakKeyDictionary[Job[Any], dict[str, _Part]] = WeakKeyDictionary()


def results_route(kinds: Mapping[str, str]) -> Route:
    """Each kind names a function as "module:name", from a `Link` to `(work, *arguments)`.

    The work yields dicts of JSON values. Visitors share a job, unless it may use their own table.
    """
    return Route(PATH + "{kind}", partial(_answer, kinds), methods=["GET", "DELETE"])


def publish(job: Job[Any]) -> str:
    """A secret kind that stands for this very job, for work whose input no address can hold."""
    kind = next((kind for kind, each in _published.items() if each is job), secrets.token_hex(16))
    _published[kind] = job
    return kind


async def _answer(kinds: Mapping[str, str], request: Request) -> Response:
    # A page on another site cannot send this header, so it cannot set us to work.
    viewer, kind = request.headers.get("Replhalf-Viewer"), request.path_params["kind"]
    if not viewer or (kind not in kinds and kind not in _published):
        return Response(status_code=404)
    if request.method == "DELETE":
        if left := _by_viewer.pop(viewer, None):
            left.leave(viewer)
        return Response(status_code=204)
    found: Job[Any] | dict[str, Any] | None = _by_viewer.get(viewer) or _published.get(kind)
    if found is None:
        found = await run_in_threadpool(_start, kinds[kind], request)
    if not isinstance(found, Job):
        return JSONResponse({"refusal": found}, headers={"Cache-Control": "no-store"})
    _by_viewer[viewer] = found
    found.keep(viewer, _GONE_AFTER_SECONDS)
    news = found.news
    if request.query_params.get("seen", "0") == str(found.version) and not found.is_finished:
        await asyncio.wait([asyncio.wrap_future(news)], timeout=_HOLD_SECONDS)
    return Response(
        _report(found, request.query_params.get("have", "").split()),
        media_type="application/json",
        # Compressing a picture anew for each viewer would hold up all the others.
        headers={"Cache-Control": "no-store", "Content-Encoding": "identity"},
    )


def _start(function: str, request: Request) -> Job[Any] | dict[str, Any]:
    """The job that the request asks for, or what is wrong with its query."""
    wait_until_imported()
    from replhalf_core.ui.link import Link

    visit = VISITS.get(request.headers.get("Replhalf-Visit", ""))
    link = Link(request.query_params, visit.table if visit else None)
    work, *arguments = resolve_name(function)(link)
    if link.problems:
        return {"problems": link.problems, "used": link.used}
    if visit and visit.table and (link.settings.table or visit.table in arguments):
        return visit.job(work, *arguments, slot=BY_ROUTE)
    return shared_job(work, *arguments)


def _report(job: Job[Any], have: list[str]) -> bytes:
    # The state is read first, so that "done" never comes with the result before the last.
    status: dict[str, Any] = {"state": job.state, "version": job.version, "cause": job.cause}
    status |= {"label": waiting_words(job), "progress": job.progress}
    # The more viewers, the less often each asks, so that answering them costs the same.
    status["pause"] = min(1000, 15 * unfinished_jobs()) if job.version else 0
    try:
        parts = _encoded_parts(job)
    except (TypeError, ValueError) as error:
        parts = {}
        status |= {"state": "failed", "cause": f"The result cannot be sent. {error}"}
    status["digests"] = {name: part.digest for name, part in parts.items()}
    changed = b",".join(
        json.dumps(name).encode() + b":" + part.encoded
        for name, part in parts.items()
        if part.digest not in have
    )
    return b'{"status":%b,"parts":{%b}}' % (json.dumps(status).encode(), changed)


def waiting_words(job: Job[Any]) -> str:
    """What to tell somebody who is waiting. It is empty if the work has said nothing."""
    if place := job.place:
        return f"The server is busy. You are number {place} in the queue."
    return compiling_notice() or job.label


def _encoded_parts(job: Job[Any]) -> dict[str, _Part]:
    """A part that is the same object as before is encoded once, for all viewers."""
    before, parts = _parts.pop(job, {}), {}
    for name, value in (job.result or {}).items():
        if name in before and before[name].value is value:
            parts[name] = before[name]
        else:
            encoded = json.dumps(value, separators=(",", ":"), allow_nan=False).encode()
            digest = hashlib.sha256(name.encode() + encoded).hexdigest()[:12]
            parts[name] = _Part(value, encoded, digest)
    _parts[job] = parts
    for each in [each for each in _parts if each.result is None]:
        del _parts[each]
    return parts
