"""Compiling with numba, behind a cache that notices a change to anything that a kernel's file imports."""

import ast
import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])
_INLINED = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}


def compiled(function: F) -> F:
    """A cached function that runs without the GIL and may allocate arrays."""
    # An option that is left open is taken from the caller, which may be a kernel.
    return _compile_cached(function, _nrt=True, forceinline=False)


def kernel(function: F) -> F:
    """Like `compiled` without reference counting: much faster on many arrays, but it cannot allocate."""
    return _compile_cached(function, _nrt=False)


def inline(function: F) -> F:
    """A helper that is compiled into the kernels that call it. Python cannot call it."""
    return cast(F, numba.njit(forceinline=True, **_INLINED)(function))


def view(function: F) -> F:
    """An `inline` helper that returns a view of an array. numba allows that only if it inlines it first."""
    return cast(F, numba.njit(inline="always", **_INLINED)(function))


def compiling() -> bool:
    """Whether any thread is compiling just now. Loading from the cache does not count."""
    return _activity.depth > 0


class _Activity(event.Listener):  # type: ignore[misc]
    """numba holds its compiler's lock when it calls these."""

    depth = 0

    def on_start(self, _: object) -> None:
        self.depth += 1

    def on_end(self, _: object) -> None:
        self.depth -= 1


_activity = _Activity()
event.register("numba:compile", _activity)
_cache_setting_lock = Lock()


def _compile_cached(function: F, **options: bool) -> F:
    """numba reads its cache directory from a global setting, once, when a function is decorated."""
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("bellmaze"))
    module = function.__module__
    directory = root / f"{module}-{_fingerprint(module, os.environ.get('NUMBA_BOUNDSCHECK', ''))}"
    jit = partial(numba.njit, function, nogil=True, error_model="numpy", **options)
    with _cache_setting_lock:
        previous = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(directory)
        try:
            return cast(F, jit(cache=True))
        except RuntimeError:  # there is nowhere to write, so each start compiles again
            return cast(F, jit())
        finally:
            numba.config.CACHE_DIR = previous


@cache
def _fingerprint(module: str, bounds_check: str) -> str:
    """A hash of a module and of all that it imports, directly or not, from its own package or from this one.

    numba watches only a kernel's own file, and would keep old code after a change to a helper or a constant.
    """
    packages = {__name__.partition(".")[0], module.partition(".")[0]}
    digest = hashlib.sha256(bounds_check.encode())
    modules = [module]
    seen = {module}
    for name in modules:
        source, imports = _read(name)
        digest.update(source)
        modules += [new for new in imports if new not in seen and new.partition(".")[0] in packages]
        seen.update(imports)
    return digest.hexdigest()[:16]


@cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """A module's source, and the full names of what it imports. Some of those are not modules."""
    spec = _find(module)
    if spec is None or not (spec.origin or "").endswith(".py"):
        return b"", []
    source = Path(str(spec.origin)).read_bytes()
    return source, sorted(set(_imports(ast.parse(source), spec.parent or "")))


@cache
def _find(module: str) -> ModuleSpec | None:
    """Finds a module without importing anything."""
    if module in sys.modules:
        return sys.modules[module].__spec__
    parent = module.rpartition(".")[0]
    package = _find(parent) if parent else None
    if package is None or package.submodule_search_locations is None:
        return None
    return PathFinder.find_spec(module, package.submodule_search_locations)


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    """Those outside functions. A kernel reads only its module's global names."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            origin = resolve_name("." * child.level + (child.module or ""), package)
            yield origin
            yield from (f"{origin}.{alias.name}" for alias in child.names)
        elif not isinstance(child, ast.FunctionDef | ast.expr):
            yield from _imports(child, package)
