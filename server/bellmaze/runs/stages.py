"""The world and the parameters in force at each point of a recipe."""

from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from bellmaze.algorithms import find
from bellmaze.algorithms.core.algorithm import Algorithm, Setting
from bellmaze.algorithms.core.parameters import Parameters, resolve_policy
from bellmaze.errors import InputError, unknown
from bellmaze.runs.experiment import Edit, Experiment, Json, Method
from bellmaze.runs.patches import patched
from bellmaze.world.model import Model
from bellmaze.world.world import World


class Stage(NamedTuple):
    world: World
    layout: int
    methods: list[Method]  # with every parameter stated
    settings: list[Setting]


def read_parameters(algorithm: str, given: Json) -> Parameters:
    schema = find(algorithm).schema
    for name in given:
        if name in ("gamma", "discount"):
            raise InputError(f"{name}: γ belongs to the world. Set `gamma` in its document, or by `replace`")
        if name not in schema.model_fields:
            raise InputError(f"{algorithm}: {unknown('parameter', name, schema.model_fields)}")
    return schema.read(given)


def make_setting(algorithm: type[Algorithm], model: Model, parameters: Parameters) -> Setting:
    policy = getattr(parameters, "policy", None)
    chances = None if policy is None else resolve_policy(model, policy)
    setting = Setting(model, algorithm.space_of(model), parameters, parameters.pack(), chances)
    algorithm.check(setting)
    return setting


def make_stage(world: World, methods: list[Method], step: int) -> Stage:
    """Planners keep to the first layout, whose exact values they are after."""
    kinds = [find(method.algorithm) for method in methods]
    layout = world.layout_at(step) if any(kind.unit == "episode" for kind in kinds) else 0
    settings = [
        make_setting(
            kind,
            world.layout(layout if kind.unit == "episode" else 0),
            read_parameters(kind.name, m.parameters),
        )
        for kind, m in zip(kinds, methods, strict=True)
    ]
    stated = [
        Method(algorithm=kind.name, parameters=setting.parameters.model_dump())
        for kind, setting in zip(kinds, settings, strict=True)
    ]
    return Stage(world, layout, stated, settings)


def edits_before(recipe: Experiment, step: int) -> list[Edit]:
    return recipe.edits[: bisect_left(recipe.edits, step, key=attrgetter("at_step"))]


def revised(world: Json, methods: list[Method], edits: list[Edit]) -> tuple[Json, list[Method]]:
    """The world document and the methods once `edits` are made."""
    methods = methods.copy()
    for edit in edits:
        if edit.world:
            world = patched(world, edit.world)
        for board, changes in enumerate(edit.parameters):
            method = methods[board]
            methods[board] = Method(algorithm=method.algorithm, parameters=method.parameters | changes)
    return world, methods
