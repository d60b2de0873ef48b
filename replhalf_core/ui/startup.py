"""Loads the mathematics in the background, so that the server can answer in the meantime.

Nothing heavy is imported at the top of this file.
"""

import gc
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module

from threadpoolctl import threadpool_limits

_QUIET_SECONDS = 3.0
_FIRST_PAGE_SECONDS = 3.0

_loading: list[threading.Thread] = []
_is_imported = threading.Event()
_started = time.monotonic()


def start_loading(module: str) -> None:
    """Import `module` and call its `warm_up`, once."""
    if not _loading:
        _loading.append(threading.Thread(target=_load, args=[module], daemon=True))
        _loading[0].start()


def _load(module: str) -> None:
    # The server, and later a worker between two kernels, waits this long for the GIL.
    sys.setswitchinterval(0.001)
    gc.disable()  # Nearly all that is loaded stays, so collecting it is time lost.
    try:
        warm_up: Callable[[], None] = import_module(module).warm_up
        _is_imported.set()
        warm_up()
        threadpool_limits(1, "blas")  # Our own workers fill the cores.
        gc.freeze()
    finally:
        _is_imported.set()
        gc.enable()
    threading.Timer(_FIRST_PAGE_SECONDS, _load_charts).start()  # A daemon, as this thread is.


def _load_charts() -> None:
    from replhalf_core.player.charts import new_figure

    new_figure("light")


def wait_until_imported() -> None:
    """Two threads that import one package at once can each find it half made."""
    if _loading:
        _is_imported.wait()


def compiling_notice() -> str:
    """Why every job is waiting, if the start is taking long."""
    waited = time.monotonic() - _started
    if waited < _QUIET_SECONDS or not any(thread.is_alive() for thread in _loading):
        return ""
    return f"Compiling the fast loops ({waited:.0f} s). Only the very first start takes long."
