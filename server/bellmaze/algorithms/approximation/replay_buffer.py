"""A replay buffer, and the learners that keep one."""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.approximation import pictures
from bellmaze.algorithms.approximation.approximating import ValueApproximating, ValueTables
from bellmaze.algorithms.approximation.display import LossDisplay
from bellmaze.algorithms.approximation.training_log import empty_log
from bellmaze.algorithms.core.agent import Agent
from bellmaze.algorithms.core.arrays import NONE, Counts, Record, Records, Tables, record
from bellmaze.algorithms.core.rng import PLANNING, randint
from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.display import Layer
from bellmaze.jit import inline

# `s_next` is NONE after a terminal step. A state with its return has no `a` either, and `r` is the return.
ENTRY = record(s=np.int32, a=np.int32, s_next=np.int32, r=np.float64)


class ReplayBuffer(NamedTuple):
    entries: Records  # ring of ENTRY
    added: Counts  # [1] how many entries were ever added


def empty_buffer(capacity: int) -> ReplayBuffer:
    return ReplayBuffer(np.zeros(capacity, ENTRY), np.zeros(1, np.int64))


def stored(buffer: ReplayBuffer) -> Records:
    return buffer.entries[: buffer.added[0]]


@inline
def store(buffer: ReplayBuffer, s: int, a: int, r: float, s_next: int) -> Record:
    """Adds an entry, over the oldest one once the buffer is full. Returns it."""
    entry = buffer.entries[buffer.added[0] % len(buffer.entries)]
    entry.s = s
    entry.a = a
    entry.r = r
    entry.s_next = s_next
    buffer.added[0] += 1
    return entry


@inline
def sample(buffer: ReplayBuffer, agent: Agent) -> Record:
    """An entry at random."""
    size = min(buffer.added[0], len(buffer.entries))
    return buffer.entries[randint(agent.streams, PLANNING, size)]


class ReplayTables(ValueTables):
    replay_buffer: ReplayBuffer


class Replaying(ValueApproximating):
    """A learner with the parameters `capacity` and `train_every`."""

    tables: ReplayTables

    def allocate(self) -> ReplayTables:
        buffer = empty_buffer(self.setting.parameters.capacity)
        return ReplayTables(w=self.initial_weights(), log=empty_log(), replay_buffer=buffer)

    def transfer(self, old_tables: Tables, old_space: Space) -> None:
        """Keeps, oldest first, the entries whose states and action still exist."""
        super().transfer(old_tables, old_space)
        assert isinstance(old_tables, ReplayTables)
        old = old_tables.replay_buffer
        added = int(old.added[0])
        entries = old.entries[np.arange(max(0, added - len(old.entries)), added) % len(old.entries)]
        states = old_space.places_in(self.space)
        actions = old_space.actions_in(self.space)
        kept = np.ones(len(entries), np.bool_)
        moved = {
            "s": states[entries["s"]],
            "a": actions[entries["s"], entries["a"]],
            "s_next": states[entries["s_next"]],
        }
        for field, places in moved.items():
            given = entries[field] != NONE
            entries[field] = np.where(given, places, NONE)
            kept &= given == (entries[field] != NONE)
        buffer = self.tables.replay_buffer
        buffer.added[0] = kept.sum()
        buffer.entries[: kept.sum()] = entries[kept]


class ReplayDisplay(LossDisplay):
    algorithm: Replaying

    @property
    def stored(self) -> Records:
        return stored(self.algorithm.tables.replay_buffer)

    def layers(self) -> dict[str, Layer]:
        about = "How many of the stored steps begin in each state."
        layer = pictures.count_layer("Replay memory", about, self.stored["s"], self.algorithm.space.size)
        return super().layers() | {"replay": layer}

    def facts(self) -> list[tuple[str, str]]:
        capacity = len(self.algorithm.tables.replay_buffer.entries)
        return [*super().facts(), ("Replay memory", f"{len(self.stored):,} of {capacity:,}")]

    def why_waiting(self) -> str:
        wait = self.steps_until(self.algorithm.setting.parameters.train_every)
        return f"it is only stored: the next round of learning is {wait} away"

    def steps_until(self, period: int) -> str:
        steps = period - self.algorithm.steps % period
        return "1 step" if steps == 1 else f"{steps:,} steps"
