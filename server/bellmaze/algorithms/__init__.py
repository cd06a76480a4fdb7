"""Every algorithm, by name. A file in a family's folder registers its algorithm by defining it."""

import pkgutil
from functools import cache
from importlib import import_module

from bellmaze.algorithms.core.algorithm import Algorithm
from bellmaze.errors import unknown

# Folder and title, in the order of a course.
FAMILIES = {
    "planning": "Planning",
    "prediction": "Prediction",
    "control": "Control",
    "learned_model": "Learned model",
    "approximation": "Approximation",
    "policy_gradient": "Policy gradient",
    "hidden_state": "Hidden state",
}


@cache
def registry() -> dict[str, type[Algorithm]]:
    found: list[type[Algorithm]] = []
    for family in FAMILIES:
        package = import_module(f"{__name__}.{family}")
        modules = [
            import_module(f"{package.__name__}.{m.name}") for m in pkgutil.iter_modules(package.__path__)
        ]
        members = {
            item for module in modules for item in vars(module).values() if _defines(module.__name__, item)
        }
        found += sorted(members, key=lambda algorithm: algorithm.rank)
    return {algorithm.name: algorithm for algorithm in found}


def _defines(module: str, item: object) -> bool:
    is_algorithm = isinstance(item, type) and issubclass(item, Algorithm)
    return is_algorithm and item.__module__ == module and "name" in vars(item)


def family_of(algorithm: type[Algorithm]) -> str:
    return FAMILIES[algorithm.__module__.split(".")[-2]]


def find(name: object) -> type[Algorithm]:
    if not isinstance(name, str) or name not in registry():
        raise unknown("algorithm", name, registry())
    return registry()[name]
