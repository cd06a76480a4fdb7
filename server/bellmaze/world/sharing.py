"""Results that are worked out once, however many threads ask for them."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from bellmaze.progress import holding

T = TypeVar("T")


class Shared(Generic[T]):
    """Results by key, each kept for as long as somebody else holds it.

    One thread makes a result while the others wait. If that thread is called off, the next takes over.
    """

    def __init__(self, doing: str) -> None:
        """`doing` is what a thread reports while it waits."""
        self._doing = doing
        self._results: WeakValueDictionary[Hashable, T] = WeakValueDictionary()
        self._making: WeakValueDictionary[Hashable, _Making[T]] = WeakValueDictionary()
        self._lock = Lock()

    def known(self, key: Hashable) -> T | None:
        return self._results.get(key)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            making = self._making.setdefault(key, _Making())
        with holding(making.lock, self._doing):
            result = self.known(key) or make()
            self._results[key] = result
            making.result = result
            return result


class _Making(Generic[T]):
    """It lasts while any thread waits for a result, and keeps that result for them."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.result: T | None = None
