"""How often a chain visits each state before it stops: the solver's linear system, read from the left."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from bellmaze.exact.elimination import Elimination, Rows
from bellmaze.exact.linear import System
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Visits(System):
    """Solves x = b + x·moves, where `leak` is what each row of `moves` lacks to add up to 1."""

    def __init__(self, moves: "csr_array[np.float64]", leak: Floats) -> None:
        super().__init__(moves.T.tocsr(), leak)

    @cached_property
    def _elimination(self) -> Elimination:
        return _FromTheLeft(self._moves.T.tocsr(), self._leak)


class _FromTheLeft(Elimination):
    def solve(self, b: Floats) -> Floats:
        work, x = b[self.order], np.empty(len(b))
        _hand_on(self.lower, self.upper, self.pivot, work)
        x[self.order] = work
        return x


@kernel
def _hand_on(lower: Rows, upper: Rows, pivot: Floats, x: Floats) -> None:
    """Like the elimination itself, this never subtracts, and so keeps the digits of rare events."""
    for i in range(len(x)):
        for e in range(upper.first[i], upper.first[i + 1]):
            x[upper.column[e]] += x[i] * upper.entry[e]
    for i in range(len(x) - 1, -1, -1):
        x[i] = min(x[i] / pivot[i], 1e300)
        for e in range(lower.first[i], lower.first[i + 1]):
            x[lower.column[e]] += x[i] * lower.entry[e]
