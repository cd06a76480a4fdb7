"""The elimination of `elimination.py`, several times as fast on large chains.

Links are taken to run both ways, so that states fall into dense blocks, and rerouting moves past a block is a
matrix product: the left-looking supernodal method. It never subtracts either, but a chance may underflow.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.exact.layout import Layout, Layouts, lay_out
from bellmaze.exact.rules import SOLVING
from bellmaze.jit import inline, kernel
from bellmaze.jit.lanes import Lanes, add_times, filled, load, store
from bellmaze.progress import report
from bellmaze.world.model import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WORK_PER_REPORT = 100_000_000  # products between two reports
LANES = 8
ROWS = 4  # that are rerouted past a wide block together, so that it is read once for them all

Columns = NDArray[np.uint32]
Sparse = tuple[Ints, Ints, Floats]  # first, column and entry of a CSR matrix


class Queues(NamedTuple):
    """Each finished block waits for the next block that it is linked to."""

    head: Ints  # [blocks] one that waits here, or −1
    after: Ints  # [blocks] the next in the same queue
    column: Ints  # [blocks] how many of its columns have been handed on


class Work(NamedTuple):
    given: tuple[Sparse, Sparse]  # the moves into each state, and out of it
    leak: Floats
    column_of: Columns  # [states] in the tables of the block at hand
    scratch: Floats  # [ROWS, states]


class Blocks:
    def __init__(self, moves: "csr_array[np.float64]", leak: Floats, layouts: Layouts | None) -> None:
        from scipy.sparse import diags_array

        # A move to a state with no moves, such as a hole, is one more leak and need not be a link.
        moving = np.diff(moves.indptr) > 0
        self._last_moves = moves @ diags_array(~moving / np.where(moving, 1, leak))
        leak = leak + moves @ ~moving
        moves = moves @ diags_array(moving * 1.0)
        report(SOLVING)
        links = (moves + moves.T).tocsr()
        layout = layouts.covering(links) if layouts else lay_out(links)
        self._layout = layout
        report(SOLVING)
        out = moves[layout.order][:, layout.order]
        leak = leak[layout.order]
        n = len(leak)
        count = len(layout.begin) - 1
        self._tables = np.zeros(layout.table[-1])
        self._pivot = np.empty(n)
        scratch = np.empty((ROWS, n))
        work = Work((_arrays(out.T.tocsr()), _arrays(out)), leak, np.empty(n, np.uint32), scratch)
        queues = Queues(*np.full((3, count), -1, np.int32))
        done = 0
        while done < count:
            report(SOLVING)
            done = _eliminate(layout, self._tables, self._pivot, work, queues, done, WORK_PER_REPORT)

    def solve(self, b: Floats, *, left: bool = False) -> Floats:
        work = (b if left else b + self._last_moves @ b)[self._layout.order]
        x = np.empty(len(b))
        _substitute(self._layout, self._tables, self._pivot, int(left), work)
        x[self._layout.order] = work
        return x + x @ self._last_moves if left else x


def _arrays(matrix: "csr_array[np.float64]") -> Sparse:
    return np.asarray(matrix.indptr, np.int32), np.asarray(matrix.indices, np.int32), matrix.data


@kernel
def _eliminate(
    m: Layout, tables: Floats, pivot: Floats, work: Work, queues: Queues, done: int, budget: int
) -> int:
    """Finishes more blocks with about `budget` products, and returns how many are done."""
    products = 0
    while products < budget and done < len(queues.head):
        begin = m.begin[done]
        end = m.begin[done + 1]
        linked = m.linked[m.first[done] : m.first[done + 1]]
        here = tables[m.table[done] : m.table[done + 1]].reshape(2, end - begin, len(linked))
        for column in range(len(linked)):
            work.column_of[linked[column]] = column
        for side in range(2):
            _load(work.given[side], begin, work.column_of, here[side])
        while queues.head[done] >= 0:
            b = queues.head[done]
            queues.head[done] = queues.after[b]
            column = queues.column[b]
            others = m.linked[m.first[b] : m.first[b + 1]]
            there = tables[m.table[b] : m.table[b + 1]].reshape(2, m.begin[b + 1] - m.begin[b], len(others))
            stop = column
            while stop < len(others) and others[stop] < end:
                stop += 1
            for side in range(2):
                _reroute(there[side], there[1 - side], column, stop, others, work, here[side], begin)
            products += there.size * (stop - column)
            _wait(m, queues, b, stop)
        _remove(here[0], here[1], linked, work, pivot)
        _wait(m, queues, done, end - begin)
        done += 1
    return done


@inline
def _load(given: Sparse, begin: int, column_of: Columns, table: Floats) -> None:
    first, other, chance = given
    for s in range(begin, begin + len(table)):
        for e in range(first[s], first[s + 1]):
            if other[e] > s:
                table[s - begin, column_of[other[e]]] = chance[e]


@inline
def _wait(m: Layout, queues: Queues, b: int, column: int) -> None:
    if m.first[b] + column < m.first[b + 1]:
        later = m.block[m.linked[m.first[b] + column]]
        queues.column[b] = column
        queues.after[b] = queues.head[later]
        queues.head[later] = b


@inline
def _reroute(
    far: Floats, near: Floats, start: int, stop: int, linked: Ints, work: Work, table: Floats, begin: int
) -> None:
    """Gives the states in some columns their ways through a block, to the states after them.

    Their rows are in a `table` that starts with the state `begin`.
    """
    while len(far) >= LANES and start + ROWS <= stop:
        _sum_ways_together(far, near, start, work.scratch)
        for i in range(ROWS):
            _add_ways(far, near, start, linked, work, work.scratch[i], table[linked[start] - begin])
            start += 1
    for column in range(start, stop):
        _sum_ways(far, near, column, work.scratch[0])
        _add_ways(far, near, column, linked, work, work.scratch[0], table[linked[column] - begin])


@inline
def _reroute_inside(far: Floats, near: Floats, own: int, total: Floats) -> None:
    """Gives a state its ways through the earlier states of its own block."""
    after = range(np.uint64(own + 1), np.uint64(far.shape[1]))
    whole = own - own % 4
    row = far[own]
    if whole:
        _sum_ways(far[:own], near, own, total)
        for c in after:
            row[c] += total[c]
    for k in range(whole, own):
        weight = near[k, own]
        for c in after:
            row[c] += weight * far[k, c]


@inline
def _sum_ways(far: Floats, near: Floats, column: int, total: Floats) -> None:
    """The ways from the state in `column` through a block's states, as far as those come in fours."""
    if len(far) < 4:
        return
    after = range(np.uint64(column + 1), np.uint64(far.shape[1]))
    for c in after:
        total[c] = 0.0
    for k in range(0, len(far) - 3, 4):
        w0 = near[k, column]
        w1 = near[k + 1, column]
        w2 = near[k + 2, column]
        w3 = near[k + 3, column]
        for c in after:
            total[c] += (w0 * far[k, c] + w1 * far[k + 1, c]) + (w2 * far[k + 2, c] + w3 * far[k + 3, c])


