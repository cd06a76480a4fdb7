"""The best values and the greedy policy of a whole table of action values."""

import numpy as np

from bellmaze.algorithms.core.arrays import unsigned
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats

ROUNDING = 1e-12  # values that differ by less than this share of their size are tied


def best_of(q: Floats, allowed: Flags) -> Floats:
    """[N] The highest action value of each state; 0 where there is no action."""
    best = np.empty(len(q))
    _fill_best(np.ascontiguousarray(q, np.float64), np.ascontiguousarray(allowed), best)
    return best


def greedy(q: Floats, allowed: Flags, accuracy: float = 0) -> Floats:
    """[N, A] Equal probabilities for the actions within rounding, or within `accuracy`, of the best."""
    policy = np.empty(q.shape)
    _fill_greedy(np.ascontiguousarray(q, np.float64), np.ascontiguousarray(allowed), float(accuracy), policy)
    return policy


@kernel
def _fill_best(q: Floats, allowed: Flags, best: Floats) -> None:
    n = q.shape[1]
    for s in range(len(q)):
        # Here and below, the usual four actions are passed as a constant, so the compiler unrolls the loops.
        best[s] = _best(q[s], allowed[s], unsigned(4)) if n == 4 else _best(q[s], allowed[s], n)


@kernel
def _fill_greedy(q: Floats, allowed: Flags, accuracy: float, policy: Floats) -> None:
    for s in range(len(q)):
        if q.shape[1] == 4:
            share_among_best(q[s], allowed[s], unsigned(4), accuracy, policy[s])
        else:
            share_among_best(q[s], allowed[s], q.shape[1], accuracy, policy[s])


@inline
def _best(q: Floats, allowed: Flags, n: int) -> float:
    best = -np.inf
    for a in range(n):
        value = q[a] if allowed[a] else -np.inf
        best = value if value > best else best
    return best if best > -np.inf else 0.0


@inline
def share_among_best(q: Floats, allowed: Flags, n: int, accuracy: float, policy: Floats) -> None:
    """One state's row of `greedy`."""
    best = _best(q, allowed, n)
    least = best - ROUNDING * abs(best) - accuracy
    ties = 0
    for a in range(n):
        ties += allowed[a] & (q[a] >= least)
    share = 1 / max(ties, 1)
    for a in range(n):
        policy[a] = share * (allowed[a] & (q[a] >= least))
