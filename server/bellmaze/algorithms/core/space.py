"""Agent states: what the rows of an algorithm's tables stand for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmaze.world.model import Flags, Ints, Model


@dataclass(frozen=True, eq=False)
class Space:
    """N agent states: the model's own slots, or its observations."""

    model: Model
    observations: list[str] | None
    real: Flags  # [N] those that can occur
    allowed: Flags  # [N, A]
    of_slot: Ints  # [S] the agent state that stands for each state on the board

    @property
    def size(self) -> int:
        return len(self.real)

    @property
    def actions(self) -> tuple[str, ...]:
        return self.model.actions

    @cached_property
    def acting(self) -> Flags:
        """[N] Those in which the agent acts."""
        return self.model.acting if self.observations is None else np.asarray(self.allowed.any(axis=1))

    @property
    def names(self) -> list[str]:
        return self.observations or self.model.names

    def name(self, o: int) -> str:
        return self.observations[o] if self.observations else self.model.name(o)

    def same_as(self, other: "Space") -> bool:
        return self._key == other._key

    @property
    def _key(self) -> object:
        return self.observations, self.actions, self.model.shape, self.model.graph_names


def states(model: Model) -> Space:
    return Space(model, None, model.is_state, model.allowed, np.arange(model.n_slots, dtype=np.int32))


def observed(model: Model) -> Space:
    sensors, names, typical = model.sight
    if sensors.sees_state:
        return states(model)
    # An observation offers every action of every state in which it can be made.
    offers = np.zeros((len(sensors.first) - 1, len(model.actions)), np.bool_)
    slots, actions = np.nonzero(model.allowed)
    for source in sensors.source:
        offers[source[slots], actions] = True
    allowed = np.zeros((len(names), len(model.actions)), np.bool_)
    np.logical_or.at(allowed, sensors.observation, np.repeat(offers, np.diff(sensors.first), axis=0))
    return Space(model, names, np.asarray(allowed.any(axis=1)), allowed, typical)


def carry(table: NDArray[Any], space: Space, into: NDArray[Any], new_space: Space) -> None:
    """Copies the entries of an [N] or [N, A] table whose state and action the new space has too."""
    rows, new_rows = _shared(space.names, new_space.names)
    if table.ndim == 1:
        into[new_rows] = table[rows]
    else:
        columns, new_columns = _shared(list(space.actions), list(new_space.actions))
        into[np.ix_(new_rows, new_columns)] = table[np.ix_(rows, columns)]


def _shared(old: list[str], new: list[str]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    places = {name: i for i, name in enumerate(new)}
    pairs = np.array([(i, places[name]) for i, name in enumerate(old) if name in places], np.intp).reshape(
        -1, 2
    )
    return pairs[:, 0], pairs[:, 1]
