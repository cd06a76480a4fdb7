"""Fitting one action's values to examples with scikit-learn: by a tree or the nearest neighbours."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation.features import Features
from bellmaze.progress import report
from bellmaze.world.model import Floats, Ints

FITTING = "Fitting"
QUERIES = 8192  # between two reports, at least
DENSE = 64  # up to so many features, scikit-learn is faster on a dense matrix


class Examples(NamedTuple):
    states: NDArray[Any]  # each once
    targets: Floats  # the mean of each state's
    counts: NDArray[Any]


def design_matrix(x: Features) -> Any:
    """[N, F] The features as scikit-learn takes them."""
    matrix = x.matrix().astype(np.float32)
    return matrix.toarray() if x.size <= DENSE else matrix


def fit_tree(rows: Any, examples: Examples, leaves: int) -> tuple[Floats, Ints]:
    """[N] Each state's value, and the number of its leaf."""
    from sklearn import config_context  # type: ignore[import-untyped]
    from sklearn.tree import DecisionTreeRegressor  # type: ignore[import-untyped]

    tree = DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=0)
    # Its checks take longer than a small fit. A sparse matrix needs them, as they convert it.
    with config_context(skip_parameter_validation=True):
        tree.fit(rows[examples.states], examples.targets, examples.counts, check_input=rows.shape[1] > DENSE)
    nodes = tree.apply(rows, check_input=False)
    return tree.tree_.value[nodes, 0, 0], np.cumsum(tree.tree_.children_left < 0)[nodes]


def fit_neighbours(rows: Any, examples: Examples, k: int) -> Floats:
    """[N] The mean target of each state's k nearest examples, weighted by one over their distance.

    scikit-learn's own regressor adds the terms in an order that depends on its version. That changes last
    bits, which decide ties between actions, and so whole runs. Hence the mean is taken here.
    """
    distances, nearest = nearest_neighbours(rows[examples.states], rows, k)
    with np.errstate(divide="ignore"):
        weights = 1 / distances
    at_an_example = np.isinf(weights).any(axis=1)
    weights[at_an_example] = np.isinf(weights[at_an_example])
    return np.asarray((examples.targets[nearest] * weights).sum(axis=1) / weights.sum(axis=1))


def nearest_neighbours(examples: Any, queries: Any, k: int) -> tuple[Floats, NDArray[np.intp]]:
    """[queries, k] The distances and the row numbers of each query's nearest examples."""
    from sklearn.neighbors import NearestNeighbors  # type: ignore[import-untyped]

    search = NearestNeighbors(n_neighbors=min(k, examples.shape[0])).fit(examples)
    found = []
    for rows in np.array_split(np.arange(queries.shape[0]), max(1, queries.shape[0] // QUERIES)):
        report(FITTING)
        found.append(search.kneighbors(queries[rows[0] : rows[-1] + 1]))
    distances, nearest = zip(*found, strict=True)
    return np.concatenate(distances), np.concatenate(nearest)
