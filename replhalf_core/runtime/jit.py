"""Compile a hot loop once, and keep it on disk where there is somewhere to write."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from replhalf_core.runtime.interrupts import remembering_ctrl_c

Function = TypeVar("Function", bound=Callable[..., Any])


class _CacheIfRoom(FunctionCache):  # type: ignore[misc]
    def save_overload(self, *compiled: Any) -> None:
        try:
            super().save_overload(*compiled)
        except OSError:
            with suppress(OSError):
                self.flush()  # The index is saved first, and may now point at older code.


@cache
def _shared_sources_digest() -> str:
    """Of this file, and of every file whose kernels another file may inline."""
    package = Path(__file__).parents[1]
    shared = sorted([*package.glob("mechanisms/*.py"), *package.glob("solvers/*.py")])
    return hashlib.sha256(b"".join(map(Path.read_bytes, [Path(__file__), *shared]))).hexdigest()[:8]


def kernel(*, exact: bool = False, inner: bool = False) -> Callable[[Function], Function]:
    """Compile a function that runs without the GIL.

    An `exact` kernel keeps IEEE order, so it gives the same bits on every processor. The others
    may reorder sums, which lets them use vector instructions. An `inner` one is called only
    from other kernels: it is inlined there, and compiles faster for having no Python entry.
    """
    options = {
        "nogil": True,
        "error_model": "numpy",
        "fastmath": False if exact else {"reassoc", "contract", "nsz", "nnan", "arcp"},
        "forceinline": inner,
        "no_cpython_wrapper": inner,
        "no_cfunc_wrapper": True,
        "_nrt": False,  # Counting references slows inner loops. So a kernel makes no arrays.
    }

    def compiled(function: Function) -> Function:
        # Numba names its cache file after the function, and watches only the function's own file.
        function.__qualname__ += f"_{_shared_sources_digest()}"
        dispatcher = numba.njit(**options)(function)
        if not inner and dispatcher is not function:  # NUMBA_DISABLE_JIT leaves it as it is.
            dispatcher.compile = remembering_ctrl_c()(dispatcher.compile)
            with suppress(RuntimeError):  # There is no folder to write to.
                dispatcher._cache = _CacheIfRoom(function)
        return cast(Function, dispatcher)

    return compiled
