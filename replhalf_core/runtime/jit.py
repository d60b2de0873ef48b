"""Compile a hot loop once, and keep it on disk where there is somewhere to write."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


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
    }

    def compiled(function: Function) -> Function:
        # Numba names its cache file after the function, and watches only the function's own file.
        function.__qualname__ += f"_{_shared_sources_digest()}"
        try:
            return cast(Function, numba.njit(cache=not inner, **options)(function))
        except RuntimeError:
            # Neither the install nor the user's cache folder is writable.
            return cast(Function, numba.njit(**options)(function))

    return compiled
