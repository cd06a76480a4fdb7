"""The linear system of a Markov chain, by the method that suits its shape.

Elimination suits mazes and whatever else falls apart at a few cuts. Where every state is a few moves
from every other, it takes cubic time. A Krylov method needs few rounds there.
"""

from typing import TYPE_CHECKING

import numpy as np

from bellmaze.exact.blocks import Blocks
from bellmaze.exact.elimination import Elimination
from bellmaze.exact.layout import Layouts
from bellmaze.exact.rules import SOLVING
from bellmaze.progress import report
from bellmaze.world.lazy import lazy
from bellmaze.world.limits import MAX_GRAPH_STATES
from bellmaze.world.model import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

CROWD = 1000  # more states than ten moves can reach on a grid
# From so many states or so many moves on, elimination goes by blocks.
LARGE = 3000
DENSE = 200_000
FADING = 1e-8  # a leak so slight that visits are nearly in proportion to the stationary distribution
SOON = 1e7  # steps. A residual adds up over an episode, so in a longer one even rounding would show
SAFE = 1e200  # steps; in a shorter episode, a chance that underflows makes no difference


class System:
    """`leak` is what each row of `moves` lacks to add up to 1. Policies of one world share `layouts`."""

    def __init__(self, moves: "csr_array[np.float64]", leak: Floats, layouts: Layouts | None = None) -> None:
        self._moves = moves
        self._leak = leak
        self._iterating = _densely_connected(moves) and (leak.min() >= FADING or _ends_soon(moves))
        self._layouts = layouts

    def solve(self, b: Floats, *, left: bool = False) -> Floats:
        """x = b + moves·x. From the left, x = b + x·moves: how often each state is visited, starting by b."""
        report(SOLVING)
        if not b.any():
            return np.zeros(len(b))
        if self._iterating and (x := _iterate(self._moves.T.tocsr() if left else self._moves, b)) is not None:
            return x
        self._iterating = False
        return self._elimination.solve(b, left=left)

    @lazy
    def _elimination(self) -> Blocks | Elimination:
        moves = self._moves
        leak = self._leak
        if len(leak) >= LARGE or moves.nnz >= DENSE:
            blocks = Blocks(moves, leak, self._layouts)
            if leak.all() or (np.abs(blocks.solve(np.ones(len(leak)))) < SAFE).all():
                return blocks
        return Elimination(moves, leak)


def rough_visits(moves: "csr_array[np.float64]") -> Floats:
    """Roughly in proportion to how often each state is visited, within each recurrent class."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import spsolve

    moves = (1 - FADING) * moves
    ones = np.ones(moves.shape[0])
    if len(ones) > CROWD:
        return System(moves, FADING * ones).solve(ones, left=True)
    return np.asarray(spsolve((eye_array(len(ones)) - moves.T.tocsr()).tocsc(), ones), np.float64)


def _densely_connected(moves: "csr_array[np.float64]") -> bool:
    from scipy.sparse.csgraph import dijkstra

    if not CROWD < moves.shape[0] <= MAX_GRAPH_STATES:
        return False
    busiest = int(np.bincount(moves.indices, minlength=1).argmax())
    near = dijkstra(moves, directed=False, indices=[busiest], unweighted=True, limit=10)
    return bool(np.isfinite(near).sum() > CROWD)


def _ends_soon(moves: "csr_array[np.float64]") -> bool:
    steps = _iterate(moves, np.ones(moves.shape[0]))
    return steps is not None and bool(np.abs(steps).max() < SOON)


def _iterate(moves: "csr_array[np.float64]", b: Floats) -> Floats | None:
    """The solution, if BiCGSTAB soon brings its residual down to rounding."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import bicgstab

    def report_progress(_: object) -> None:
        report(SOLVING)

    system = eye_array(len(b), format="csr") - moves
    x = np.zeros(len(b))
    residual = b
    with np.errstate(all="ignore"):
        for _ in range(6):
            size = np.abs(residual).max()
            if size <= min(2e-15 * np.abs(x).max(), 1e-4 * np.abs(b).max()):
                return x
            x += size * bicgstab(system, residual / size, rtol=1e-8, maxiter=200, callback=report_progress)[0]
            residual = b - system @ x
    return None
