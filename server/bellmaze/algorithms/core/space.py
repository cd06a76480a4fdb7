"""Agent states: what the rows of an algorithm's tables stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmaze.world.model import Flags, Ints, Model


@dataclass(frozen=True, eq=False)
class Space:
    """N agent states: the true states, by their slots in the model, or the observations."""

    model: Model
    observations: Sequence[str] | None
    real: Flags  # [N] those that can occur
    allowed: Flags  # [N, A]
    of_slot: Ints  # [S] the agent state that stands for each state on the board

    @property
    def size(self) -> int:
        return len(self.real)

    @property
    def actions(self) -> tuple[str, ...]:
        return self.model.actions

    @property
    def acting(self) -> Flags:
        """[N] Those in which the agent acts."""
        return self.model.acting if self.observations is None else np.asarray(self.allowed.any(axis=1))

    @property
    def names(self) -> Sequence[str]:
        return self.observations or self.model.names

    def name(self, o: int) -> str:
        return self.observations[o] if self.observations else self.model.name(o)

    def typical_slots(self) -> Ints:
        """[N] For each agent state, a true state in which it is the likeliest observation, or −1."""
        slots = np.full(self.size, -1, np.int32)
        acting = np.flatnonzero(self.model.acting)
        slots[self.of_slot[acting]] = acting
        return slots

    def places_in(self, new: "Space") -> Ints:
        """[N] The row in `new` of each agent state of the same name, or −1."""
        shape = self.model.shape
        new_shape = new.model.shape
        if not (shape and new_shape and self.observations is None and new.observations is None):
            return renumbering(self.names, new.names)
        # Two mazes share their top left corner, and the slot at the end.
        places = np.full(shape, -1, np.int32)
        shared = tuple(map(slice, np.minimum(shape, new_shape)))
        places[shared] = np.arange(new.size - 1).reshape(new_shape)[shared]
        return np.append(places, np.int32(new.size - 1))

    def as_it_stands(self) -> "Space":
        """A space that will not change. Only a space of histories does."""
        return self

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
    rows, new_rows = _shared(space.places_in(new_space))
    if table.ndim == 1:
        into[new_rows] = table[rows]
    else:
        columns, new_columns = _shared(renumbering(space.actions, new_space.actions))
        into[np.ix_(new_rows, new_columns)] = table[np.ix_(rows, columns)]


def renumbering(old: Sequence[str], new: Sequence[str]) -> Ints:
    """The place in `new` of each name in `old`, or −1. A name that is there twice gets its first place."""
    places = {name: i for i, name in reversed(list(enumerate(new)))}
    return np.array([places.get(name, -1) for name in old], np.int32)


def _shared(places: Ints) -> tuple[NDArray[np.intp], Ints]:
    return np.flatnonzero(places >= 0), places[places >= 0]
