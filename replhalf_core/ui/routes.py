"""Our own HTTP routes. Streamlit puts `server.baseUrlPath` before its routes only."""

import streamlit as st
from starlette.routing import Route


def under_any_base(*routes: Route) -> list[Route]:
    """Each route at its path, and after any prefix: routes are fixed before options are read."""
    return [
        Route(prefix + route.path, route.endpoint, methods=route.methods)
        for route in routes
        for prefix in ("", "/{base:path}")
    ]


def address_of(path: str) -> str:
    """Where a page finds one of these routes. It is relative, unless there is a base path."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}{path}" if base else path.lstrip("/")
