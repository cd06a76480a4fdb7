"""Planning an elimination: the order in which states are removed, and the links that then arise."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.exact.ordering import dissection, minimum_degree
from bellmaze.exact.reach import matrix
from bellmaze.exact.rules import SOLVING, Rules
from bellmaze.jit import compiled, kernel
from bellmaze.progress import report
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Flags, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WIDEST = 32  # states in a block
PADDING = 1.25  # in a huge solve, a state may get so many times its links, and two more, to join a block
# States from which a solve takes seconds, and is worth shortcuts that round differently. Rounding decides
# between actions that agree to twelve digits, and a saved run that follows the best policy depends on those.
HUGE = 50_000
MOST = 0.8  # a policy that has less than this share of the world's links gets a layout of its own


class Layout(NamedTuple):
    """States that have the same links by the time they are removed form a block. All go by place in `order`.

    A block has two tables, of moves into its states and out of them, with a column for each linked state.
    """

    order: NDArray[np.intp]
    begin: NDArray[np.int64]  # [blocks + 1] its first state
    block: Ints  # [states]
    first: NDArray[np.int64]  # [blocks + 1] into `linked`
    linked: Ints  # in rising order, so that its own states come first
    table: NDArray[np.int64]  # [blocks + 1] where its tables begin


class Layouts:
    """Where moves slip, every policy has nearly all the world's links, and one layout serves them all."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def covering(self, links: "csr_array[np.float64]") -> Layout:
        return self._common if links.nnz >= MOST * self._links.nnz else lay_out(links)

    @lazy
    def _links(self) -> "csr_array[np.float64]":
        chain = self._rules.merged(self._rules.prob * self._rules.acting[self._rules.next])
        report(SOLVING)
        moves = matrix(chain)
        report(SOLVING)
        return (moves + moves.T).tocsr()

    @lazy
    def _common(self) -> Layout:
        return lay_out(self._links, huge=self._rules.width > 1 and self._rules.shape[0] >= HUGE)


def lay_out(links: "csr_array[np.float64]", *, huge: bool = False) -> Layout:
    """In a `huge` solve, each state also comes next to those that it waits for, to stay in the cache."""
    order = dissection(links) if huge else minimum_degree(links)
    n = len(order)
    states = np.arange(n, dtype=np.int32)
    seen = np.empty(n, np.int32)
    first, neighbour, parent, count = _tree(links[order][:, order])
    if huge:
        order = order[np.argsort(_postorder(parent))]
        first, neighbour, parent, count = _tree(links[order][:, order])
        unlike = _unlike_enough(parent, count)
    else:
        unlike = np.append(True, (parent[:-1] != states[1:]) | (count[:-1] != count[1:] + 1))
    opens = (states - np.maximum.accumulate(states * unlike)) % WIDEST == 0
    begin = np.append(np.flatnonzero(opens), n)
    block = np.cumsum(opens, dtype=np.int32) - 1
    widths = np.diff(begin)
    columns = widths - 1 + count[begin[1:] - 1]
    ends, tables = (np.append(0, np.cumsum(columns * each)) for each in (1, 2 * widths))
    linked = np.empty(ends[-1], np.int32)
    _link(first, neighbour, block, block[parent[begin[1:] - 1]], ends.copy(), linked, seen)
    return Layout(order, begin, block, ends, linked, tables)


def _tree(links: "csr_array[np.float64]") -> tuple[Ints, Ints, Ints, NDArray[np.int64]]:
    """The links as arrays, and each state's parent and number of links by the time that it is removed."""
    first = links.indptr.astype(np.int32)
    neighbour = links.indices.astype(np.int32)
    n = len(first) - 1
    parent = np.full(n, -1, np.int32)
    count = np.zeros(n, np.int64)
    states = np.arange(n, dtype=np.int32)
    _link(first, neighbour, states, parent, count, np.empty(0, np.int32), np.empty(n, np.int32))
    report(SOLVING)
    return first, neighbour, parent, count


@compiled
def _unlike_enough(parent: Ints, count: NDArray[np.int64]) -> Flags:
    """Which states begin a block, if a block may give its states a few links that they do not have."""
    unlike = np.ones(len(parent), np.bool_)
    columns = 0
    for s in range(len(parent) - 1, -1, -1):
        columns += 1
        if parent[s] == s + 1 and columns <= PADDING * count[s] + 2:
            unlike[s + 1] = False
        else:
            columns = count[s]
    return unlike


@compiled
def _postorder(parent: Ints) -> Ints:
    """Each state's place in an order in which it comes straight after all its descendants."""
    n = len(parent)
    size = np.ones(n + 1, np.int32)  # the last entry, at −1, is the parent of the roots
    for s in range(n):
        size[parent[s]] += size[s]
    place = np.empty(n, np.int32)
    free = np.full(n + 1, n, np.int32)  # where the places of a state's descendants that are still free end
    for s in range(n - 1, -1, -1):
        place[s] = free[s] = free[parent[s]] - 1
        free[parent[s]] -= size[s]
    return place


@kernel
def _link(
    first: Ints, neighbour: Ints, group: Ints, parent: Ints, end: NDArray[np.int64], linked: Ints, seen: Ints
) -> None:
    """Adds each state to the groups that it will be linked to: those on the way up from its neighbours.

    A group's parent is the first that it is linked to. With no room in `linked`, this only counts.
    """
    for i in range(len(group)):
        seen[group[i]] = -1
        for e in range(first[i] - 1, first[i + 1]):
            j = i if e < first[i] else neighbour[e]
            g = group[j]
            while j <= i and seen[g] != i:
                if len(linked):
                    linked[end[g]] = i
                end[g] = end[g] + 1
                seen[g] = i
                if g != group[i]:
                    parent[g] = i if parent[g] < 0 else parent[g]
                    g = parent[g]
