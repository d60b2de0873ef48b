"""Forgets a visit as soon as its tab closes.

The server cannot tell a closed tab from a sleeping laptop, and waits a day for the latter. So a tab
says when it closes, and its upload goes at once.
"""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from replhalf_core.ui.routes import address_of


def closing_address() -> str:
    context = get_script_run_ctx()
    assert context is not None
    return address_of(f"/_replhalf/closed/{context.session_id}")


async def _close(request: Request) -> Response:
    runtime.get_instance().close_session(request.path_params["session"])
    return Response(status_code=204)


CLOSING = Route("/_replhalf/closed/{session}", _close, methods=["POST"])
