"""A pair of arrays (P, R) as pymdptoolbox has them, read as a graph.

P is [action, state, next state]. R is [state], [state, action] or [action, state, next state].
Wherever there is a matrix for each action, it may be sparse.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from bellmaze.errors import InputError
from bellmaze.formats.lines import READING
from bellmaze.progress import report
from bellmaze.world.document import SUM_TOLERANCE
from bellmaze.world.limits import MAX_GRAPH_ACTIONS, MAX_GRAPH_STATES

MAX_CHANCES = 1_000_000  # entries of P above 0


def read(P: Any, R: Any) -> dict[str, Any]:
    transitions = _transitions(P)
    rewards = _rewards(R, transitions)
    states: dict[str, dict[str, Any]] = {str(s): {} for s in range(transitions[0].shape[0])}
    names = np.array(list(states), object)
    for a, (matrix, paid) in enumerate(zip(transitions, rewards, strict=True)):
        report(READING)
        outcomes = list(zip(matrix.data.tolist(), names[matrix.indices], paid.tolist(), strict=True))
        for actions, begin, end in zip(states.values(), matrix.indptr, matrix.indptr[1:], strict=False):
            actions[str(a)] = outcomes[begin:end]
    # The toolbox has no terminal states. It ends an episode in a state that is never left and pays nothing.
    ends = [s for s, actions in states.items() if all(listed == [(1, s, 0)] for listed in actions.values())]
    if len(ends) < len(states):
        states |= {state: {} for state in ends}
    return {"states": states}


def _transitions(P: Any) -> list[csr_array]:
    if len(P) > MAX_GRAPH_ACTIONS:
        raise InputError(f"P: it has {len(P):,} actions; the limit is {MAX_GRAPH_ACTIONS}. P is [a, s, s′]")
    matrices: list[csr_array] = []
    for a, given in enumerate(P):
        matrix = _matrix(given, f"P[{a}]")
        size = (matrices or [matrix])[0].shape[0]
        if matrix.shape != (size, size):
            raise InputError(
                f"P[{a}]: its shape is {matrix.shape}, but P should be [action, state, next state]. "
                "If yours is [state, action, next state], pass P.transpose(1, 0, 2)"
            )
        matrices.append(matrix)
        if sum(matrix.nnz for matrix in matrices) > MAX_CHANCES:
            raise InputError(f"P: it has more than {MAX_CHANCES:,} chances above 0, which is the limit")
        totals = matrix.sum(axis=1)
        for s in np.flatnonzero(~(abs(totals - 1) <= SUM_TOLERANCE))[:1]:
            raise InputError(f"P[{a}][{s}]: the probabilities add up to {totals[s]:.6g}, not 1")
    return matrices


def _matrix(given: Any, place: str) -> csr_array:
    """A copy with one entry for each place that is not 0."""
    array: Any = given if issparse(given) else _numbers(given, place)
    if array.ndim != 2:
        raise InputError(f"{place}: should be a matrix with a row and a column for each state")
    if max(array.shape) > MAX_GRAPH_STATES:
        raise InputError(f"{place}: it has {max(array.shape):,} states; the limit is {MAX_GRAPH_STATES:,}")
    matrix: csr_array = csr_array(array, dtype=float, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def _rewards(R: Any, transitions: list[csr_array]) -> list[Any]:
    """For each action, the reward of each entry of its matrix."""
    n_actions = len(transitions)
    n_states = transitions[0].shape[0]
    sources = [np.repeat(np.arange(n_states), np.diff(matrix.indptr)) for matrix in transitions]
    if _is_matrix_for_each_action(R):
        matrices = [_matrix(given, f"R[{a}]") for a, given in enumerate(R)]
        shape = (len(matrices), *min(matrix.shape for matrix in matrices))
        if shape[0] == n_actions and all(matrix.shape == (n_states, n_states) for matrix in matrices):
            triples = zip(matrices, sources, transitions, strict=True)
            return [paid[states, matrix.indices] for paid, states, matrix in triples]
    else:
        table: Any = R if issparse(R) else _numbers(R, "R")
        shape = table.shape
        if shape in ((n_states,), (n_states, 1), (n_states, n_actions)):
            table = table if isinstance(table, np.ndarray) else table.toarray()
            table = np.broadcast_to(table.reshape(n_states, -1), (n_states, n_actions))
            return [table[states, a] for a, states in enumerate(sources)]
    raise InputError(
        f"R: its shape is {shape}, but with {n_states} states and {n_actions} actions it should be "
        f"({n_states},), ({n_states}, {n_actions}) or ({n_actions}, {n_states}, {n_states})"
    )


def _is_matrix_for_each_action(R: Any) -> bool:
    is_listed = isinstance(R, list | tuple) or (isinstance(R, np.ndarray) and R.ndim > 0)
    return is_listed and len(R) > 0 and (issparse(R[0]) or _numbers(R[0], "R").ndim == 2)


def _numbers(given: Any, place: str) -> Any:
    try:
        return np.asarray(given, float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{place}: should be an array of numbers, with rows of one length") from None
