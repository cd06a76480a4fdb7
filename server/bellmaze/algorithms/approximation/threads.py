"""BLAS on one thread, which is faster on small matrices and leaves the other cores to other runs."""

from functools import cache
from importlib import import_module
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]


@cache
def _libraries() -> Any:
    import_module("scipy.linalg.cython_blas")  # the BLAS that numba calls; only loaded ones are found
    return ThreadpoolController()


class _OneThread:
    """The limit is the whole process's, so it is set while any run is inside a `with` block."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._inside = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit = _libraries().limit(limits=1, user_api="blas")
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()


one_thread = _OneThread()
