"""The linear model that fits weighted targets best."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation.features import Features
from bellmaze.world.model import Floats

RIDGE = 1e-9  # of the largest count. Where the data leave weights open, it keeps the values near `level`


def least_squares(
    x: Features, states: NDArray[Any], targets: Floats, counts: NDArray[Any], level: float
) -> Floats:
    """[N] The values of the w that minimises Σ count × (target − w · x(state))²."""
    from scipy.sparse import diags_array, eye_array
    from scipy.sparse.linalg import spsolve

    rows = x.matrix(states)
    weighted = rows.T @ diags_array(counts / counts.max())
    normal = weighted @ rows + RIDGE * eye_array(x.size)
    return np.asarray(level + x.matrix() @ spsolve(normal.tocsc(), weighted @ (targets - level)))


def grouped(keys: NDArray[Any], numbers: Floats) -> tuple[NDArray[Any], Floats, NDArray[Any]]:
    """The distinct keys, the mean of the numbers of each, and how many it has."""
    counts = np.bincount(keys)
    present = np.flatnonzero(counts)
    return present, np.bincount(keys, numbers)[present] / counts[present], counts[present]
