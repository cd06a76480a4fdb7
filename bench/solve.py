"""`solve` beside the fastest method of QuantEcon's DiscreteDP, at the same accuracy."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix

import bellmaze
from bellmaze.world.model import Model
from bench.common import Row, best_times, random_maze

METHODS = ("value_iteration", "policy_iteration", "modified_policy_iteration")
PATIENCE = 300  # rounds of policy iteration, which can swap tied actions for ever


def peer_problem(model: Model) -> DiscreteDP:
    """The sparse state-action form, without the walls. A terminal state stays put for no reward."""
    states = np.flatnonzero(model.is_state)
    rank = np.cumsum(model.is_state) - 1
    pairs = [(s, a) for s in states for a in np.flatnonzero(model.allowed[s]).tolist() or [0]]
    outcomes = [(i, *o) for i, (s, a) in enumerate(pairs) for o in model.outcomes(s, a) or [(1.0, s, 0.0)]]
    row, p, reached, r = map(np.array, zip(*outcomes, strict=True))
    moves = csr_matrix((p, (row, rank[reached])), shape=(len(pairs), len(states)))
    state, action = np.transpose(pairs)
    return DiscreteDP(np.bincount(row, p * r), moves, model.gamma, rank[state], action)


def compare(side: int) -> Row:
    world = bellmaze.load(random_maze(side))
    peer, ours = peer_problem(world.model), bellmaze.solve(world).values[world.model.is_state]
    jobs = {}
    for method in METHODS:
        limit = PATIENCE if method == "policy_iteration" else 100_000
        jobs[method] = partial(peer.solve, method, epsilon=2e-6, max_iter=limit)
        np.testing.assert_allclose(ours, jobs[method]().v, rtol=0, atol=1e-6)
    fastest = list(jobs)[np.argmin(best_times(*jobs.values(), repeats=1))]
    mine, theirs = best_times(partial(bellmaze.solve, world), jobs[fastest], repeats=2000 // side)
    return Row(f"solve {side}×{side}", mine * 1e3, "ms", theirs * 1e3, f"QuantEcon {fastest}", target=4)


def measure() -> Iterator[Row]:
    yield from map(compare, (50, 200))


if __name__ == "__main__":
    for result in measure():
        print(result)
