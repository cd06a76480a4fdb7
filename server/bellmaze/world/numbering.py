"""How `make_env` and `to_numpy` number the states and actions of a world."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bellmaze.world.model import Flags, Model
from bellmaze.world.world import World

Indices = NDArray[np.intp]


def layouts(world: World) -> Iterator[Model]:
    return map(world.layout, range(len(world.change_steps)))


def occupied(model: Model) -> Flags:
    """[S] The states, and the end that exits lead to."""
    flags = model.is_state.copy()
    flags[-1] |= "exit" in model.actions
    return flags


def state_slots(world: World) -> Indices:
    """The slot of each state of the environment: those of any layout, in reading order."""
    return np.flatnonzero(np.any([occupied(model) for model in layouts(world)], axis=0))


def action_names(model: Model) -> list[str]:
    """The environment's actions. A maze's `exit` is not among them."""
    names = [action for action in model.actions if action != "exit" or not model.shape]
    return sorted(names, key=int) if all(map(str.isdecimal, names)) else names


def performed(model: Model) -> Indices:
    """[S, A] What each action does: where a state lacks it, the same as that state's first."""
    return np.where(model.allowed, np.arange(len(model.actions)), model.dynamics.legal[:, :1])
