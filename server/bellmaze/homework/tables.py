"""A student's table, as an array, nested lists or a dict, turned into an array by slot of the model."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bellmaze.errors import InputError, unknown
from bellmaze.formats.environment import state_name
from bellmaze.homework.numbering import Numbering
from bellmaze.world.drawing.looks import ARROWS
from bellmaze.world.model import Floats, Model
from bellmaze.world.numbering import performed

Kind = Literal["values", "q", "policy"]
KINDS: tuple[Kind, ...] = ("values", "q", "policy")
SIGNS = {sign: move for move, sign in ARROWS.items()} | dict(
    zip("^v<>udlr", ["up", "down", "left", "right"] * 2, strict=True)
)
_CELL = re.compile(r"[(\[]?\s*(\d+)\s*,\s*(\d+)\s*[)\]]?")


class ShapeMismatch(InputError):
    """A table whose shape does not suit a numbering."""


def readings(
    kind: Kind, table: object, model: Model, numberings: Iterable[Numbering], actions: Sequence[str]
) -> Iterator[Floats]:
    """The table under each numbering that suits it: [S] or [S, A], NaN where it has no entry.

    `actions` names its columns. If no numbering suits, the error says why.
    """
    faults: list[InputError] = []
    fitted = False
    for numbering in numberings:
        try:
            reading = _Reader(kind, model, numbering, actions).read(table)
        except InputError as fault:
            faults.append(fault)
        else:
            fitted = True
            yield reading
    if fitted:
        return
    if specific := [fault for fault in faults if not isinstance(fault, ShapeMismatch)]:
        raise InputError(f"{kind}: {specific[0]}")
    shapes = " or ".join(dict.fromkeys(map(str, faults)))
    raise InputError(f"{kind}: its shape is {_array(table).shape}, but this world needs {shapes}")


def _array(table: Any) -> NDArray[Any]:
    try:
        array = np.asarray(table)
    except ValueError:  # lists of unequal depth, as where None stands for the row of a wall
        return np.array(table, object)
    return array if array.dtype.kind in "biuf" else np.asarray(table, object)


class _Reader:
    def __init__(self, kind: Kind, model: Model, numbering: Numbering, actions: Sequence[str]) -> None:
        self.kind = kind
        self.model = model
        self.numbering = numbering
        self.actions = [*actions, *(action for action in model.actions if action not in actions)]
        self.widths = len(actions), len(self.actions)  # columns without and with a maze's exit action
        self.slots = np.flatnonzero(model.acting & (numbering.row >= 0))

    def read(self, table: object) -> Floats:
        rows = self._rows_of_dict(table) if isinstance(table, Mapping) else self._rows_of_array(_array(table))
        entries = rows[self.numbering.row[self.slots]]
        if entries.dtype == object:
            entries = np.array(
                [self._entry(*pair) for pair in zip(self.slots.tolist(), entries, strict=True)]
            )
        elif self.kind == "policy" and entries.ndim == 1:
            entries = self._one_hot(entries)
        if self.kind == "values":
            values = np.where(self.model.acting, np.nan, 0)
            values[self.slots] = entries
            return values
        by_action = np.full(self.model.allowed.shape, np.nan)
        columns = [self.model.actions.index(action) for action in self.actions[: entries.shape[-1]]]
        by_action[self.slots[:, None], columns] = entries
        return self._q(by_action) if self.kind == "q" else self._policy(by_action)

    def _rows_of_array(self, array: NDArray[Any]) -> NDArray[Any]:
        """The array, reshaped to have one row for each row of the numbering."""
        size = len(self.numbering.names)
        grid = self.numbering.grid
        state_shapes = [(size,), *([grid] if grid else [])]
        wide = [(width,) for width in self.widths]
        entry_shapes: list[tuple[int, ...]] = [
            *([] if self.kind == "q" else [()]),
            *([] if self.kind == "values" else wide),
        ]
        for state_shape in [*state_shapes, (size, 1), (1, size)]:
            entry_shape = array.shape[len(state_shape) :]
            if array.shape[: len(state_shape)] == state_shape and (
                entry_shape in entry_shapes or (array.dtype == object and not entry_shape)
            ):
                return array.reshape(size, *entry_shape)
        raise ShapeMismatch(" or ".join(str(state_shape + entry_shapes[0]) for state_shape in state_shapes))

    def _rows_of_dict(self, table: Mapping[Any, Any]) -> NDArray[Any]:
        rows = np.full(len(self.numbering.names), None)
        for key, entry in list(table.items()):
            if self._is_pair(key, entry):
                row = self._row(key[0] if len(key) == 2 else key[:-1])
                rows[row] = (rows[row] or {}) | {key[-1]: entry}
            else:
                rows[self._row(key)] = entry
        return rows

    def _is_pair(self, key: object, entry: Any) -> bool:
        """Whether the key is (state, action). In a policy, only a float tells that from (row, column)."""
        if self.kind == "values" or not isinstance(key, tuple):
            return False
        number = float | np.floating if self.kind == "policy" else int | float | np.number
        return len(key) > 1 and isinstance(entry, number)

    def _row(self, key: object) -> int:
        numbering = self.numbering
        name = state_name(key)
        if name not in numbering.index and (cell := _CELL.fullmatch(name)):
            name = f"{cell[1]},{cell[2]}"
        if name in numbering.index:
            return numbering.index[name]
        if name.isdecimal() and float(name) < len(numbering.names):
            return int(name)
        raise unknown("state", name, numbering.names)

    def _entry(self, s: int, entry: Any) -> Any:
        try:
            if self.kind == "values":
                return _number(entry)
            row = [math.nan] * len(self.actions)
            for action, number in self._pairs(entry):
                row[self._column(s, action, _number(number))] = _number(number)
            return row
        except InputError as fault:
            raise InputError(f"in state {self.model.name(s)!r}: {fault}") from None

    def _pairs(self, entry: Any) -> Iterable[tuple[Any, Any]]:
        """Each action of one state's entry, and its number."""
        if entry is None or (isinstance(entry, str) and not entry):
            return []
        if isinstance(entry, Mapping):
            return list(entry.items())
        many = isinstance(entry, list | tuple | set) or np.ndim(entry) > 0
        if self.kind == "policy" and not many:
            arrows = isinstance(entry, str) and entry not in self.actions and set(entry) <= SIGNS.keys()
            return [(action, 1) for action in (entry if arrows else [entry])]
        if self.kind == "policy" and (isinstance(entry, set) or all(isinstance(a, str) for a in entry)):
            return [(action, 1) for action in entry]
        if not many or len(entry) not in self.widths:
            raise InputError(f"it needs a number for each of {self.widths[0]} actions, not {entry!r:.60}")
        return enumerate(entry)

    def _column(self, s: int, action: Any, number: float) -> int:
        if not isinstance(action, str) or (action.isdecimal() and action not in self.actions):
            if _number(action) not in range(len(self.actions)):
                raise InputError(
                    f"actions are numbered from 0 to {len(self.actions) - 1}, not {action!r:.60}"
                )
            return int(_number(action))
        name = action if action in self.actions else SIGNS.get(action.lower(), action.lower())
        if name not in self.actions:
            raise unknown("action", action, self.actions)
        offered = self.model.shape or self.model.allowed[s, self.model.actions.index(name)]
        if self.kind == "policy" and number and not offered:
            raise InputError(f"it has no action {name!r}")
        return self.actions.index(name)

    def _one_hot(self, numbers: NDArray[Any]) -> Floats:
        chosen = numbers[:, None] == np.arange(len(self.actions))
        for i in np.flatnonzero(~chosen.any(axis=1) & ~np.isnan(numbers))[:1]:
            self._entry(self.slots[i], numbers[i].item())
        return np.asarray(chosen, float)

    def _q(self, q: Floats) -> Floats:
        if self.widths[0] < self.widths[1]:  # on an exit, every move is the exit
            q[:, -1] = np.where(np.isnan(q[:, -1]), np.fmax.reduce(q, axis=1), q[:, -1])
        return np.where(self.model.allowed, q, 0)

    def _policy(self, weights: Floats) -> Floats:
        model = self.model
        weights = np.nan_to_num(weights, posinf=-1)
        if (negative := (weights < 0).any(axis=1)).any():
            raise InputError(f"in state {model.name(int(negative.argmax()))!r}: a chance must be from 0 to 1")
        policy = np.zeros_like(weights)
        np.add.at(policy, (np.arange(model.n_slots)[:, None], performed(model)), weights)
        policy += model.allowed & (model.dynamics.n_legal == 1)[:, None]
        totals = policy.sum(axis=1, keepdims=True)
        return np.asarray(policy / np.where(totals > 0, totals, np.where(model.acting, np.nan, 1)[:, None]))


def _number(entry: Any) -> float:
    try:
        return math.nan if entry is None or (isinstance(entry, str) and not entry) else float(entry)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{entry!r:.60} is not a number") from None
