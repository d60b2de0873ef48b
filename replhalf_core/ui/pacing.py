"""When a page may redraw what it is counting.

Streamlit loads each kind of widget on first use, and shows it in the browser's spare time. Any
redraw starts that work over, so a stream of redraws can leave every control a grey box until the
count ends. The browser therefore reports whether it shows such boxes, and counts wait for it. It
reports to a route of ours, because a component's answer would rerun the page and end the count.
"""

import math
import secrets
import time
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from replhalf_core.runtime.workers import end_turn
from replhalf_core.ui.routes import address_of

# A browser that is stuck, or whose reports do not arrive, is not waited for any longer.
_PATIENCE_SECONDS = 12.0

_tabs: "WeakValueDictionary[str, Tab]" = WeakValueDictionary()


class Tab:
    """One visitor's browser tab."""

    def __init__(self) -> None:
        token = secrets.token_hex(16)
        _tabs[token] = self
        #: Where it reports.
        self.address = address_of(f"/_replhalf/{token}")
        self.report(is_loading=True)  # The script that reports is among the things to load.

    def report(self, is_loading: bool) -> None:
        self._waited_for_until = time.monotonic() + _PATIENCE_SECONDS if is_loading else -math.inf

    @property
    def is_ready(self) -> bool:
        """Whether it has said so. One that is no longer waited for may be neither."""
        return self._waited_for_until == -math.inf

    @property
    def is_loading(self) -> bool:
        return time.monotonic() < self._waited_for_until


def this_tab() -> Tab:
    if "tab" not in st.session_state:
        st.session_state["tab"] = Tab()
    tab: Tab = st.session_state["tab"]
    return tab


def wait_for_widgets(at_most: float = math.inf) -> None:
    """Let the browser show what it has been sent, before a count or an animation starts."""
    until = time.monotonic() + at_most
    # Reading the state also ends an outdated script.
    while this_tab().is_loading and time.monotonic() < until:
        end_turn()
        time.sleep(0.02)


class Throttle:
    """Says yes the first time. After that, once in so many seconds, if the tab is ready.

    A very slow tab gets a drawing now and then, so that it can still finish loading in between.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds, self._tab = seconds, this_tab()
        self._last: float | None = None

    def ready(self) -> bool:
        now = time.monotonic()
        gap = self._seconds if self._tab.is_ready else _PATIENCE_SECONDS
        if self._last is not None and (now - self._last < gap or self._tab.is_loading):
            return False
        self._last = now
        return True


async def _take_report(request: Request) -> Response:
    if tab := _tabs.get(request.path_params["token"]):
        tab.report(is_loading=request.path_params["state"] == "loading")
    return Response(status_code=204)


REPORTS = Route("/_replhalf/{token}/{state}", _take_report, methods=["POST"])
