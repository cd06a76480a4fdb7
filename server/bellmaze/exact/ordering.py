"""Orders in which to remove the states of a chain, so that few new links arise. `links` run both ways."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from bellmaze.exact.reach import Links, search
from bellmaze.exact.rules import SOLVING
from bellmaze.progress import POLL, report

if TYPE_CHECKING:
    from scipy.sparse import csr_array

T = TypeVar("T")

PIECE = 32_000  # states, which scipy orders in some tens of milliseconds. It holds the GIL meanwhile


def dissection(links: "csr_array[np.float64]") -> NDArray[np.intp]:
    """Cuts the states in halves until the pieces suit `minimum_degree`. A cut is removed after its halves."""
    n = links.shape[0]
    if n <= PIECE:
        return minimum_degree(links)
    hub = _hubs(links)
    others = np.flatnonzero(~hub)
    level = _levels(links[others][:, others] if hub.any() else links)
    middle = np.partition(level, len(level) // 2)[len(level) // 2]
    cut = np.append(others[level == middle], np.flatnonzero(hub))
    if len(cut) > 4 * np.sqrt(n):  # not like a grid
        return minimum_degree(links)
    halves = others[level < middle], others[level > middle]
    return np.concatenate([*(half[dissection(links[half][:, half])] for half in halves), cut])


def _levels(links: "csr_array[np.float64]") -> NDArray[np.intp]:
    """Distances from one end of the largest connected part. Each other part is one more level."""
    from scipy.sparse.csgraph import connected_components

    part = connected_components(links, connection="strong")[1]
    arrays = Links(links.indptr.astype(np.int32), links.indices.astype(np.int32))
    states = np.arange(len(part))
    inside = np.argmax(part == np.bincount(part).argmax())
    end = search(arrays, states == inside).argmax()
    distance = search(arrays, states == end)
    return np.where(distance < 0, len(part) + part, distance).astype(np.intp)


def _hubs(links: "csr_array[np.float64]") -> NDArray[np.bool_]:
    return np.asarray(np.diff(links.indptr) > 10 * np.sqrt(links.shape[0]))


def minimum_degree(links: "csr_array[np.float64]") -> NDArray[np.intp]:
    """Hubs, which would slow the search, go last.

    scipy offers the order only as part of a factorisation, so this asks for one that drops everything.
    """
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import spilu

    hub = _hubs(links)
    others = np.flatnonzero(~hub)
    pattern = links[others][:, others] * 1e-9 + eye_array(len(others))
    report(SOLVING)
    factorise = partial(spilu, pattern.tocsc(), 1.0, 1.0, permc_spec="MMD_AT_PLUS_A", relax=1, panel_size=1)
    factors = _aside(factorise) if len(others) > PIECE else factorise()
    report(SOLVING)
    return np.append(others[np.argsort(factors.perm_c)], np.flatnonzero(hub))


def _aside(call: Callable[[], T]) -> T:
    """Makes a long call that cannot report on another thread, so that this one can be called off."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(call)
    pool.shutdown(wait=False)
    while not wait([future], POLL).done:
        report(SOLVING)
    return future.result()
