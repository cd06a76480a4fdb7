"""Where a chain spends the long run: its closed classes, their periods and their stationary distributions."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components, dijkstra

from bellmaze.exact.linear import System
from bellmaze.exact.longrun import anchors_of
from bellmaze.exact.rules import Rules
from bellmaze.progress import report
from bellmaze.world.model import Floats

TRANSIENT = -1
FOLLOWING = "Following the chain"


class Classes:
    """Each closed class has an anchor: its most visited state, to which every path in it keeps returning.

    With the chain stopped at the anchors, one linear system gives both the visits to each state on a cycle
    from an anchor back to it, and the chance that a path meets each anchor first.
    """

    def __init__(self, moves: "csr_array[np.float64]") -> None:
        first = np.asarray(moves.indptr, np.int32)
        target = np.asarray(moves.indices, np.int32)
        component = connected_components(moves, connection="strong")[1]
        self.anchors = np.flatnonzero(anchors_of(Rules(1, first, target, moves.data, np.zeros(moves.nnz))))
        numbers = np.full(component.max() + 1, TRANSIENT)
        numbers[component[self.anchors]] = np.arange(len(self.anchors))
        self.label = numbers[component]  # of each state's class
        closed = self.label != TRANSIENT
        self.sizes = np.bincount(self.label[closed])

        # Two ways from an anchor to one state differ in length by a multiple of the period.
        report(FOLLOWING)
        source = np.repeat(np.arange(len(closed), dtype=np.int32), np.diff(first))
        level = dijkstra(moves, indices=self.anchors, unweighted=True, min_only=True)
        in_class = closed[source]
        source = source[in_class]
        target = target[in_class]
        self.periods = np.zeros(len(self.anchors), np.int64)
        np.gcd.at(self.periods, self.label[source], (level[source] + 1 - level[target]).astype(np.int64))

        report(FOLLOWING)
        stopped = np.zeros(len(closed))
        stopped[self.anchors] = 1
        self._system = System((diags_array(1 - stopped) @ moves).tocsr(), stopped)
        cycle_visits = np.maximum(self._system.solve(moves[self.anchors].sum(axis=0), left=True), 0) * closed
        # Each class's own stationary distribution, side by side.
        self.shares: Floats = cycle_visits / np.bincount(self.label[closed], cycle_visits[closed])[self.label]

    def long_run(self, start: Floats) -> Floats:
        """The share of time in each state, averaged over all paths from `start`."""
        entered = np.maximum(self._system.solve(start, left=True)[self.anchors], 0)
        return np.asarray(self.shares * (entered / entered.sum())[self.label])

    def explain(self) -> str:
        count = len(self.anchors)
        absorbing = int((self.sizes == 1).sum())
        transient = int((self.label == TRANSIENT).sum())
        if absorbing == count == 1 and transient:
            text = "Absorbing: one state, once entered, is never left, and every path ends up there."
        elif absorbing == count > 1:
            text = (
                f"Absorbing: {count:,} states, once entered, are never left. Each path ends up in one of "
                "them, so the long run depends on the start and on luck."
            )
        elif count > 1:
            text = (
                f"Reducible: {count:,} groups of states, once entered, are never left. Each has its own "
                "stationary distribution, so the long run depends on the start and on luck."
            )
        elif transient:
            text = (
                f"Reducible: every path ends up among the same {self.sizes[0]:,} states, and leaves the "
                "rest for good. There is one stationary distribution."
            )
        else:
            text = "Irreducible: every state leads to every other, so there is one stationary distribution."
        period = int(self.periods.max())
        if period > 1:
            return (
                f"{text} Periodic: {'some states come' if count > 1 else 'a state comes'} round only "
                f"after a multiple of {period:,} steps. The distribution can cycle for ever, but its "
                "average over time settles."
            )
        return text if transient or count > 1 else f"{text} With no period, every start is drawn toward it."
