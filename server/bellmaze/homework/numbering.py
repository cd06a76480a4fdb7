"""The ways in which a student's program may number the states and actions of a world."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bellmaze.errors import InputError, unknown
from bellmaze.formats.environment import MOVE_ORDERS
from bellmaze.world.document import Maze
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Model
from bellmaze.world.numbering import Indices, action_names, layouts, occupied, state_slots
from bellmaze.world.world import World

Orientation = Literal["swapped", "upside-down"]


@dataclass(frozen=True, eq=False)
class Numbering:
    """What the rows of a table stand for."""

    names: Sequence[str]
    row: Indices  # [S] the table's row for each slot of the model, or −1
    grid: tuple[int, ...] | None = None  # the shape that the rows may have, besides a flat one

    @lazy
    def index(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}


def observation_names(world: World) -> list[str]:
    """The observations that some layout can give. The list is empty if the agent sees the state."""
    names: dict[str, None] = {}
    for model in layouts(world):
        sensors, known, _ = model.sight
        if sensors.sees_state:
            return []
        used = np.isin(np.arange(len(sensors.first) - 1), sensors.source[:, occupied(model)])
        made = np.unique(sensors.observation[np.repeat(used, np.diff(sensors.first))])
        names |= dict.fromkeys(known[o] for o in made)
    return list(names)


def ordered_actions(model: Model, order: str | Sequence[str] | None = None) -> list[str]:
    """The environment's actions, or the same in a given order."""
    names = action_names(model)
    if order is None:
        return names
    if isinstance(order, str):
        order = MOVE_ORDERS.get(order.lower()) or [name.strip() for name in order.split(",")]
    for name in order:
        if name not in names:
            raise InputError(f"actions: {unknown('action', name, [*names, *MOVE_ORDERS])}")
    if sorted(order) != sorted(names):
        raise InputError(f"actions: name each of {', '.join(names)} once, in the order of your table")
    return list(order)


def numberings(
    world: World, model: Model, *, by_cell: bool = False, orientation: Orientation | None = None
) -> list[Numbering]:
    """Every possible numbering. Those of `make_env` come first, or with `by_cell` those that count walls."""
    names = model.names
    slots = state_slots(world)

    def listing(order: NDArray[Any], grid: tuple[int, ...] | None = None) -> Numbering:
        row = np.full(model.n_slots, -1)
        row[order] = np.arange(len(order))
        return Numbering([names[s] for s in order.tolist()], row, grid)

    of_cells = []
    if isinstance(world.document, Maze):
        cells = np.arange(model.n_slots - 1).reshape(world.document.shape)
        cells = cells.T if orientation == "swapped" else cells[::-1] if orientation else cells
        order = np.append(cells, model.n_slots - 1)
        if orientation:
            places = [*np.ndindex(cells.shape)]
            names = [*("{},{}".format(*places[i]) for i in np.argsort(order[:-1]).tolist()), "end"]
        slots = order[np.isin(order, slots)]
        of_cells = [listing(order[:-1], cells.shape), listing(order)]
    of_states = [listing(slots)]
    if names[slots[-1]] == "end" and not model.acting[slots[-1]]:
        of_states.append(listing(slots[:-1]))
    if not model.shape and any(map(str.isdecimal, names)):  # a key may be a name, or a state's number
        of_states.append(Numbering([*map(str, range(len(slots)))], of_states[0].row))
    if not orientation and (seen := observation_names(world)):
        index = {name: row for row, name in enumerate(seen)}
        rows = np.array([index.get(name, -1) for name in model.sight.names])
        of_states.insert(0, Numbering(seen, rows[model.sight.typical]))
    return of_cells + of_states if by_cell else of_states + of_cells
