"""See reinforcement learning work. docs/python.md describes these names."""

from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from bellmaze.homework.registration import register as _register

if TYPE_CHECKING:
    from bellmaze.chains import chain as chain
    from bellmaze.chains import tree as tree
    from bellmaze.errors import InputError as InputError
    from bellmaze.exact import evaluate as evaluate
    from bellmaze.exact import solve as solve
    from bellmaze.formats import load as load
    from bellmaze.homework.environment import make_env as make_env
    from bellmaze.homework.grading import check as check
    from bellmaze.homework.notebook import show as show
    from bellmaze.homework.watching import watch as watch
    from bellmaze.runs.run import Run as Run
    from bellmaze.runs.run import restore as restore
    from bellmaze.studies import compare as compare
    from bellmaze.world.generators import generate as generate
    from bellmaze.world.world import World as World

# Each name and each subpackage is imported on first use, so that `import bellmaze` does not wait for numba.
_HOMES = {
    "InputError": "errors",
    "Run": "runs.run",
    "World": "world.world",
    "chain": "chains",
    "check": "homework.grading",
    "compare": "studies",
    "evaluate": "exact",
    "generate": "world.generators",
    "load": "formats",
    "make_env": "homework.environment",
    "restore": "runs.run",
    "show": "homework.notebook",
    "solve": "exact",
    "tree": "chains",
    "watch": "homework.watching",
}
__all__ = list(_HOMES)
_register()


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"bellmaze.{_HOMES[name]}"), name)
    if name in _subpackages():
        return import_module(f"bellmaze.{name}")
    raise AttributeError(f"module 'bellmaze' has no attribute {name!r}")


def _subpackages() -> list[str]:
    return [module.name for module in iter_modules(__path__) if not module.name.startswith("_")]


def __dir__() -> list[str]:
    return __all__
