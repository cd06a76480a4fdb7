"""Compiling with numba, behind a cache that notices a change to any shared helper."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])
PACKAGE = Path(__file__).parent


@cache
def _cache_directory(subpackage: str) -> str:
    """numba watches only a kernel's own file, so the directory is named after all that it may inline."""
    sources = [Path(__file__), PACKAGE / "world" / "model.py", *sorted((PACKAGE / subpackage).rglob("*.py"))]
    digest = hashlib.sha256(os.environ.get("NUMBA_BOUNDSCHECK", "").encode())
    for source in sources:
        digest.update(source.read_bytes())
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("bellmaze"))
    return str(root / f"{subpackage}-{digest.hexdigest()[:16]}")


def _compile_cached(function: F, **options: bool) -> F:
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_directory(function.__module__.split(".")[1])
    try:
        return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def compiled(function: F) -> F:
    """A cached function that runs without the GIL and may allocate arrays."""
    return _compile_cached(function)


def kernel(function: F) -> F:
    """Like `compiled` without reference counting: much faster on many arrays, but it cannot allocate."""
    return _compile_cached(function, _nrt=False)


def inline(function: F) -> F:
    """A helper that melts into the kernels of its own subpackage. It cannot allocate."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(F, numba.njit(error_model="numpy", **options)(function))
