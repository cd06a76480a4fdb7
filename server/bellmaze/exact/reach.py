"""Which states can reach which: the questions that need no numbers."""

from typing import TYPE_CHECKING

import numpy as np

from bellmaze.exact.rules import SOLVING, Rules
from bellmaze.jit import kernel
from bellmaze.progress import report
from bellmaze.world.model import Flags, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Backward:
    """Breadth-first searches against the direction of the moves."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.first = np.zeros(rules.shape[0] + 2, np.int32)
        self.pairs = np.empty(len(rules.next), np.int32)
        _invert(rules.first, rules.next, self.first, self.pairs)

    def distance(self, targets: Flags, usable: Flags | None = None, *, forced: bool = False) -> Ints:
        """[S] The fewest usable moves that may reach a target, or −1 where none do.

        With `forced`, a state counts only if all its usable actions run that risk.
        """
        usable = self.rules.allowed if usable is None else usable.copy()
        needed = usable.sum(axis=1, dtype=np.int32) if forced else np.ones(len(targets), np.int32)
        return _search(self.first, self.pairs, self.rules.width, usable.ravel(), needed, targets)

    def sure(self, targets: Flags) -> Flags:
        """[S, A] The actions after which a target can still be reached with chance 1."""
        usable = self.rules.allowed
        while True:
            lost = self.distance(targets, usable) < 0
            if not usable[lost].any():
                return usable
            lost = self.distance(lost, usable, forced=True) >= 0
            usable &= self.rules.expect(lost) == 0


def reachable(rules: Rules, sources: Flags) -> Flags:
    """[S] The states that some moves lead to from the sources."""
    first = rules.first[:: rules.width].copy()
    n = len(sources)
    return _search(first, rules.next, 1, np.ones(n, np.bool_), np.ones(n, np.int32), sources) >= 0


def matrix(chain: Rules) -> "csr_array[np.float64]":
    from scipy.sparse import csr_array

    n = chain.shape[0]
    moves = csr_array((chain.prob, chain.next, chain.first), shape=(n, n), copy=True)
    moves.sum_duplicates()
    return moves


def end_components(rules: Rules, usable: Flags) -> tuple[Ints, Flags]:
    """The largest sets in which usable actions can keep the agent for ever, able to visit all of the set.

    Gives a label for each state and marks the actions that stay in their set. In a chain, these sets
    are the recurrent classes.
    """
    from scipy.sparse.csgraph import connected_components

    backward = Backward(rules)
    while True:
        report(SOLVING)
        moves = matrix(rules.under(usable.astype(np.float64)))
        label = connected_components(moves, connection="strong")[1].astype(np.int32)
        staying = usable & (rules.drift(label.astype(np.float64))[1] == 0)
        if np.array_equal(staying, usable):
            return label, usable
        outside = backward.distance(~staying.any(axis=1), staying, forced=True) >= 0
        usable = staying & (rules.expect(outside) == 0)
        if rules.width == 1:
            return label, usable


def _search(first: Ints, pairs: Ints, width: int, usable: Flags, needed: Ints, seeds: Flags) -> Ints:
    report(SOLVING)
    distance = seeds.astype(np.int32) - 1
    queue = np.empty(len(seeds), np.int32)
    count = int(np.count_nonzero(seeds))
    queue[:count] = np.flatnonzero(seeds)
    _spread(first, pairs, width, usable, needed, distance, queue, count)
    return distance


@kernel
def _invert(first: Ints, next: Ints, into: Ints, pairs: Ints) -> None:
    """A counting sort: `pairs[into[s]:into[s + 1]]` become the pairs that can lead to `s`."""
    for k in range(len(next)):
        into[np.uint32(next[k] + 2)] += 1
    for s in range(2, len(into)):
        into[s] += into[s - 1]
    for pair in range(len(first) - 1):
        for k in range(np.uint32(first[pair]), np.uint32(first[pair + 1])):
            slot = np.uint32(next[k] + 1)
            pairs[np.uint32(into[slot])] = pair
            into[slot] += 1


@kernel
def _spread(
    first: Ints, pairs: Ints, width: int, usable: Flags, needed: Ints, distance: Ints, queue: Ints, count: int
) -> None:
    head = 0
    while head < count:
        here = queue[head]
        head += 1
        for k in range(np.uint32(first[here]), np.uint32(first[here + 1])):
            pair = np.uint32(pairs[k])
            s = pair // np.uint32(width)
            if distance[s] < 0 and usable[pair]:
                usable[pair] = False
                needed[s] -= 1
                if needed[s] == 0:
                    distance[s] = distance[here] + 1
                    queue[count] = s
                    count += 1
