"""A page reruns when a job ends or a connection returns. Neither may cost the visitor anything.

Streamlit has no options for these changes, so tests/browser/test_reruns.py checks each.
"""

from functools import cache
from typing import Any

from streamlit.runtime import forward_msg_queue
from streamlit.runtime.state.safe_session_state import SafeSessionState
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager


@cache  # Once is enough.
def lose_nothing_to_reruns() -> None:
    # To upload or download, a browser asks for an address. A rerun would discard an unsent reply.
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= {"file_urls_response", "backend_operation_response"}
    _apply_input_uninterrupted()
    _discard_unsent_on_reconnecting()


def _apply_input_uninterrupted() -> None:
    """A click is reported once, so it is gone if its run is cut short before its callback."""
    apply_input = SafeSessionState.on_script_will_rerun

    def uninterrupted(state: SafeSessionState, *widgets: Any, **options: Any) -> None:
        check_for_rerun = state._yield_callback
        vars(state)["_yield_callback"] = lambda: None
        try:
            apply_input(state, *widgets, **options)
        finally:
            vars(state)["_yield_callback"] = check_for_rerun

    SafeSessionState.on_script_will_rerun = uninterrupted  # type: ignore[assignment]


def _discard_unsent_on_reconnecting() -> None:
    """The rest of a run whose beginning went with the connection would crash the page."""
    connect = WebsocketSessionManager.connect_session

    def afresh(manager: WebsocketSessionManager, *client: Any, **options: Any) -> str:
        session_id = connect(manager, *client, **options)
        if connected := manager.get_active_session_info(session_id):
            connected.session.flush_browser_queue()
        return session_id

    WebsocketSessionManager.connect_session = afresh  # type: ignore[assignment]
