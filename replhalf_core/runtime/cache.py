"""A thread-safe cache that is bounded in bytes, because its entries differ so much in size."""

import dataclasses
import hashlib
import inspect
import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from cachetools import LRUCache

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_ENTRY_OVERHEAD_BYTES, _ITEM_OVERHEAD_BYTES = 1024, 200
_caches: list["BoundedCache"] = []


def size_in_bytes(value: object) -> int:
    """The bytes of the arrays that a value holds, through dataclasses and containers."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if dataclasses.is_dataclass(value):
        return sum(size_in_bytes(getattr(value, field.name)) for field in dataclasses.fields(value))
    if isinstance(value, list | tuple):
        return sum(map(size_in_bytes, value))
    if isinstance(value, dict):
        return sum(size_in_bytes(each) + _ITEM_OVERHEAD_BYTES for each in value.values())
    return 0


class BoundedCache:
    """Remembers results, and forgets the least recently used past `megabytes`."""

    def __init__(self, megabytes: int) -> None:
        self._entries: LRUCache[Hashable, Any] = LRUCache(
            megabytes << 20, getsizeof=lambda value: size_in_bytes(value) + _ENTRY_OVERHEAD_BYTES
        )
        self._lock = threading.Lock()
        _caches.append(self)

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The stored value, or else the computed one. Computing holds no lock."""
        value: Value | None = self.peek(key)
        if value is None:
            value = compute()
            self.put(key, value)
        return value

    def peek(self, key: Hashable) -> Any:
        """The stored value, or None."""
        with self._lock:
            return self._entries.get(key)

    def put(self, key: Hashable, value: object) -> None:
        if self._entries.getsizeof(value) <= self._entries.maxsize:
            with self._lock:
                self._entries[key] = value

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._entries

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()


def cached(megabytes: int) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """Cache a function by every argument but `tick`. An argument with a `key` stands for that."""

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        cache, names = BoundedCache(megabytes), inspect.signature(function).parameters

        @wraps(function)
        def remembering(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
            given = (*zip(names, args, strict=False), *kwargs.items())
            key = tuple((name, _key(value)) for name, value in given if name != "tick")
            return cache.get(key, lambda: function(*args, **kwargs))

        return remembering

    return decorate


def _key(value: Any) -> Any:
    if isinstance(value, np.ndarray):  # Hashed, because the size of a key is not counted.
        return value.shape, hashlib.blake2b(value.tobytes()).digest()
    return getattr(value, "key", value)


def clear_caches() -> None:
    """Forget everything, so that what is timed next is really computed."""
    for cache in _caches:
        cache.clear()
