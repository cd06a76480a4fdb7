"""What can be shown of every learner."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from bellmaze.algorithms.core.arrays import NONE, Record, Records
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.display.base import Display, Layer
from bellmaze.world.model import Floats


class LearnerDisplay(Display):
    """It takes a recorded update to have changed one entry of the table `Q`, or with no action, of `V`."""

    algorithm: Learner

    @property
    def updates(self) -> Records:
        """Those of the last step."""
        return self.algorithm.state.updates[: self.algorithm.n_updates]

    @property
    def last_step(self) -> Record:
        trajectory = self.algorithm.state.trajectory
        return trajectory[self.algorithm.status["last_t"] % len(trajectory)]

    def updated_table(self, update: Record) -> Floats:
        """The table that an update wrote to. It may depend on `kind`, and on whether there is an action."""
        table: Floats = getattr(self.algorithm.tables, "V" if update["a"] == NONE else "Q")
        return table

    def estimate(self, update: Record) -> float:
        """The estimate that an update moved, as it stands."""
        table = self.updated_table(update)
        return float(table[_entries(table, update)])

    @contextmanager
    def at_update(self, update: int) -> Iterator[None]:
        """Undoes the later updates, the last one first, and puts them back afterwards."""
        undone = []
        for updates in _by_table(self.updates[update + 1 :][::-1]):
            table = self.updated_table(updates[0])
            entries = _entries(table, updates)
            undone.append((table, entries, table[entries]))
            # Where an entry is named twice, numpy keeps the last value, which is that of the earliest update.
            table[entries] = np.ascontiguousarray(updates["before"])
        try:
            yield
        finally:
            for table, entries, values in reversed(undone):
                table[entries] = values

    def layers(self) -> dict[str, Layer]:
        learner = self.algorithm

        def td_errors() -> Floats:
            return np.where(learner.touched(), learner.state.td_errors, np.nan)

        return {
            "visits": Layer(
                "Visits", "How often the agent has left each state.", False, lambda: learner.state.visits
            ),
            "surprise": Layer(
                "TD error", "Target minus estimate, at each state's latest update.", True, td_errors
            ),
        }


def states_met(learner: Learner) -> int:
    """How many agent states a learner has stood in, which is the size of its table so far."""
    visits = learner.state.visits
    return int(np.count_nonzero(visits) + (visits[learner.status["s"]] == 0))


def _by_table(updates: Records) -> list[Records]:
    """Splits updates into stretches that wrote to one table, so that each can be undone at once."""
    table = 2 * updates["kind"] + (updates["a"] == NONE)
    return np.split(updates, np.flatnonzero(np.diff(table)) + 1) if len(updates) else []


def _entries(table: Floats, updates: Records) -> tuple[Any, ...]:
    """The index into a table of one update, or of each of many."""
    return tuple(np.array(updates[field]) for field in ("s", "a")[: table.ndim])
