"""What learning leaves behind for the charts, and the replay memory."""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.agent import Agent, Records, record
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.core.rng import PLANNING, below
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Floats

# Each point of the log sums 1 in 24 of all updates so far, so 832 points outlast 2^53 updates.
DETAIL, POINTS = 24, 832
TALLY = record(updates=np.int64, point=np.int64, stored=np.int64, synced=np.int64)
POINT = record(step=np.int64, count=np.int64, loss=np.float64, first=np.float64, last=np.float64)
# `s_next` is -1 where nothing lies ahead. A pair of a state and its return has no `a` either.
MEMORY = record(s=np.int32, a=np.int32, s_next=np.int32, r=np.float64)


class Ledger(NamedTuple):
    tally: Records  # [1]
    log: Records

    @classmethod
    def fresh(cls) -> "Ledger":
        return cls(np.zeros(1, TALLY), np.zeros(POINTS, POINT))


@kernel
def book(ledger: Ledger, step: int, rows: Floats, loss: float) -> None:
    """Logs an update's squared error, and where it left the first and the last row of weights."""
    tally = ledger.tally[0]
    point = ledger.log[tally.point]
    tally.updates += 1
    point.count += 1
    point.loss += loss
    point.step, point.first, point.last = step, rows[0, 0], rows[-1, 0]
    tally.point += point.count * DETAIL >= tally.updates


@inline
def store(ledger: Ledger, memory: Records, s: int, a: int, r: float, s_next: int) -> Record:
    """Adds to the replay memory, over its oldest entry once it is full."""
    entry = memory[ledger.tally[0].stored % len(memory)]
    entry.s, entry.a, entry.r, entry.s_next = s, a, r, s_next
    ledger.tally[0].stored += 1
    return entry


@inline
def recall(ledger: Ledger, memory: Records, agent: Agent) -> Record:
    """An entry of the replay memory, at random."""
    return memory[below(agent.streams, PLANNING, min(ledger.tally[0].stored, len(memory)))]
