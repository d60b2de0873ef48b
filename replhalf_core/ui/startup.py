"""Loads the mathematics in the background, so that the server can answer in the meantime.

Nothing heavy is imported at the top of this file.
"""

import gc
import sys
import threading
import time
from functools import cache

import streamlit as st
from threadpoolctl import threadpool_limits

_QUIET_SECONDS = 1.0


@cache
def start_loading() -> threading.Thread:
    loading = threading.Thread(target=_load, name="replhalf-loading", daemon=True)
    loading.start()
    return loading


def _load() -> None:
    # The server, and later a worker between two kernels, waits this long for the GIL.
    sys.setswitchinterval(0.001)
    gc.disable()  # Nearly all that is loaded stays, so collecting it is time lost.
    try:
        from replhalf_core.measurement.experiment import prepare
        from replhalf_core.measurement.settings import Settings
        from replhalf_core.measurement.trace import trace_pair, train_labs

        threadpool_limits(1, "blas")  # Our own workers fill the cores.
        opening = prepare(Settings())  # Loads the kernels or, the first time, compiles them.
        trace_pair(opening)
        train_labs(opening)
        gc.freeze()
    finally:
        gc.enable()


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
