"""Histories, numbered as they are met: the agent states of a learner with `memory`.

With a memory of m steps, a history is a row of m + 1 integers: observation × A + action for each of the
last m steps, oldest first, and then the present observation. −1 stands for a step before the episode began.
`lookup` is a hash table of row numbers, with linear probing. The first unused row is scratch space.
"""

import numpy as np

from bellmaze.jit import inline, kernel
from bellmaze.world.model import Ints

BLANK = 0  # the row of the empty history, which also stands in for any that has not been met
SPARE_ROWS = 3  # a step can meet two new histories, as it may end an episode and begin the next
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@inline
def extend(histories: Ints, row: int, s: int, a: int, o: int, n_actions: int) -> None:
    """Writes into `row` the history that follows `s` when action `a` leads to observation `o`."""
    m = histories.shape[1] - 1
    for i in range(m - 1):
        histories[row, i] = histories[s, i + 1]
    histories[row, m - 1] = -1 if s == BLANK else histories[s, m] * n_actions + a
    histories[row, m] = o


@inline
def locate(histories: Ints, lookup: Ints, row: int) -> int:
    """The place in `lookup` that holds a history equal to `row`, or else the empty place where it belongs."""
    code = np.uint64(0)
    for i in range(histories.shape[1]):
        code = (code + np.uint64(histories[row, i] + 2)) * _HASH_MULTIPLIER
        code ^= code >> np.uint64(32)
    place = np.int64(code) & (len(lookup) - 1)
    while lookup[place] != BLANK and not _equal(histories, lookup[place], row):
        place = (place + 1) & (len(lookup) - 1)
    return int(place)


@inline
def _equal(histories: Ints, one: int, other: int) -> bool:
    i = 0
    while i < histories.shape[1] and histories[one, i] == histories[other, i]:
        i += 1
    return bool(i == histories.shape[1])


def indexed(used: Ints, capacity: int) -> tuple[Ints, Ints]:
    """The histories in `used` with room for `capacity` in all, and their hash table."""
    histories = np.full((capacity, used.shape[1]), -1, np.int32)
    histories[: len(used)] = used
    lookup = np.zeros(2 << (capacity - 1).bit_length(), np.int32)
    if len(used) > 1:
        _enter(histories, lookup, len(used))
    return histories, lookup


@kernel
def _enter(histories: Ints, lookup: Ints, count: int) -> None:
    for row in range(1, count):
        lookup[locate(histories, lookup, row)] = row
