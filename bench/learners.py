"""Steps a second of the tabular learners, through `Run.advance` with rewinding on."""

import random
from collections.abc import Callable, Iterator

import gymnasium
import numpy as np

import bellmaze
from bellmaze.algorithms import family_of, registry
from bench.common import Row, best_times, random_maze

SMALL, LARGE = 10, 200
TABULAR = ("Prediction", "Control", "Learned model")
GYM_STEPS, OUR_STEPS = 20_000, 4_000_000


def measure() -> Iterator[Row]:
    for side in 50, 200:
        maze = random_maze(side)
        ours, theirs = best_times(learning(maze, "q-learning", OUR_STEPS), frozen_lake(maze["rows"]))
        what = f"q-learning, {side}×{side}"
        yield Row(what, OUR_STEPS / ours, "steps/s", GYM_STEPS / theirs, "a FrozenLake loop", 200)

    maze, steps = random_maze(50), OUR_STEPS // 4
    traced, plain = best_times(learning(maze, "sarsa", steps, lam=0.9), learning(maze, "q-learning", steps))
    yield Row("sarsa, λ 0.9, 50×50", steps / traced, "steps/s", steps / plain, "q-learning", 0.1)

    (seconds,) = best_times(learning(maze, "q-learning", steps, memory=1))
    yield Row("q-learning memory=1, 50×50", steps / seconds, "steps/s")

    methods = [(name, {}) for name, kind in registry().items() if family_of(kind) in TABULAR]
    methods += [(name, {"lam": 0.9}) for name in ("td-prediction", "q-learning", "sarsa")]
    methods += [("q-learning", {"exploration": "softmax"})]
    mazes = {side: bellmaze.load(random_maze(side)) for side in (SMALL, LARGE)}
    for name, parameters in methods:
        label = " ".join([name, *(f"{key}={value}" for key, value in parameters.items())])
        steps = OUR_STEPS // (40 if "planning_steps" in registry()[name].schema.model_fields else 4)
        times = best_times(*(learning(maze, name, steps, **parameters) for maze in mazes.values()), repeats=2)
        for side, seconds in zip(mazes, times, strict=True):
            yield Row(f"{label}, {side}×{side}", steps / seconds, "steps/s")


def learning(maze: object, name: str, steps: int, **parameters: object) -> Callable[[], object]:
    run = bellmaze.Run(maze, name, **parameters)
    return lambda: run.advance(steps=steps)


def frozen_lake(rows: list[str]) -> Callable[[], None]:
    """Q-learning as tutorials write it. FrozenLake has no walls, so they are holes there."""
    lake = [row.replace("#", "H").replace(".", "F") for row in rows]
    env = gymnasium.make("FrozenLake-v1", desc=lake, success_rate=0.8, max_episode_steps=10 * len(rows) ** 2)
    Q, chance = np.zeros((len(rows) ** 2, 4)), random.Random(0)

    def learn() -> None:
        s, _ = env.reset(seed=0)
        for _ in range(GYM_STEPS):
            a = chance.randrange(4) if chance.random() < 0.1 else int(np.argmax(Q[s]))
            s_next, r, terminated, truncated, _ = env.step(a)
            Q[s, a] += 0.5 * (r + (0 if terminated else 0.99 * np.max(Q[s_next])) - Q[s, a])
            s = env.reset()[0] if terminated or truncated else s_next

    return learn
