"""The tables of a solution or a run as numpy arrays."""

from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from bellmaze.errors import InputError, unknown
from bellmaze.world.drawing.drawable import Drawable
from bellmaze.world.numbering import action_names, occupied, performed, state_slots
from bellmaze.world.world import World

Kind = Literal["values", "q", "policy"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Tabulated(Drawable):
    """Something that holds values and a policy."""

    @property
    def world(self) -> World | None:
        """Unknown where only a model was solved."""
        return None

    def to_numpy(self, table: Kind = "values", *, grid: bool = False) -> NDArray[Any]:
        """A table in the numbering of `make_env`, or with `grid`, by row and column with NaN for walls."""
        if table not in KINDS:
            raise unknown("table", table, KINDS)
        sketch = self._sketch()
        if table not in sketch.tables:
            raise InputError("q: this method has no action values")
        model = sketch.model
        array = sketch.tables[table]
        if table == "q":
            array = np.take_along_axis(array, performed(model), axis=1)
        if table == "policy" and model.shape and "exit" in model.actions:
            array = array + array[:, -1:] / (len(model.actions) - 1)  # any move leaves by the exit
        if table != "values":
            array = array[:, [model.actions.index(action) for action in action_names(model)]]
        array = np.where(model.acting, array.T, 0).T
        if not grid:
            return array[state_slots(self.world) if self.world else occupied(model)]
        if not model.shape:
            raise InputError("grid: a graph has no rows and columns")
        return np.where(model.is_state, array.T, np.nan).T[:-1].reshape(*model.shape, *array.shape[1:])
