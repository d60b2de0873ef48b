"""Keeps uploaded files off the server's disk."""

import sys

from starlette.formparsers import MultiPartParser


def keep_uploads_in_memory() -> None:
    """Starlette would move any upload over 1 MB to a temporary file. Streamlit caps the size.

    This is no public option, so tests/browser/test_uploads.py checks it on the real server.
    """
    MultiPartParser.spool_max_size = sys.maxsize
