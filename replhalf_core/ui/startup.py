"""Loads the mathematics in the background, so that the server can answer in the meantime.

Nothing heavy is imported at the top of this file.
"""

import gc
import sys
import threading
import time
from collections.abc import Callable

import streamlit as st
from threadpoolctl import threadpool_limits

_QUIET_SECONDS = 1.0
_FIRST_PAGE_SECONDS = 3.0

_loading: list[threading.Thread] = []


def start_loading(*warm_ups: Callable[[], None]) -> threading.Thread:
    """The thread that loads. The first call starts it, on what the first page needs."""
    if not _loading:
        _loading.append(threading.Thread(target=_load, args=warm_ups, daemon=True))
        _loading[0].start()
    return _loading[0]


def _load(*warm_ups: Callable[[], None]) -> None:
    # The server, and later a worker between two kernels, waits this long for the GIL.
    sys.setswitchinterval(0.001)
    gc.disable()  # Nearly all that is loaded stays, so collecting it is time lost.
    try:
        for warm_up in warm_ups:
            warm_up()
        threadpool_limits(1, "blas")  # Our own workers fill the cores.
        gc.freeze()
    finally:
        gc.enable()
    threading.Timer(_FIRST_PAGE_SECONDS, _load_charts).start()  # A daemon, as this thread is.


def _load_charts() -> None:
    from replhalf_core.player.charts import new_figure

    new_figure("light")


def wait_until_loaded() -> None:
    loading, started = start_loading(), time.monotonic()
    with st.container(key="compiling"):
        message = st.empty()
    while loading.is_alive():
        loading.join(0.5)
        if loading.is_alive() and (waited := time.monotonic() - started) > _QUIET_SECONDS:
            message.info(
                f"Compiling the fast loops ({waited:.0f} s). Only the very first start takes long."
            )
    message.empty()
