"""Keeps uploaded files off the server's disk, and lets no upload or download be lost."""

import sys

from starlette.formparsers import MultiPartParser
from streamlit.runtime import forward_msg_queue


def keep_uploads_in_memory() -> None:
    """Starlette would move any upload over 1 MB to a temporary file. Streamlit caps the size.

    This is no public option, so tests/browser/test_uploads.py checks it on the real server.
    """
    MultiPartParser.spool_max_size = sys.maxsize


def keep_replies_across_reruns() -> None:
    """A browser asks where to send a file, or where to fetch one, and waits for the reply.

    Streamlit throws away an unsent reply when a rerun begins, as one does at the end of any job.
    """
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= {"file_urls_response", "backend_operation_response"}
