"""Which states can reach which: the questions that need no numbers."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bellmaze.exact.rules import SOLVING, Rules
from bellmaze.jit import kernel
from bellmaze.progress import report
from bellmaze.world.model import Flags, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Links(NamedTuple):
    """State s is linked to `linked[first[s]:first[s + 1]]`."""

    first: Ints
    linked: Ints


def distance_to(rules: Rules, targets: Flags) -> Ints:
    """[S] The fewest moves that may reach a target, or −1 where none do."""
    return search(_leading_to(rules, rules.width), targets)


def reachable(rules: Rules, sources: Flags) -> Flags:
    """[S] The states that some moves lead to from the sources."""
    return search(Links(rules.first[:: rules.width].copy(), rules.next), sources) >= 0


def sure_actions(rules: Rules, targets: Flags) -> Flags:
    """[S, A] The actions after which a target can still be reached with chance 1."""
    usable = rules.allowed
    lost = distance_to(rules, targets) < 0
    while usable[lost].any():
        usable = _avoiding(rules, usable & ~lost[:, None], lost)
        lost = distance_to(rules.under(usable.astype(np.float64)), targets) < 0
    return usable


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

    while True:
        report(SOLVING)
        moves = matrix(rules.under(usable.astype(np.float64)))
        label = connected_components(moves, connection="strong")[1].astype(np.int32)
        staying = usable & (rules.drift(label.astype(np.float64))[1] == 0)
        if np.array_equal(staying, usable):
            return label, usable
        usable = _avoiding(rules, staying, ~staying.any(axis=1))
        if rules.width == 1:
            return label, usable


def _avoiding(rules: Rules, usable: Flags, traps: Flags) -> Flags:
    """[S, A] The usable actions that risk no trap. A state that is left with none of them is a trap too."""
    report(SOLVING)
    usable = usable.copy()
    left = np.einsum("sa->s", usable, dtype=np.int32)
    _drop_risky(_leading_to(rules, 1), rules.width, usable.ravel(), left, *_queue_of(traps))
    return usable


def _leading_to(rules: Rules, together: int) -> Links:
    """Links each state to the pairs that can lead to it, or with `width` of them together, to the states."""
    links = Links(np.zeros(rules.shape[0] + 2, np.int32), np.empty(len(rules.next), np.int32))
    _invert(np.ascontiguousarray(rules.first[::together]), rules.next, *links)
    return links


def search(links: Links, seeds: Flags) -> Ints:
    """[S] The fewest links from a seed, or −1."""
    report(SOLVING)
    distance = seeds.astype(np.int32) - 1
    _spread(links, distance, *_queue_of(seeds))
    return distance


def _queue_of(seeds: Flags) -> tuple[Ints, int]:
    """A queue with room for all states, and how many are in it."""
    queue = np.empty(len(seeds), np.int32)
    states = seeds.nonzero()[0]
    queue[: len(states)] = states
    return queue, len(states)


@kernel
def _invert(first: Ints, next: Ints, into: Ints, groups: Ints) -> None:
    """A counting sort: `groups[into[s]:into[s + 1]]` become the groups of outcomes that can lead to `s`."""
    for k in range(len(next)):
        into[np.uint32(next[k] + 2)] += 1
    for s in range(2, len(into)):
        into[s] += into[s - 1]
    for group in range(len(first) - 1):
        for k in range(np.uint32(first[group]), np.uint32(first[group + 1])):
            slot = np.uint32(next[k] + 1)
            place = into[slot]
            into[slot] = place + 1
            groups[np.uint32(place)] = group


@kernel
def _spread(links: Links, distance: Ints, queue: Ints, count: int) -> None:
    """Breadth-first search."""
    head = 0
    while head < count:
        here = np.uint32(queue[head])
        head += 1
        for k in range(np.uint32(links.first[here]), np.uint32(links.first[here + 1])):
            s = np.uint32(links.linked[k])
            if distance[s] < 0:
                distance[s] = distance[here] + 1
                queue[count] = s
                count += 1


@kernel
def _drop_risky(pairs: Links, width: int, usable: Flags, left: Ints, traps: Ints, count: int) -> None:
    """`left` counts each state's usable actions. The traps themselves have none."""
    head = 0
    while head < count:
        trap = traps[head]
        head += 1
        for pair in pairs.linked[pairs.first[trap] : pairs.first[trap + 1]]:
            if usable[pair]:
                usable[pair] = False
                s = pair // width
                left[s] -= 1
                if left[s] == 0:
                    traps[count] = s
                    count += 1
