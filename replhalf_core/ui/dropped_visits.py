"""Keeps a visit whose connection drops, as when a laptop sleeps, within bounds.

Streamlit would keep 128 such visits whatever their size, each with three open files, and would
expire them only when another drops. So it is set to keep none for more than a second, and we put
off telling it of a drop. A browser that comes back takes over its visit, which is still open.
"""

import asyncio
import gc
import logging
import os
from asyncio import sleep
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import streamlit as st
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

#: A visit takes about six times its uploads in memory.
MOST_VISITS, MOST_BYTES = 24, 150 << 20
_DAY = 86_400
# The WebSocket's closing code when its tab is closed or reloaded.
_GOING_AWAY = 1001
_EMPTY_VISIT: list[Message] = [
    {"type": "websocket.connect"},
    {"type": "websocket.receive", "bytes": BackMsg(app_heartbeat=True).SerializeToString()},
    {"type": "websocket.disconnect", "code": _GOING_AWAY},
]

# Streamlit warns whenever a visit is taken over.
logging.getLogger("streamlit.runtime.websocket_session_manager").addFilter(
    lambda record: "already connected" not in record.getMessage()
)


@dataclass(eq=False)
class _Connection:
    #: The bytes of each upload, by its path.
    uploads: dict[str, int] = field(default_factory=dict)
    #: A talk and its pictures arrive as a message.
    largest_message: int = 0
    dropped: asyncio.Event = field(default_factory=asyncio.Event)
    let_go: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def size(self) -> int:
        return sum(self.uploads.values()) + self.largest_message


class KeepDroppedVisits:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._seconds = int(os.environ.get("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL") or _DAY)
        self._by_session: WeakValueDictionary[str, _Connection] = WeakValueDictionary()
        self._kept: list[_Connection] = []
        self._tasks: set[asyncio.Task[None]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            # In a task of its own, or the server would wait for it before it stops.
            connection = _Connection()
            task = asyncio.create_task(self._serve(connection, scope, receive, send))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.remove)
            await connection.dropped.wait()
            return
        session = scope.get("path", "").partition("/upload_file/")[2].partition("/")[0]
        if session and (owner := self._by_session.get(session)):
            owner.uploads[scope["path"]] = int(Headers(scope=scope).get("content-length", 0))
        await self._app(scope, receive, send)

    async def _serve(self, own: _Connection, scope: Scope, receive: Receive, send: Send) -> None:
        # A browser that comes back names its session third. A new one learns it from a message.
        session = "".join(scope["subprotocols"][2:3])
        has_run = False

        async def from_browser() -> Message:
            message = await receive()
            own.largest_message = max(own.largest_message, len(message.get("bytes") or b""))
            if message["type"] == "websocket.disconnect":
                own.dropped.set()
                if session and message["code"] != _GOING_AWAY:
                    await self._keep(own)
            return message

        async def to_browser(message: Message) -> None:
            nonlocal session, has_run
            with suppress(OSError, RuntimeError):  # Told of a failure, Streamlit ends the visit.
                await send(message)
            if has_run or message["type"] == "websocket.close":
                return
            sent = ForwardMsg.FromString(message.get("bytes") or b"").new_session.initialize
            session, has_run = sent.session_id or session, bool(sent.session_id)
            earlier, self._by_session[session] = self._by_session.get(session), own
            if session and earlier and earlier is not own:
                own.uploads, own.largest_message = earlier.uploads, earlier.largest_message
                earlier.let_go.set()

        try:
            await self._app(scope, from_browser, to_browser)
        finally:
            own.dropped.set()
        await self._make_streamlit_forget(scope)

    async def _keep(self, connection: _Connection) -> None:
        """Until it is taken over, its time is up, or others need the room."""
        kept = self._kept = [each for each in (*self._kept, connection) if not each.let_go.is_set()]
        if len(kept) > MOST_VISITS:  # The oldest goes, but one with an upload has more to lose.
            kept.remove(oldest := min(kept, key=lambda each: bool(each.uploads)))
            oldest.let_go.set()
        while sum(each.size for each in kept) > MOST_BYTES:
            kept.remove(largest := max(kept, key=lambda each: each.size))
            largest.let_go.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(connection.let_go.wait(), self._seconds)
        connection.let_go.set()

    async def _make_streamlit_forget(self, scope: Scope) -> None:
        """It holds the last visit that it wrote to, and clears out others only when one ends.

        So an empty visit comes, is answered, and goes.
        """
        self._last_ended = scope
        await sleep(st.get_option("server.disconnectedSessionTTL"))
        if self._last_ended is scope:
            said = iter(_EMPTY_VISIT)
            host = [each for each in scope["headers"] if each[0] == b"host"]
            empty = {**scope, "headers": host}
            await self._app(empty, lambda: sleep(0.1, next(said)), lambda _: sleep(0))
            gc.collect()
