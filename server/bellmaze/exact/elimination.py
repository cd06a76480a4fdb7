"""The linear system of a Markov chain, solved by removing one state after another.

This is Gaussian elimination in the form of Grassmann, Taksar and Heyman: a pivot is the sum of the
chances of leaving, never 1 minus the chance of staying. With no subtraction, a chain that needs 1e30
steps to end loses no digits, where a general sparse solver loses them all.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.jit import inline, kernel
from bellmaze.world.model import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

RAREST = 1e-250  # where nothing else ends an episode, a way out must not underflow


class Rows(NamedTuple):
    first: NDArray[np.int64]
    column: NDArray[np.uint32]
    entry: Floats


class Elimination:
    """Solves x = b + moves·x, where `leak` is what each row of `moves` lacks to add up to 1."""

    def __init__(self, moves: "csr_array[np.float64]", leak: Floats) -> None:
        n = len(leak)
        self.order = _order(moves)
        moves = moves[self.order][:, self.order]
        rows = Rows(moves.indptr.astype(np.int64), moves.indices.astype(np.uint32), moves.data)
        self.lower, self.upper = (_room(np.zeros(n + 1, np.int64), 2 * moves.nnz + n) for _ in range(2))
        self.pivot, leak = np.empty(n), leak[self.order]
        floor = 0.0 if leak.all() else RAREST
        scratch = np.zeros(n), np.full(n, -1, np.int32), np.empty(n + 1, np.int32)
        done = 0
        while (done := _eliminate(rows, leak, floor, self.lower, self.upper, self.pivot, done, *scratch)) < n:
            self.lower, self.upper = _grown(self.lower), _grown(self.upper)

    def solve(self, b: Floats) -> Floats:
        work, x = b[self.order], np.empty(len(b))
        _substitute(self.lower, self.upper, self.pivot, work)
        x[self.order] = work
        return x


def _room(first: NDArray[np.int64], size: int) -> Rows:
    return Rows(first, np.empty(size, np.uint32), np.empty(size))


def _grown(rows: Rows) -> Rows:
    used, larger = rows.first.max(), _room(rows.first, 3 * len(rows.entry))
    larger.column[:used], larger.entry[:used] = rows.column[:used], rows.entry[:used]
    return larger


def _order(moves: "csr_array[np.float64]") -> NDArray[np.intp]:
    """A minimum-degree order, which keeps the factors sparse. Hubs, which would slow the search, go last.

    scipy offers the order only as part of a factorisation, so this asks for one that drops everything.
    """
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import spilu

    links = (moves + moves.T).tocsr()
    hub = np.diff(links.indptr) > 10 * np.sqrt(links.shape[0])
    others = np.flatnonzero(~hub)
    pattern = links[others][:, others] * 1e-9 + eye_array(len(others))
    factors = spilu(pattern.tocsc(), 1.0, 1.0, permc_spec="MMD_AT_PLUS_A", relax=1, panel_size=1)
    return np.append(others[np.argsort(factors.perm_c)], np.flatnonzero(hub))


@kernel
def _eliminate(
    moves: Rows,
    leak: Floats,
    floor: float,
    lower: Rows,
    upper: Rows,
    pivot: Floats,
    begin: int,
    chance: Floats,
    met: Ints,
    heap: Ints,
) -> int:
    """Reroutes the moves of each state past the earlier states. Returns the row where room ran out."""
    n = len(leak)
    for i in range(begin, n):
        low, high, waiting = lower.first[i], upper.first[i], 0
        if max(low, high) + n > len(upper.entry):
            return i
        rows, k, share, ending = moves, i, 1.0, leak[i]
        met[i] = i
        while True:
            for e in range(np.uint64(rows.first[k]), np.uint64(rows.first[k + 1])):
                j = rows.column[e]
                if met[j] != i:
                    met[j], chance[j] = i, 0.0
                    if j > i:
                        upper.column[high] = j
                        high += 1
                    else:
                        waiting += 1
                        _push(heap, waiting, j)
                chance[j] += share * rows.entry[e]
            if waiting == 0:
                break
            rows, k = upper, _pop(heap, waiting)
            waiting -= 1
            share = chance[k]
            lower.column[low], lower.entry[low] = k, share
            low += 1
            if leak[k]:
                ending += max(share * leak[k], floor)
        leaving = ending
        for e in range(upper.first[i], high):
            upper.entry[e] = max(chance[upper.column[e]], floor)
            leaving += upper.entry[e]
        for e in range(upper.first[i], high):
            upper.entry[e] /= leaving
        pivot[i], leak[i], lower.first[i + 1], upper.first[i + 1] = leaving, ending / leaving, low, high
    return n


@inline
def _push(heap: Ints, size: int, item: int) -> None:
    """Adds to a heap, kept from index 1, that then has `size` items."""
    while size > 1 and heap[size // 2] > item:
        heap[size] = heap[size // 2]
        size //= 2
    heap[size] = item


@inline
def _pop(heap: Ints, size: int) -> int:
    """Takes the least of `size` items."""
    least, last, hole = heap[1], heap[size], 1
    while 2 * hole < size:
        child = 2 * hole + (heap[2 * hole + 1] < heap[2 * hole])
        if heap[child] >= last:
            break
        heap[hole], hole = heap[child], child
    heap[hole] = last
    return int(least)


@kernel
def _substitute(lower: Rows, upper: Rows, pivot: Floats, x: Floats) -> None:
    for i in range(len(x)):
        total = x[i]
        for e in range(np.uint64(lower.first[i]), np.uint64(lower.first[i + 1])):
            total += lower.entry[e] * x[lower.column[e]]
        x[i] = min(max(total / pivot[i], -1e300), 1e300)
    for i in range(len(x) - 1, -1, -1):
        total = x[i]
        for e in range(np.uint64(upper.first[i]), np.uint64(upper.first[i + 1])):
            total += upper.entry[e] * x[upper.column[e]]
        x[i] = total
