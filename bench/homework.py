"""The environment beside Gymnasium's FrozenLake, the cost of watching, and the time to start."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import gymnasium
import msgpack
import numpy as np
from websockets.sync.client import connect

import bellmaze
from bench.common import Row, best_times

STEPS = 50_000


def wander(env: Any, actions: list[int]) -> None:
    env.reset(seed=0)
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()


def stepping() -> Row:
    lake = gymnasium.make("FrozenLake-v1", map_name="8x8")
    actions = np.random.default_rng(0).integers(4, size=STEPS).tolist()
    jobs = (partial(wander, env, actions) for env in (bellmaze.make_env(lake), lake.unwrapped))
    ours, theirs = best_times(*jobs)
    return Row(
        "make_env, 8×8 lake", STEPS / ours, "steps/s", STEPS / theirs, "FrozenLake, unwrapped", target=2
    )


def train(env: Any, Q: Any) -> None:
    """Q-learning, as a student would write it."""
    rng = np.random.default_rng(0)
    Q[:] = 0
    s, _ = env.reset(seed=0)
    for _ in range(STEPS):
        a = rng.integers(4) if rng.random() < 0.1 else Q[s].argmax()
        s_next, r, terminated, truncated, _ = env.step(a)
        Q[s, a] += 0.5 * (r + 0.9 * Q[s_next].max() * (not terminated) - Q[s, a])
        s = env.reset()[0] if terminated or truncated else s_next


@contextmanager
def page(url: str) -> Iterator[None]:
    """Takes frames as fast as the server sends them, as an open page would."""
    with connect(
        url.replace("http", "ws", 1).replace("#watch=", "api/watch/") + "/page", proxy=None
    ) as socket:
        shown = threading.Event()

        def draw() -> None:
            for message in socket:
                if msgpack.unpackb(message)["type"] == "frame":
                    shown.set()
                    socket.send('{"type": "drawn"}')

        threading.Thread(target=draw, daemon=True).start()
        assert shown.wait(120)
        yield


def watching() -> Row:
    env = bellmaze.make_env("lecture-maze")
    Q = np.zeros((env.observation_space.n, 4))
    watched = bellmaze.watch(bellmaze.make_env("lecture-maze"), q=Q, speed=0, browser=False)
    with page(watched.url):
        ours, plain = best_times(partial(train, watched, Q), partial(train, env, Q.copy()), repeats=15)
    watched.close()
    return Row(
        "Q-learning by hand, watched", STEPS / ours, "steps/s", STEPS / plain, "unwatched", target=1 / 1.2
    )


def starting(what: str, *arguments: str) -> Row:
    (seconds,) = best_times(
        partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
    )
    return Row(what, seconds * 1e3, "ms", 500, "the limit", target=1)


def measure() -> Iterator[Row]:
    yield stepping()
    yield watching()
    yield starting("import bellmaze", "-c", "import bellmaze")
    yield starting("bellmaze --help", "-m", "bellmaze", "--help")


if __name__ == "__main__":
    for result in measure():
        print(result)
