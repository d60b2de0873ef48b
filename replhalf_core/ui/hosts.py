"""Keeps out a web page that points its own name at this computer (DNS rebinding)."""

import os
import re
from fnmatch import fnmatch

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_REMEDY = """replhalf does not answer to the name {host}.

If you run this server and that is its public name, start it with
STREAMLIT_SERVER_ALLOWED_HOSTS={host}
"""


def is_allowed(host: str) -> bool:
    if named := st.get_option("server.allowedHosts"):
        return any(fnmatch(host, name.lower()) for name in named)
    # A base path, or a JupyterHub, means a proxy that passes on a name we cannot know.
    if st.get_option("server.baseUrlPath") or "JUPYTERHUB_SERVICE_PREFIX" in os.environ:
        return True
    # No stranger can point a number, a local name or one of Community Cloud's at this computer.
    is_safe = re.fullmatch(r"[\d.]+|.*:.*|(.+\.)?localhost|.+\.streamlit\.app", host)
    return bool(is_safe) or st.get_option("server.address") not in _LOOPBACK


def refusing_other_hosts(app: ASGIApp) -> ASGIApp:
    """ASGI middleware. Streamlit's own check covers its WebSocket only, and gives no message."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        asked = Headers(raw=scope.get("headers", [])).get("host", "localhost")
        host = re.sub(r":\d+$", "", asked.lower()).strip("[]").removesuffix(".")
        if is_allowed(host):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse(_REMEDY.format(host=host), 403)(scope, receive, send)

    return checked