@inline
def _sum_ways_together(far: Floats, near: Floats, column: int, totals: Floats) -> None:
    """`_sum_ways` for four columns from this one on, rounded alike."""
    for c in range(far.shape[1] - LANES, column + 1 - LANES, -LANES):
        t0 = t1 = t2 = t3 = filled(0.0, LANES)
        for k in range(0, len(far) - 3, 4):
            t0 = _add_four(t0, far, near, k, column, c)
            t1 = _add_four(t1, far, near, k, column + 1, c)
            t2 = _add_four(t2, far, near, k, column + 2, c)
            t3 = _add_four(t3, far, near, k, column + 3, c)
        store(totals, c, t0)
        store(totals, c + totals.shape[1], t1)
        store(totals, c + totals.shape[1] * 2, t2)
        store(totals, c + totals.shape[1] * 3, t3)


@inline
def _add_four(total: Lanes, far: Floats, near: Floats, k: int, column: int, c: int) -> Lanes:
    four = add_times(_two_ways(far, near, k, column, c), 1.0, _two_ways(far, near, k + 2, column, c))
    return add_times(total, 1.0, four)


@inline
def _two_ways(far: Floats, near: Floats, k: int, column: int, c: int) -> Lanes:
    ways = filled(-0.0, LANES)  # adding to −0 is no work
    for i in range(k, k + 2):
        ways = add_times(ways, near[np.uint64(i), np.uint64(column)], load(far, i * far.shape[1] + c, LANES))
    return ways


@inline
def _add_ways(
    far: Floats, near: Floats, column: int, linked: Ints, work: Work, total: Floats, row: Floats
) -> None:
    """Adds the `total` of `_sum_ways` to a row, and the ways through the up to three states left over."""
    left = len(far) % 4
    k = len(far) - left
    w0 = near[k, column] if left > 0 else 0.0
    w1 = near[k + 1, column] if left > 1 else 0.0
    w2 = near[k + 2, column] if left > 2 else 0.0
    for c in range(np.uint64(column + 1), np.uint64(len(linked))):
        at = work.column_of[np.uint32(linked[c])]
        chance = row[at]
        if k:
            chance += total[c]
        if left > 0:
            chance += w0 * far[k, c]
        if left > 1:
            chance += w1 * far[k + 1, c]
        if left > 2:
            chance += w2 * far[k + 2, c]
        row[at] = chance


@inline
def _remove(into: Floats, out: Floats, linked: Ints, work: Work, pivot: Floats) -> None:
    """Removes the states of one block. Its moves `out` become shares of the chance of leaving."""
    for k in range(len(out)):
        _reroute_inside(into, out, k, work.scratch[0])
        _reroute_inside(out, into, k, work.scratch[0])
        s = linked[k]
        after = range(np.uint64(k + 1), np.uint64(len(linked)))
        leaving = work.leak[s]
        for c in after:
            leaving += out[k, c]
        pivot[s] = leaving
        ending = work.leak[s] / leaving
        for c in after:
            out[k, c] /= leaving
            work.leak[np.uint32(linked[c])] += into[k, c] * ending


@kernel
def _substitute(m: Layout, tables: Floats, pivot: Floats, left: int, x: Floats) -> None:
    for s in range(len(x)):
        linked, begin = _row(m, s, left)
        value = x[s] if left else min(max(x[s] / pivot[s], -1e300), 1e300)
        x[s] = value
        for e in linked:
            x[np.uint32(m.linked[e])] += tables[begin + e] * value
    for s in range(len(x) - 1, -1, -1):
        linked, begin = _row(m, s, 1 - left)
        total = x[s]
        for e in linked:
            total += tables[begin + e] * x[np.uint32(m.linked[e])]
        x[s] = total / pivot[s] if left else total


@inline
def _row(m: Layout, s: int, side: int) -> tuple[range, np.uint64]:
    """Where `linked` lists the states after `s`, and how much further on their entries are in the tables."""
    b = m.block[s]
    k = s - m.begin[b]
    low = m.first[b]
    high = m.first[b + 1]
    row = side * (m.begin[b + 1] - m.begin[b]) + k
    return range(np.uint64(low + k + 1), np.uint64(high)), np.uint64(m.table[b] + row * (high - low) - low)
