"""`solve` beside QuantEcon's DiscreteDP at its best and at the same accuracy, and on the hardest worlds."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from time import process_time
from typing import Any

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.ndimage import label
from scipy.sparse import csr_matrix

import bellmaze
from bellmaze.world.generators import KINDS
from bellmaze.world.model import Model
from bellmaze.world.world import World
from bench.common import Row, best_times, random_maze
from bench.features import shapes

RATIO = 6
LAKE_SECONDS = 5
# Each is given with its limit of rounds. Policy iteration can swap tied actions for ever, and 10 rounds of it
# take longer than the others need in all. The other methods and forms are dense, and far slower.
METHODS: dict[str, dict[str, Any]] = {
    "value iteration": {"method": "vi", "max_iter": 100_000},
    "policy iteration": {"method": "pi", "max_iter": 10},
} | {f"modified policy iteration, k {k}": {"method": "mpi", "k": k, "max_iter": 100_000} for k in (5, 10, 20)}


def peer_problem(model: Model) -> DiscreteDP:
    """The sparse state-action form, without the walls. A terminal state stays put for no reward."""
    d = model.dynamics
    n_pairs = len(d.first) - 1
    ending = np.flatnonzero(model.is_state & ~model.acting)
    pair = np.append(np.repeat(np.arange(n_pairs), np.diff(d.first)), ending * len(model.actions))
    prob = np.append(d.prob, np.ones(len(ending)))
    pairs, row = np.unique(pair, return_inverse=True)
    state, action = np.divmod(pairs, len(model.actions))
    rank = np.cumsum(model.is_state) - 1
    moves = csr_matrix((prob, (row, rank[np.append(d.next, ending)])))
    reward = np.bincount(row, prob * np.append(d.reward, np.zeros(len(ending))))
    return DiscreteDP(reward, moves, model.gamma, rank[state], action)


def connected_mazes(side: int) -> Iterator[tuple[str, World]]:
    """Mazes as people draw them, with no sealed pocket. One such pocket would slow the peer severalfold."""
    drawn = {kind: bellmaze.generate(kind, side, side, seed=side).to_dict()["rows"] for kind in KINDS}
    drawn |= {name: shapes(side)[name] for name in ("open room", "corridor")}
    for (kind, rows), slip, gamma in product(drawn.items(), (0, 0.2), (0.9, 0.99)):
        yield f"{kind}, slip {slip}, γ {gamma}", bellmaze.load({"rows": rows, "slip": slip, "gamma": gamma})


def against_the_peer(side: int) -> Iterator[Row]:
    rows = sorted((compare(*maze, side) for maze in connected_mazes(side)), key=lambda row: row.ratio or 0)
    for title, row in ("worst", rows[0]), ("next", rows[1]), ("median", rows[len(rows) // 2]):
        yield row._replace(what=f"solve {side}×{side}, {title} of {len(rows)}: {row.what}")


def compare(name: str, world: World, side: int) -> Row:
    def our_turn() -> None:
        """About as long as the peer's, so that a cold cache or a busy machine costs both the same."""
        for _ in range(RATIO):
            bellmaze.solve(world)

    peer = peer_problem(world.model)
    ours = bellmaze.solve(world).values[world.model.is_state]
    jobs: dict[str, Callable[[], object]] = {}
    seconds = {}
    for method, options in METHODS.items():
        peer.solve(**options | {"max_iter": 1})  # compiles
        job = partial(peer.solve, epsilon=2e-6, **options)
        began = process_time()
        if np.abs(job().v - ours).max() <= 1e-6:
            jobs[method] = job
            seconds[method] = process_time() - began
    assert "value iteration" in jobs, f"the values differ: {name}"
    rivals = [method for method in jobs if seconds[method] < 1.5 * min(seconds.values())]
    repeats = int(np.clip(0.3 / min(seconds.values()), 2, 30))
    mine, *theirs = best_times(our_turn, *map(jobs.get, rivals), repeats=repeats)
    peer_name = f"QuantEcon {rivals[np.argmin(theirs)]}"
    return Row(name, mine / RATIO * 1e3, "ms", min(theirs) * 1e3, peer_name, RATIO)


def frozen_lake(side: int, holes: float, seed: int) -> World:
    """As Gymnasium makes them, with a way across. Only the goal pays, and there is no discount."""
    rng = np.random.default_rng(seed)
    while True:
        cells = np.where(rng.random((side, side)) < holes, "H", ".")
        cells[0, 0], cells[-1, -1] = "S", "G"
        regions = label(cells != "H")[0]
        if regions[0, 0] == regions[-1, -1]:
            lake = {"rows": ["".join(row) for row in cells], "tiles": {"H": {"terminal": True}}}
            return bellmaze.load(lake | {"slip": 2 / 3, "gamma": 1, "step_reward": 0})


def lakes() -> Iterator[Row]:
    """Those with about 10% holes are the hardest, since long detours make them nearly safe."""
    bellmaze.solve(frozen_lake(250, 0.1, 0))  # compiles
    for seed, holes in enumerate((0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3)):
        world = frozen_lake(500, holes, seed)
        began = process_time()
        bellmaze.solve(world)
        what = f"solve 500×500 lake, γ 1, {holes:.0%} holes"
        yield Row(what, process_time() - began, "s", LAKE_SECONDS, "the limit", target=1)


def measure() -> Iterator[Row]:
    for side in 50, 200:
        yield from against_the_peer(side)
    yield from lakes()
    maze = random_maze(200, gamma=1, step_reward=0)
    room = bellmaze.load(maze | {"rows": [row.replace("#", ".") for row in maze["rows"]]})
    for name, world in ("open room, free steps", room), ("lake", frozen_lake(200, 0.2, 0)):
        for work in bellmaze.solve, bellmaze.evaluate:
            (seconds,) = best_times(partial(work, world), repeats=1)
            yield Row(f"{work.__name__} 200×200 {name}, γ 1", seconds * 1e3)


if __name__ == "__main__":
    for result in measure():
        print(result, flush=True)
