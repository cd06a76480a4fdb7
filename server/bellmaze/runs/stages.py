"""The world and the parameters in force at each point of a recipe."""

from typing import NamedTuple

from bellmaze.algorithms import find
from bellmaze.algorithms.core.algorithm import Algorithm, Setting
from bellmaze.algorithms.core.parameters import Parameters, resolve_policy
from bellmaze.errors import InputError, unknown
from bellmaze.runs.experiment import Json, Method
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


def stated(method: Method) -> Method:
    """The method with every parameter checked and written out."""
    parameters = read_parameters(method.algorithm, method.parameters)
    return Method(algorithm=method.algorithm, parameters=parameters.model_dump())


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
    complete = [
        Method(algorithm=kind.name, parameters=setting.parameters.model_dump())
        for kind, setting in zip(kinds, settings, strict=True)
    ]
    return Stage(world, layout, complete, settings)


def tuned(methods: list[Method], changes: list[Json]) -> list[Method]:
    """The methods with some parameters changed. `changes` has an entry for each of the first boards."""
    methods = methods.copy()
    for board, changed in enumerate(changes):
        method = methods[board]
        methods[board] = Method(algorithm=method.algorithm, parameters=method.parameters | changed)
    return methods


def changed_parameters(old: Method, new: Method) -> Json:
    """Both must state every parameter."""
    return {name: value for name, value in new.parameters.items() if value != old.parameters[name]}


def read_only_at_start(algorithm: str, parameters: Json) -> list[str]:
    """The names among `parameters` that cannot change during a run."""
    knobs = find(algorithm).schema.knobs()
    return [name for name in parameters if knobs[name].restarts]
