"""A job that ends reruns the page, which must not cost the visitor what they did just then.

Streamlit has no option for either change, so tests/browser/test_reruns.py checks both.
"""

from functools import cache
from typing import Any

from streamlit.runtime import forward_msg_queue
from streamlit.runtime.state.safe_session_state import SafeSessionState


@cache  # Once is enough.
def lose_nothing_to_reruns() -> None:
    # To upload or download, a browser asks for an address. A rerun would discard an unsent reply.
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= {"file_urls_response", "backend_operation_response"}

    apply_input = SafeSessionState.on_script_will_rerun

    def apply_input_uninterrupted(state: SafeSessionState, *widgets: Any, **options: Any) -> None:
        """A click is reported once, so it is gone if its run is cut short before its callback."""
        check_for_rerun = state._yield_callback
        vars(state)["_yield_callback"] = lambda: None
        try:
            apply_input(state, *widgets, **options)
        finally:
            vars(state)["_yield_callback"] = check_for_rerun

    SafeSessionState.on_script_will_rerun = apply_input_uninterrupted  # type: ignore[assignment]
