"""Q-learning against a Gymnasium loop, and every algorithm by size. All runs can be rewound."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import gymnasium

import bellmaze
from bellmaze.algorithms import registry
from bellmaze.algorithms.core.arrays import arrays_in
from bellmaze.algorithms.display import display_of
from bench.common import Row, best_times, random_maze
from bench.features import GAMMAS, SIDES, shapes

GYM_STEPS, OUR_STEPS = 20_000, 4_000_000
RATIO = 60
VARIANTS = [
    ("q-learning", {"memory": 1}),
    ("q-learning", {"exploration": "softmax"}),
    ("q-learning", {"lam": 0.9}),
    ("td-prediction", {"lam": 0.9}),
]
STRETCH = 0.02  # seconds of running in each case


class Costs(NamedTuple):
    """One algorithm at one size, at its slowest among three shapes of maze and three discounts."""

    what: str
    seconds: dict[str, float]
    megabytes: float  # of its state and tables
    met = True

    def __str__(self) -> str:
        times = (f"{name} {1000 * self.seconds[name]:7,.1f}" for name in self.seconds if name != "running")
        rate = f"{1 / self.seconds['running']:>11,.0f} steps/s"
        return f"{self.what:<30}{rate}  {'  '.join(times)} ms  {self.megabytes:5.1f} MB"


def measure() -> Iterator[Row | Costs]:
    for side in 50, 200:
        rows = [against_gymnasium(side, seed) for seed in range(3)]
        yield min(rows, key=lambda row: row.ratio or 0)

    maze, steps = random_maze(50), OUR_STEPS // 4
    traced, plain = best_times(learning(maze, "sarsa", steps, lam=0.9), learning(maze, "q-learning", steps))
    yield Row("sarsa, λ 0.9, 50×50", steps / traced, "steps/s", steps / plain, "q-learning", 0.1)

    for name, parameters in VARIANTS:
        label = " ".join([name, *(f"{key}={value}" for key, value in parameters.items())])
        (seconds,) = best_times(learning(maze, name, steps, **parameters), repeats=2)
        yield Row(f"{label}, 50×50", steps / seconds, "steps/s")

    for name in registry():  # compiles and imports
        bellmaze.Run("lecture-maze", name).advance(steps=1000).explain()
        try_out(name, bellmaze.load("cliff"), bellmaze.load("lecture-maze"), defaultdict(list))
    for side in SIDES:
        mazes = [
            [bellmaze.load({"rows": rows, "gamma": g}) for g in GAMMAS] for rows in shapes(side).values()
        ]
        for name in registry():
            times: dict[str, list[float]] = defaultdict(list)
            sizes = [try_out(name, w[i], w[i - 1], times) for w in mazes for i in range(len(GAMMAS))]
            yield Costs(f"{name}, {side}×{side}", {k: max(v) for k, v in times.items()}, max(sizes) / 1e6)


def against_gymnasium(side: int, seed: int) -> Row:
    maze = random_maze(side, seed)
    ours, theirs = best_times(learning(maze, "q-learning", OUR_STEPS), frozen_lake(maze["rows"]))
    what = f"q-learning, {side}×{side}, worst of 3 mazes"
    return Row(what, OUR_STEPS / ours, "steps/s", GYM_STEPS / theirs, "a FrozenLake loop", RATIO)


def try_out(name: str, world: bellmaze.World, edited: bellmaze.World, times: dict[str, list[float]]) -> int:
    """Adds the seconds of each use to `times`. Returns the bytes of the board."""

    def timed(what: str, use: Callable[[], object]) -> Any:
        began = perf_counter()
        result = use()
        times[what].append(perf_counter() - began)
        return result

    run = timed("make", partial(bellmaze.Run, world, name))
    board, began = run.timeline.boards[0], perf_counter()
    for _ in run.advancing(steps=10**9):
        if perf_counter() > began + STRETCH:
            break
    times["running"].append((perf_counter() - began) / run.steps)
    timed("step and explain", lambda: run.advance().explain())
    timed("frame", lambda: (board.values(), board.policy(), board.touched(), display_of(board).layers()))
    size = sum(array.nbytes for array in arrays_in(board.snapshot()))
    timed("back", partial(run.seek, run.steps - 1))
    timed("new γ", partial(run.edit, edited))
    return size


def learning(maze: object, name: str, steps: int, **parameters: object) -> Callable[[], object]:
    run = bellmaze.Run(maze, name, **parameters)
    return lambda: run.advance(steps=steps)


def frozen_lake(rows: list[str]) -> Callable[[], None]:
    """Q-learning in plain Python at its quickest: on lists, and without wrappers.

    FrozenLake has no walls, so they are holes there.
    """
    lake = [row.replace("#", "H").replace(".", "F") for row in rows]
    env = gymnasium.make("FrozenLake-v1", desc=lake, success_rate=0.8).unwrapped
    Q = [[0.0] * 4 for _ in range(len(rows) ** 2)]
    chance = random.Random(0)

    def learn() -> None:
        s, _ = env.reset(seed=0)
        for _ in range(GYM_STEPS):
            a = chance.randrange(4) if chance.random() < 0.1 else Q[s].index(max(Q[s]))
            s_next, r, terminated, truncated, _ = env.step(a)
            Q[s][a] += 0.5 * (r + (0 if terminated else 0.99 * max(Q[s_next])) - Q[s][a])
            s = env.reset()[0] if terminated or truncated else s_next

    return learn
