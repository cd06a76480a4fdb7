"""Matrix products whose first factor is a layer's activations, of which more than half are 0 as a rule.

Passing over those halves the time. Each sum has the order and the rounding that OpenBLAS gives it, so the
result does not depend on which of the two does the work.
"""

import numpy as np

from bellmaze.algorithms.core.arrays import unsigned
from bellmaze.jit import compiled, inline
from bellmaze.jit.lanes import add_times_fused, filled, load, store
from bellmaze.world.model import Floats

COLUMNS = 32  # of the result, that are summed at once
LONGEST = 128  # terms in a sum. BLAS cuts longer ones into parts


@compiled
def product(h: Floats, other: Floats, out: Floats) -> None:
    """out ← h·other"""
    n = len(h)
    # OpenBLAS sums an odd last row in another order, so the last three are left to it.
    own = max(0, n - 3 * (n % 2)) if _suits(other) else 0
    if own:
        _sparse_product(h.ravel(), h.shape[1], 1, other, out[:own])
    if own < n:
        np.dot(h[own:], other, out[own:])


@compiled
def transposed_product(h: Floats, other: Floats, out: Floats) -> None:
    """out ← hᵀ·other"""
    if _suits(other) and h.shape[1] % 2 == 0:
        _sparse_product(h.ravel(), 1, h.shape[1], other, out)
    else:
        np.dot(h.T, other, out)


@inline
def _suits(other: Floats) -> bool:
    return len(other) <= LONGEST and other.shape[1] % COLUMNS == 0


@compiled
def _sparse_product(h: Floats, row_step: int, term_step: int, other: Floats, out: Floats) -> None:
    """out[i] ← Σ over k of h[i × row_step + k × term_step] × other[k]"""
    width = other.shape[1]
    factors = np.empty(len(other))
    rows = np.empty(len(other), np.int64)  # where they begin in `other`
    for i in range(len(out)):
        count = 0
        for k in range(len(other)):
            factor = h[unsigned(i * row_step + k * term_step)]
            factors[unsigned(count)] = factor
            rows[unsigned(count)] = k * width
            count += factor != 0
        for column in range(0, width, COLUMNS):
            total = filled(0.0, COLUMNS)
            for k in range(count):
                total = add_times_fused(total, factors[k], load(other, rows[k] + column, COLUMNS))
            store(out, i * width + column, total)
