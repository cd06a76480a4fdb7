"""Agent states: what the rows of an algorithm's tables stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.world.model import Flags, Ints, Model


class NewActions(NamedTuple):
    """What the actions are about to become, where a rename does not treat all states alike."""

    names: tuple[str, ...]
    places: Ints  # [N, A] in `names`, or −1


@dataclass(frozen=True, eq=False)
class Space:
    """N agent states: the true states, by their slots in the model, or the observations."""

    model: Model
    observations: Sequence[str] | None
    real: Flags  # [N] those that can occur
    allowed: Flags  # [N, A]
    of_slot: Ints  # [S] the agent state that stands for each state on the board
    new_actions: NewActions | None = None  # only in a space that is being left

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

    def actions_in(self, new: "Space") -> Ints:
        """[N, A] The column in `new` of each agent state's actions, or −1."""
        if self.new_actions:
            return self.new_actions.places
        return np.broadcast_to(renumbering(self.actions, new.actions), (self.size, len(self.actions)))

    def action_sources(self, new: "Space") -> Ints:
        """For each action of `new`, the one here of the same name, or else one that becomes it, or −1."""
        sources = renumbering(new.actions, self.actions)
        places = self.actions_in(new)
        for column in np.flatnonzero(sources < 0):
            becomes_it = (places == column).any(axis=0)
            if becomes_it.any():
                sources[column] = becomes_it.argmax()
        return sources

    def action_name(self, o: int, a: int) -> str:
        """The name by which an action of an agent state is found again after an edit."""
        if not self.new_actions:
            return self.actions[a]
        place = self.new_actions.places[o, a]
        return self.new_actions.names[place] if place >= 0 else ""

    def as_it_stands(self) -> "Space":
        """A space that will not change. Only a space of histories does."""
        return self

    def same_as(self, other: "Space") -> bool:
        return self._key == other._key

    @property
    def _key(self) -> object:
        return (
            self.observations,
            self.actions,
            self.model.shape,
            self.model.graph_names,
            bool(self.new_actions),
        )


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
    rows = space.places_in(new_space)
    if table.ndim == 1:
        into[rows[rows >= 0]] = table[rows >= 0]
    else:
        columns = space.actions_in(new_space)
        s, a = np.nonzero((rows >= 0)[:, None] & (columns >= 0))
        into[rows[s], columns[s, a]] = table[s, a]


def regrouped(space: Space, new: Space, columns: Ints) -> NewActions:
    """The actions of `space` in `new`, given [S, A] the new column of each true state's legal actions.

    An observation may stand for states of which only some rename an action. It then keeps the old one.
    """
    if space.observations is None:
        return NewActions(new.actions, columns)
    rows = space.places_in(new)
    offered = new.allowed[rows] & (rows >= 0)[:, None]
    by_name = renumbering(space.actions, new.actions)
    places = np.where(space.allowed & offered[:, by_name], by_name, -1)
    for a in range(len(space.actions)):
        for column in np.unique(columns[space.model.allowed[:, a], a]):
            free = offered[:, column] & ~(places == column).any(axis=1)
            places[space.allowed[:, a] & (places[:, a] < 0) & free, a] = column
    return NewActions(new.actions, places)


def renumbering(old: Sequence[str], new: Sequence[str]) -> Ints:
    """The place in `new` of each name in `old`, or −1. A name that is there twice gets its first place."""
    places = {name: i for i, name in reversed(list(enumerate(new)))}
    return np.array([places.get(name, -1) for name in old], np.int32)
