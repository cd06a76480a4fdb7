"""Compiling with numba, behind a cache that notices a change to any shared helper."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])
PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^from (bellmaze\.[\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _source(module: str) -> tuple[bytes, list[str]]:
    """A module's text, and the modules of this package that it imports."""
    path = PACKAGE.parent.joinpath(*module.split("."))
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    text = file.read_bytes() if file.is_file() else b""
    imports = [(origin, re.findall(r"\b[a-z]\w*", names)) for origin, names in _IMPORT.findall(text.decode())]
    return text, [name for origin, names in imports for name in (origin, *(f"{origin}.{n}" for n in names))]


@cache
def _cache_directory(module: str) -> str:
    """numba watches only a kernel's own file, so the directory is named after all that the file imports."""
    digest = hashlib.sha256(os.environ.get("NUMBA_BOUNDSCHECK", "").encode())
    modules = [module]
    for name in modules:
        text, imports = _source(name)
        digest.update(text)
        modules += [imported for imported in dict.fromkeys(imports) if imported not in modules]
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("bellmaze"))
    return str(root / f"{module}-{digest.hexdigest()[:16]}")


def _compile_cached(function: F, **options: bool) -> F:
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_directory(function.__module__)
    jit = partial(numba.njit, function, nogil=True, error_model="numpy", **options)
    try:
        return cast(F, jit(cache=True))
    except RuntimeError:  # nowhere to write, so each start compiles again
        return cast(F, jit())
    finally:
        numba.config.CACHE_DIR = theirs


class _Activity(event.Listener):  # type: ignore[misc]
    depth = 0

    def on_start(self, _: object) -> None:
        self.depth += 1

    def on_end(self, _: object) -> None:
        self.depth -= 1


_activity = _Activity()
event.register("numba:compile", _activity)


def compiling() -> bool:
    """Whether any thread is compiling just now. Loading from the cache does not count."""
    return _activity.depth > 0


def compiled(function: F) -> F:
    """A cached function that runs without the GIL and may allocate arrays."""
    # A function takes every option that it leaves open from its caller, which may be a kernel.
    return _compile_cached(function, _nrt=True, forceinline=False)


def kernel(function: F) -> F:
    """Like `compiled` without reference counting: much faster on many arrays, but it cannot allocate."""
    return _compile_cached(function, _nrt=False)


def inline(function: F) -> F:
    """A helper that melts into the kernels that call it. It cannot allocate."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(F, numba.njit(error_model="numpy", **options)(function))
