"""A hash of the source that a kernel depends on, by which its compiled code is stored."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path


@cache
def fingerprint(module: str) -> str:
    """A hash of a module and of all that it imports, directly or not, from its own package or from this one.

    numba watches only a kernel's own file, and would keep old code after a change to a helper or a constant.
    """
    packages = {__name__.partition(".")[0], module.partition(".")[0]}
    digest = hashlib.sha256()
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
    """Those outside functions and `if TYPE_CHECKING`. A kernel reads only its module's global names."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            origin = resolve_name("." * child.level + (child.module or ""), package)
            yield origin
            yield from (f"{origin}.{alias.name}" for alias in child.names)
        elif isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING":
            yield from _imports(ast.Module(child.orelse, []), package)
        elif not isinstance(child, ast.FunctionDef | ast.expr):
            yield from _imports(child, package)
