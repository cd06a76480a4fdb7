"""Giving a graph's states, actions and observations other names, with nothing forgotten.

Any other edit carries what was learned by name. So the boards first take on the new names, in a world that is
otherwise the old one, and the rest of the edit is made from there.
"""

from collections.abc import Collection, Sequence
from functools import reduce

import numpy as np

from bellmaze.algorithms.core.algorithm import Algorithm, Setting
from bellmaze.runs.edits import Names, Renames
from bellmaze.runs.experiment import Json, Method
from bellmaze.runs.stages import Stage, make_stage
from bellmaze.world.model import Ints
from bellmaze.world.world import World


def find_renames(old: Json, new: Json) -> list[Renames]:
    """What was renamed between two graphs. Nothing, unless their moves are the same but for the names."""
    if "states" not in old or "states" not in new:
        return []
    states = _paired(old["states"], new["states"])
    actions = {
        state: names
        for state, choices in old["states"].items()
        if (names := _paired(choices, new["states"].get(states.get(state, state), {})))
    }
    renames = Renames(states=states, actions=actions)
    if (states or actions) and _renamed(old, renames)["states"] != new["states"]:
        return []
    if observations := _paired(_observations(old), _observations(new)):
        with_observations = Renames(states=states, actions=actions, observations=observations)
        if _renamed(old, with_observations)["observations"] == new["observations"]:
            return [with_observations]
    return [renames] if states or actions else []


def in_former_order(new: World, old: Json, renames: Sequence[Renames]) -> World:
    """The new world, with each state's actions in the order that they had. Random choices depend on it."""
    if "states" not in old or new.maze:
        return new
    order = reduce(_renamed, renames, old).get("action_order")
    return new.replace(action_order=order) if renames and order else new


def renamed_methods(methods: list[Method], renames: Sequence[Renames]) -> list[Method]:
    """The methods with the new names in the policies that they follow."""
    for each in renames:
        methods = [_with_renamed_policy(method, each) for method in methods]
    return methods


def rename_boards(boards: list[Algorithm], stage: Stage, renames: Sequence[Renames]) -> Stage:
    """Moves the boards from `stage` to the same stage under the new names, and returns that."""
    if stage.world.maze:
        return stage
    document = stage.world.to_dict()
    methods = stage.methods
    for each in renames:
        # Only the actions can be numbered anew, so they go in a step of their own.
        for part in Renames(actions=each.actions), each.model_copy(update={"actions": {}}):
            if part == Renames():
                continue
            new_document = _renamed(document, part)
            methods = renamed_methods(methods, [part])
            new = make_stage(World(new_document), methods, 0)
            columns = _columns(document, stage.world, new_document, new.world)
            for board, old_setting, setting in zip(boards, stage.settings, new.settings, strict=True):
                _move(board, old_setting, setting, columns)
            stage = new
            document = new_document
    return stage


def _move(board: Algorithm, old: Setting, new: Setting, columns: Ints) -> None:
    """`columns` is [S, A]: the new number of each legal action."""
    slots, actions = np.nonzero(old.model.allowed)
    if len(old.model.actions) == len(new.model.actions) and (columns[slots, actions] == actions).all():
        board.restore(board.snapshot(), new)
    else:
        board.regroup_actions(old, new, columns)
        board.count_memory()


def _columns(old: Json, old_world: World, new: Json, new_world: World) -> Ints:
    """[S, A] The new number of each legal action, and otherwise −1. Renaming keeps a document's order."""
    numbers = {action: a for a, action in enumerate(old_world.model.actions)}
    new_numbers = {action: a for a, action in enumerate(new_world.model.actions)}
    columns = np.full(old_world.model.allowed.shape, -1, np.int32)
    for s, choices in enumerate(zip(old["states"].values(), new["states"].values(), strict=True)):
        for action, new_action in zip(*choices, strict=True):
            columns[s, numbers[action]] = new_numbers[new_action]
    return columns


def _renamed(graph: Json, renames: Renames) -> Json:
    """A graph's document under the new names, with everything in the same order."""
    states = _new_names(graph["states"], renames.states)
    actions = {
        state: _new_names(choices, renames.actions.get(state, {}))
        for state, choices in graph["states"].items()
    }
    fields: Json = {"states": {}}
    for state, choices in graph["states"].items():
        fields["states"][states[state]] = {
            actions[state][action]: [[p, states[reached], r] for p, reached, r in outcomes]
            for action, outcomes in choices.items()
        }
    if order := _action_order(graph, list(actions.values())):
        fields["action_order"] = order
    if start := graph.get("start"):
        fields["start"] = states[start] if isinstance(start, str) else _with_keys(start, states)
    if graph.get("observations"):
        observations = _new_names(_observations(graph), renames.observations)
        fields["observations"] = {}
        for action, by_state in graph["observations"].items():
            seen = {states[state]: _with_keys(chances, observations) for state, chances in by_state.items()}
            for name in dict.fromkeys(names[action] for names in actions.values() if action in names):
                fields["observations"][name] = seen | fields["observations"].get(name, {})
    return graph | fields


def _action_order(graph: Json, by_state: list[Names]) -> list[str] | None:
    """An order that gives each new name the place of its old one. None if the graph needs none stated."""
    stated = graph.get("action_order", [])
    old = dict.fromkeys([*stated, *(action for names in by_state for action in names)])
    places = {action: place for place, action in enumerate(old)}
    kept = {action: places[action] for names in by_state for action in names if names[action] == action}
    # Its keys are in the order of first appearance, which a graph has by default.
    new = {name: places[action] for names in by_state for action, name in names.items()} | kept
    default = {name: place for place, name in enumerate(new)}
    alike = all(
        sorted(names.values(), key=new.__getitem__) == sorted(names.values(), key=default.__getitem__)
        for names in by_state
    )
    return None if alike and not stated else sorted(new, key=new.__getitem__)


def _with_renamed_policy(method: Method, renames: Renames) -> Method:
    policy = method.parameters.get("policy")
    if not isinstance(policy, dict):
        return method
    rows = {
        state: _with_keys(row, renames.actions.get(state, {})) if isinstance(row, dict) else row
        for state, row in policy.items()
    }
    parameters = method.parameters | {"policy": _with_keys(rows, renames.states)}
    return Method(algorithm=method.algorithm, parameters=parameters)


def _with_keys(table: Json, names: Names) -> Json:
    new_names = _new_names(table, names)
    return {new_names[key]: value for key, value in table.items()}


def _new_names(old: Collection[str], names: Names) -> Names:
    """A name of its own for each of `old`. One whose name is taken gets a name that was given up.

    That happens when the same edit deletes a state and gives its name to another.
    """
    names = {name: names[name] for name in old if name in names}
    taken = set(names.values())
    displaced = [name for name in old if name in taken and name not in names]
    given_up = [name for name in names if name not in taken]
    return {name: name for name in old} | names | dict(zip(displaced, given_up, strict=False))


def _paired(old: Collection[str], new: Collection[str]) -> Names:
    """The names that are gone, each with the one that came in its turn. Empty unless they are as many."""
    gone = [name for name in old if name not in new]
    come = [name for name in new if name not in old]
    return dict(zip(gone, come, strict=True)) if len(gone) == len(come) else {}


def _observations(graph: Json) -> Collection[str]:
    """Their names, in the document's order."""
    by_action = graph.get("observations", {}).values()
    return dict.fromkeys(name for by_state in by_action for chances in by_state.values() for name in chances)
