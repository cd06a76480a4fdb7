"""The linear system of a Markov chain, solved by removing one state after another.

This is Gaussian elimination in the form of Grassmann, Taksar and Heyman: a pivot is the sum of the
chances of leaving, never 1 minus the chance of staying. With no subtraction, a chain that needs 1e30
steps to end loses no digits, where a general sparse solver loses them all.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.exact.ordering import minimum_degree
from bellmaze.exact.rules import SOLVING
from bellmaze.jit import inline, kernel
from bellmaze.progress import report
from bellmaze.world.model import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

RAREST = 1e-250  # where nothing else ends an episode, a way out must not underflow
WORK_PER_REPORT = 100_000_000  # products between two reports


class Rows(NamedTuple):
    first: NDArray[np.int64]
    column: NDArray[np.uint32]
    entry: Floats


class Elimination:
    def __init__(self, moves: "csr_array[np.float64]", leak: Floats) -> None:
        n = len(leak)
        order = minimum_degree((moves + moves.T).tocsr())
        self._order = order
        moves = moves[order][:, order]
        rows = Rows(moves.indptr.astype(np.int64), moves.indices.astype(np.uint32), moves.data)
        lower, upper = (_empty_rows(np.zeros(n + 1, np.int64), 2 * moves.nnz + n) for _ in range(2))
        pivot = np.empty(n)
        leak = leak[order]
        floor = 0.0 if leak.all() else RAREST
        scratch = np.zeros(n), np.full(n, -1, np.int32), np.empty(n + 1, np.int32)
        budget = WORK_PER_REPORT
        done = 0
        while (done := _eliminate(rows, leak, floor, lower, upper, pivot, done, budget, *scratch)) < n:
            report(SOLVING)
            lower = _with_free_row(lower, done)
            upper = _with_free_row(upper, done)
        self._factors = lower, upper, pivot

    def solve(self, b: Floats, *, left: bool = False) -> Floats:
        work = b[self._order]
        x = np.empty(len(b))
        (_substitute_left if left else _substitute)(*self._factors, work)
        x[self._order] = work
        return x


def _empty_rows(first: NDArray[np.int64], size: int) -> Rows:
    return Rows(first, np.empty(size, np.uint32), np.empty(size))


def _with_free_row(rows: Rows, done: int) -> Rows:
    """The same rows, in arrays that are long enough for one more."""
    used = rows.first[done]
    if used + len(rows.first) <= len(rows.entry):
        return rows
    larger = _empty_rows(rows.first, 3 * len(rows.entry))
    larger.column[:used] = rows.column[:used]
    larger.entry[:used] = rows.entry[:used]
    return larger


@kernel
def _eliminate(
    moves: Rows,
    leak: Floats,
    floor: float,
    lower: Rows,
    upper: Rows,
    pivot: Floats,
    begin: int,
    budget: int,
    chance: Floats,
    met: Ints,
    heap: Ints,
) -> int:
    """Reroutes the moves of each state past the earlier states. Returns the row to go on from."""
    n = len(leak)
    products = 0
    for i in range(begin, n):
        low = lower.first[i]
        high = upper.first[i]
        waiting = 0
        if low + n > len(lower.entry) or high + n > len(upper.entry) or products > budget:
            return i
        rows = moves
        k = i
        share = 1.0
        ending = leak[i]
        met[i] = i
        while True:
            products += rows.first[k + 1] - rows.first[k]
            for e in range(np.uint64(rows.first[k]), np.uint64(rows.first[k + 1])):
                j = rows.column[e]
                if met[j] != i:
                    met[j] = i
                    chance[j] = 0.0
                    if j > i:
                        upper.column[high] = j
                        high += 1
                    else:
                        waiting += 1
                        _push(heap, waiting, j)
                chance[j] += share * rows.entry[e]
            if waiting == 0:
                break
            rows = upper
            k = _pop(heap, waiting)
            waiting -= 1
            share = chance[k]
            lower.column[low] = k
            lower.entry[low] = share
            low += 1
            if leak[k]:
                ending += max(share * leak[k], floor)
        leaving = ending
        for e in range(upper.first[i], high):
            upper.entry[e] = max(chance[upper.column[e]], floor)
            leaving += upper.entry[e]
        for e in range(upper.first[i], high):
            upper.entry[e] /= leaving
        pivot[i] = leaving
        leak[i] = ending / leaving
        lower.first[i + 1] = low
        upper.first[i + 1] = high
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
    least = heap[1]
    last = heap[size]
    hole = 1
    while 2 * hole < size:
        child = 2 * hole + (heap[2 * hole + 1] < heap[2 * hole])
        if heap[child] >= last:
            break
        heap[hole] = heap[child]
        hole = child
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


@kernel
def _substitute_left(lower: Rows, upper: Rows, pivot: Floats, x: Floats) -> None:
    """Like the elimination itself, this never subtracts, and so keeps the digits of rare events."""
    for i in range(len(x)):
        for e in range(upper.first[i], upper.first[i + 1]):
            x[upper.column[e]] += x[i] * upper.entry[e]
    for i in range(len(x) - 1, -1, -1):
        x[i] = min(x[i] / pivot[i], 1e300)
        for e in range(lower.first[i], lower.first[i + 1]):
            x[lower.column[e]] += x[i] * lower.entry[e]
