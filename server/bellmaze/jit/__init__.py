"""The decorators that compile a function with numba. Any of those functions may call `progress.report`."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from bellmaze.jit import reporting
from bellmaze.jit.dispatcher import HelperDispatcher, StoredDispatcher

__all__ = ["compiled", "inline", "kernel", "reporting", "view"]

F = TypeVar("F", bound=Callable[..., Any])
_INLINED = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}


def compiled(function: F) -> F:
    """A cached function that runs without the GIL and may allocate arrays."""
    # An option that is left open is taken from the caller, which may be a kernel.
    return _stored(function, _nrt=True, forceinline=False)


def kernel(function: F) -> F:
    """Like `compiled` without reference counting: much faster on many arrays, but it cannot allocate."""
    return _stored(function, _nrt=False)


def inline(function: F) -> F:
    """A helper that is compiled into the kernels that call it. Python cannot call it."""
    if numba.config.DISABLE_JIT:
        return function
    return cast(F, HelperDispatcher(function, {}, {"nopython": True, "forceinline": True, **_INLINED}))


def view(function: F) -> F:
    """An `inline` helper that returns a view of an array. numba allows that only if it inlines it first."""
    return cast(F, numba.njit(inline="always", **_INLINED)(function))


def _stored(function: F, **options: bool) -> F:
    if numba.config.DISABLE_JIT:
        return function
    common = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(F, StoredDispatcher(function, common | options))
