"""Ctrl-C that is never lost. Python drops one that lands in a callback from Numba's compiler."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_pressed = threading.Event()


def stop_if_interrupted() -> None:
    if _pressed.is_set():
        raise KeyboardInterrupt


@contextmanager
def remembering_ctrl_c() -> Iterator[None]:
    """A Ctrl-C that is dropped inside is raised at the end, or by `stop_if_interrupted`."""
    is_main = threading.current_thread() is threading.main_thread()
    takes_over = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    report = sys.unraisablehook
    if takes_over:
        signal.signal(signal.SIGINT, _remember)
        sys.unraisablehook = lambda dropped: _pressed.is_set() or report(dropped)
    try:
        yield
    finally:
        try:
            stop_if_interrupted()
        finally:
            if takes_over:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                sys.unraisablehook = report
                _pressed.clear()


def _remember(*_: Any) -> None:
    _pressed.set()
    raise KeyboardInterrupt
