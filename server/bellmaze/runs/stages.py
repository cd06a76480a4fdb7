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
    """Learners act in the layout of `step`. Planners keep to the first, whose exact values they approach."""
    algorithms = [find(method.algorithm) for method in methods]
    has_learners = any(algorithm.unit == "episode" for algorithm in algorithms)
    layout = world.layout_at(step) if has_learners else 0
    stage = Stage(world, layout, methods=[], settings=[])
    for algorithm, method in zip(algorithms, methods, strict=True):
        model = world.layout(layout if algorithm.unit == "episode" else 0)
        parameters = read_parameters(algorithm.name, method.parameters)
        stage.settings.append(make_setting(algorithm, model, parameters))
        stage.methods.append(Method(algorithm=algorithm.name, parameters=parameters.model_dump()))
    return stage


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
    knobs = find(algorithm).schema.knobs() if parameters else {}
    return [name for name in parameters if knobs[name].restarts]


def changes_during_run(old: Method, new: Method) -> Json:
    """As `changed_parameters`, but refuses those that are only read at the start."""
    changes = changed_parameters(old, new)
    for name in read_only_at_start(new.algorithm, changes):
        raise InputError(f"{name}: it is only read at the start, so it cannot change during a run")
    return changes
