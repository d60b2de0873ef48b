"""Bundled scripts as Streamlit components. Nothing heavy is imported at the top of this file."""

import base64
import hashlib
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from replhalf_core.ui.routes import address_of

_SCRIPTS = {path.stem: path for path in (Path(__file__).parents[1] / "bundles").glob("*.js")}
# Streamlit sends a component's script with every change of its data, so a large one has a route.
_LARGE_BYTES = 20_000
# Streamlit cleans up after a call that was overtaken while its script loaded. By then the later
# call may have taken over what the earlier one made.
_LOADER = """const bundle = await import(new URL(%s, location.href).href);
const latest = new WeakMap();
export default (call) => {
  const cleanUp = bundle.default(call);
  latest.set(call.parentElement, call);
  return () => latest.get(call.parentElement) === call && cleanUp?.();
};"""


def run_entry(name: str, data: Mapping[str, Any], css: str = "", **options: Any) -> None:
    """Runs `name`.entry.js, with the styles that it imports, after `css`."""
    sent = json.dumps(data).encode()  # As bytes, or Streamlit loads pandas to look at them.
    _component(name, css)(**{"key": name, "data": sent} | options)


@cache
def _component(name: str, css: str) -> Any:
    if (styles := _SCRIPTS[name].with_suffix(".css")).exists():
        css += styles.read_text("utf-8")
    loader = _LOADER % json.dumps(bundle_address(name))
    return st.components.v2.component(
        f"replhalf_{name}", js=loader, css=css or None, isolate_styles=False
    )


@cache
def bundle_address(name: str) -> str:
    source = _SCRIPTS[name].read_bytes()
    if len(source) < _LARGE_BYTES:
        return f"data:text/javascript;base64,{base64.b64encode(source).decode()}"
    return address_of(f"/_replhalf/bundle/{name}?{hashlib.sha256(source).hexdigest()[:16]}")


async def _answer(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _SCRIPTS:
        return Response(status_code=404)
    # Compressing a script anew for each visitor would cost more than it saves.
    headers = {"Cache-Control": "max-age=31536000, immutable", "Content-Encoding": "identity"}
    return Response(_SCRIPTS[name].read_bytes(), media_type="text/javascript", headers=headers)


BUNDLES = Route("/_replhalf/bundle/{name}", _answer)
