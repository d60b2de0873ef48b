"""The route at which a browser follows a job. `assets/follow.js` is its other end.

Browsers poll, because they allow only six open streams to a host and proxies may buffer those.
Nothing heavy is imported at the top of this file.
"""

import asyncio
import hashlib
import json
import secrets
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from replhalf_core.runtime.jobs import Job, unfinished_jobs
from replhalf_core.ui.routes import address_of
from replhalf_core.ui.startup import compiling_notice

# A hidden tab's timers fire only once a second.
_GONE_AFTER_SECONDS = 4.0
# On a first visit, a slow browser takes this long to begin asking.
_ARRIVAL_SECONDS = 15.0
# A poll that would bring no news waits this long for some.
_HOLD_SECONDS = 0.5


@dataclass(frozen=True)
class _Part:
    value: object
    encoded: bytes
    digest: str


class Viewing:
    """One visitor's view of one job. Its secret address works from `begin` to `end`."""

    def __init__(self, job: Job[Any]) -> None:
        self.job, self.token = job, secrets.token_hex(16)

    @property
    def address(self) -> str:
        return address_of(f"/_replhalf/old/{self.token}")

    @property
    def is_open(self) -> bool:
        return self.token in _viewings

    def begin(self) -> None:
        _viewings[self.token] = self
        self.job.keep(self.token, _ARRIVAL_SECONDS)

    def end(self) -> None:
        _viewings.pop(self.token, None)
        self.job.leave(self.token)


_viewings: WeakValueDictionary[str, Viewing] = WeakValueDictionary()
# An entry goes with its job, or with its job's result.
_parts: WeakKeyDictionary[Job[Any], dict[str, _Part]] = WeakKeyDictionary()


def _encoded_parts(job: Job[Any]) -> dict[str, _Part]:
    """A part that is the same object as before is encoded once, for all viewers."""
    before, parts = _parts.pop(job, {}), {}
    for name, value in (job.result or {}).items():
        if name in before and before[name].value is value:
            parts[name] = before[name]
        else:
            encoded = json.dumps(value, separators=(",", ":"), allow_nan=False).encode()
            parts[name] = _Part(value, encoded, hashlib.sha256(encoded).hexdigest()[:16])
    _parts[job] = parts
    for each in [each for each in _parts if each.result is None]:
        del _parts[each]
    return parts


async def _answer(request: Request) -> Response:
    viewing = _viewings.get(request.path_params["token"])
    if viewing is None:
        return Response(status_code=204)
    job, asked = viewing.job, request.query_params
    job.keep(viewing.token, _GONE_AFTER_SECONDS)
    news = job.news
    seen = asked.get("seen", "running-0")  # A newcomer takes that much for granted.
    if seen == f"{job.state}-{job.version}" and not job.is_finished:
        await asyncio.wait([asyncio.wrap_future(news)], timeout=_HOLD_SECONDS)
    # The state is read first, so that "done" never comes with the result before the last.
    status: dict[str, Any] = {"state": job.state, "version": job.version, "cause": job.cause}
    label = compiling_notice() or job.label
    status |= {"place": job.place, "label": label, "progress": job.progress}
    # The more viewers, the less often each asks, so that answering them costs the same.
    status["pause"] = min(1000, max(80, 15 * unfinished_jobs())) if job.version else 0
    try:
        parts = _encoded_parts(job) if "have" in asked else {}
    except (TypeError, ValueError) as error:
        parts = {}
        status |= {"state": "failed", "cause": f"The result cannot be sent. {error}"}
    status["digests"] = {name: part.digest for name, part in parts.items()}
    have = asked.get("have", "").split()
    changed = b",".join(
        json.dumps(name).encode() + b":" + part.encoded
        for name, part in parts.items()
        if f"{name}:{part.digest}" not in have
    )
    return Response(
        b'{"status":%b,"parts":{%b}}' % (json.dumps(status).encode(), changed),
        media_type="application/json",
        # Compressing a picture anew for each viewer would hold up all the others.
        headers={"Cache-Control": "no-store", "Content-Encoding": "identity"},
    )


FEED = Route("/_replhalf/old/{token}", _answer)
