"""The linear system of a Markov chain, by the method that suits its shape.

Elimination suits mazes and whatever else falls apart at a few cuts. In a tangled graph, where every
state is a few moves from every other, it takes cubic time, and there a Krylov method needs few rounds.
"""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bellmaze.exact.elimination import Elimination
from bellmaze.world.limits import MAX_GRAPH_STATES
from bellmaze.world.model import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

CROWD = 1000  # more states than ten moves can reach on a grid


class System:
    """Solves x = b + moves·x, where `leak` is what each row of `moves` lacks to add up to 1."""

    def __init__(self, moves: "csr_array[np.float64]", leak: Floats) -> None:
        self._moves, self._leak, self._iterating = moves, leak, _tangled(moves)

    def solve(self, b: Floats) -> Floats:
        if self._iterating and (x := _iterate(self._moves, b)) is not None:
            return x
        self._iterating = False
        return self._elimination.solve(b)

    @cached_property
    def _elimination(self) -> Elimination:
        return Elimination(self._moves, self._leak)


def traffic(moves: "csr_array[np.float64]") -> Floats:
    """Roughly in proportion to how often each state is visited, within each recurrent class."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import spsolve

    arrivals, ones = (1 - 1e-8) * moves.T.tocsr(), np.ones(moves.shape[0])
    if _tangled(moves) and (visits := _iterate(arrivals, ones)) is not None:
        return visits
    return np.asarray(spsolve((eye_array(len(ones)) - arrivals).tocsc(), ones), np.float64)


def _tangled(moves: "csr_array[np.float64]") -> bool:
    from scipy.sparse.csgraph import dijkstra

    if not CROWD < moves.shape[0] <= MAX_GRAPH_STATES:
        return False
    busiest = int(np.bincount(moves.indices, minlength=1).argmax())
    near = dijkstra(moves, directed=False, indices=[busiest], unweighted=True, limit=10)
    return bool(np.isfinite(near).sum() > CROWD)


def _iterate(moves: "csr_array[np.float64]", b: Floats) -> Floats | None:
    """The solution, if BiCGSTAB soon brings its residual down to rounding."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import bicgstab

    system, x, residual = eye_array(len(b), format="csr") - moves, np.zeros(len(b)), b
    with np.errstate(all="ignore"):
        for _ in range(6):
            size = np.abs(residual).max()
            if size <= min(2e-15 * np.abs(x).max(), 1e-4 * np.abs(b).max()):
                return x
            x += size * bicgstab(system, residual / size, rtol=1e-8, maxiter=200)[0]
            residual = b - system @ x
    return None
