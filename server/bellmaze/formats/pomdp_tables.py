"""The tables that the `T`, `O` and `R` statements of a `.pomdp` file fill. A later statement overrides."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bellmaze.errors import InputError
from bellmaze.formats.lines import READING, fault
from bellmaze.formats.pomdp_syntax import BATCH
from bellmaze.progress import report
from bellmaze.world.model import Flags, Floats

SUM_TOLERANCE = 0.015  # how far from 1 a row may add up: files write a third as 0.33
MAX_TABLE = 25_000_000  # entries of T, O or R
MAX_WRITTEN = 8 * MAX_TABLE  # entries that all statements together may set
MAX_CHANCES = 1_000_000  # above 0, in T or in O
AXES = {
    "T": ("actions", "states", "states"),
    "O": ("actions", "states", "observations"),
    "R": ("actions", "states", "states", "observations"),
}


class Entry(NamedTuple):
    """One `T`, `O` or `R` statement."""

    line: int
    place: tuple[int | slice, ...]  # with a slice for each `*`, and for each axis that the numbers run along
    content: Floats | float | str  # numbers, or a word that stands for them


@dataclass
class Tables:
    names: dict[str, list[str]]  # along each axis
    entries: dict[str, list[Entry]]
    start: Floats
    last_line: int
    written: int = 0

    def rules(self, sign: int) -> dict[str, Any]:
        """The `states` and `observations` of a graph. Frees each list of entries once it is used."""
        states = self.names["states"]
        actions = self.names["actions"]
        observation_names = self.names.get("observations")
        a, s, s_next, p = _nonzero(self._chances("T", np.ones((len(actions), len(states)), np.bool_)))
        reached = np.zeros((len(actions), len(states)), np.bool_)
        reached[a, s_next] = True
        Z = self._chances("O", reached) if observation_names else np.ones((*reached.shape, 1))
        rewards = sign * self._rewards(a, s, s_next, Z) + 0.0

        graph: dict[str, Any] = {state: {action: [] for action in actions} for state in states}
        for action, state, after, chance, r in _rows(a, s, s_next, p, rewards):
            graph[states[state]][actions[action]].append((chance, states[after], r))
        observations: dict[str, Any] = {}
        if observation_names:
            for action, after, o, chance in _rows(*_nonzero(Z)):
                observations.setdefault(actions[action], {}).setdefault(states[after], {})[
                    observation_names[o]
                ] = chance
        return {"states": graph, "observations": observations or None}

    def _count_written(self, line: int, size: int) -> None:
        report(READING)
        self.written += size
        if self.written > MAX_WRITTEN:
            raise fault(line, f"the statements so far set more than the limit of {MAX_WRITTEN:,} entries")

    def _chances(self, table: str, needed: Flags) -> Floats:
        """T or O with its `needed` rows adding up to 1, and the others empty."""
        chances = np.zeros([len(self.names[axis]) for axis in AXES[table]])
        lines = np.zeros(needed.shape, np.int64)
        width = chances.shape[2]
        for line, place, content in self.entries.pop(table):
            self._count_written(line, chances[place].size)
            if not isinstance(content, str):
                chances[place] = content
            elif content == "identity":
                chances[place] = np.eye(width, dtype=np.bool_)
            else:
                chances[place] = 1 / width if content == "uniform" else self.start
            lines[place[:2]] = line
        totals = chances.sum(axis=2)
        for a, s in np.argwhere(needed & (np.abs(totals - 1) > SUM_TOLERANCE))[:1]:
            row = f"{table}: {self.names['actions'][a]} : {self.names['states'][s]}"
            if not lines[a, s]:
                raise fault(self.last_line, f"the file ends without giving {row}")
            raise fault(lines[a, s], f"the chances of {row} add up to {totals[a, s]:.6g}, not 1")
        chances /= np.where(needed, totals, np.inf)[..., None]
        if (count := np.count_nonzero(chances)) > MAX_CHANCES:
            raise InputError(f"{table} has {count:,} chances above 0; the limit is {MAX_CHANCES:,}")
        return chances

    def _rewards(self, a: Any, s: Any, s_next: Any, Z: Floats) -> Floats:
        """The reward of each outcome. One that depends on the observation becomes its expectation."""
        entries = self.entries.pop("R")
        # The row of `rewards` for each (a, s, s′). Transitions of probability 0 share a spare last row.
        outcome = np.full((*Z.shape[:2], Z.shape[1]), len(a), np.int32)
        outcome[a, s, s_next] = np.arange(len(a))
        by_observation = next(filter(_depends_on_observation, entries), None)
        width = Z.shape[2] if by_observation else 1
        if by_observation and len(a) * width > MAX_TABLE:
            raise fault(
                by_observation.line, f"rewards by observation pass the limit of {MAX_TABLE:,} entries"
            )
        rewards = np.zeros((len(a) + 1, width))
        for line, place, content in entries:
            rows = outcome[place[:3]]
            self._count_written(line, rows.size * width)
            rewards[rows, place[3] if len(place) > 3 else 0] = content
        rewards = rewards[:-1]
        first = rewards[:, 0].copy()
        if not by_observation:
            return first
        # Averaging the differences keeps a reward exact where every observation gives the same.
        rewards -= first[:, None]
        rewards *= Z[a, s_next]
        return np.asarray(first + rewards.sum(axis=1))


def _depends_on_observation(entry: Entry) -> bool:
    return len(entry.place) > 3 and (isinstance(entry.content, np.ndarray) or isinstance(entry.place[3], int))


def _nonzero(table: Floats) -> tuple[Any, ...]:
    """The indices and the values of the entries above 0."""
    places = np.unravel_index(np.flatnonzero(table > 0), table.shape)
    return *places, table[places]


def _rows(*columns: Any) -> Iterator[tuple[Any, ...]]:
    for begin in range(0, len(columns[0]), BATCH):
        report(READING)
        yield from zip(*(column[begin : begin + BATCH].tolist() for column in columns), strict=True)
