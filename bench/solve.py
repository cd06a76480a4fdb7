"""`solve` beside the fastest method of QuantEcon's DiscreteDP, at the same accuracy."""

from collections.abc import Iterator
from functools import partial
from timeit import timeit
from typing import Any

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.ndimage import label
from scipy.sparse import csr_matrix

import bellmaze
from bellmaze.world.model import Model
from bellmaze.world.world import World
from bench.common import Row, best_times, random_maze

# With each, its limit of rounds. Policy iteration can swap tied actions for ever, and has long lost by 50.
METHODS = {"value_iteration": 100_000, "modified_policy_iteration": 100_000, "policy_iteration": 50}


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


def connected_mazes(side: int) -> Iterator[World]:
    """Mazes as people draw them, with no sealed pocket. One such pocket would slow the peer severalfold."""
    for seed in range(3):
        maze = random_maze(side, seed)
        cells = np.array([list(row) for row in maze["rows"]])
        regions = label(cells != "#")[0]
        cells[regions != regions[0, 0]] = "#"
        yield bellmaze.load(maze | {"rows": ["".join(row) for row in cells]})
    for kind in ("braided", "rooms"):
        yield bellmaze.generate(kind, side - 1, side - 1).replace(slip=0.2, gamma=0.99)


def worst_of(side: int) -> Row:
    return min((compare(world, side) for world in connected_mazes(side)), key=lambda row: row.ratio or 0)


def compare(world: World, side: int) -> Row:
    peer, ours = peer_problem(world.model), bellmaze.solve(world).values[world.model.is_state]
    jobs, seconds = {}, {}
    for method, limit in METHODS.items():
        peer.solve(method, max_iter=2)  # compiles
        jobs[method] = partial(peer.solve, method, epsilon=2e-6, max_iter=limit)
        seconds[method] = timeit(jobs[method], number=1)
    fastest = min(seconds, key=seconds.__getitem__)
    np.testing.assert_allclose(ours, jobs[fastest]().v, rtol=0, atol=1e-6)
    mine, theirs = best_times(partial(bellmaze.solve, world), jobs[fastest], repeats=500 // side)
    return Row(
        f"solve {side}×{side}, worst of 5 mazes",
        mine * 1e3,
        "ms",
        theirs * 1e3,
        f"QuantEcon {fastest}",
        target=2,
    )


def hard_worlds() -> dict[str, dict[str, Any]]:
    """Worlds in which sweeps settle slowly, so that policies are evaluated by elimination."""
    maze = random_maze(200)
    room = [row.replace("#", ".") for row in maze["rows"]]
    lake = {"rows": [row.replace("#", "H") for row in maze["rows"]], "tiles": {"H": {"terminal": True}}}
    free = {"gamma": 1, "step_reward": 0}
    return {
        "open room, free steps, γ 1": maze | free | {"rows": room},
        "frozen lake, γ 1": lake | free | {"slip": 2 / 3},
    }


def measure() -> Iterator[Row]:
    yield from map(worst_of, (50, 200))
    for name, document in hard_worlds().items():
        world = bellmaze.load(document)
        for work in (bellmaze.solve, bellmaze.evaluate):
            yield Row(f"{work.__name__} 200×200 {name}", best_times(partial(work, world), repeats=1)[0] * 1e3)


if __name__ == "__main__":
    for result in measure():
        print(result)
