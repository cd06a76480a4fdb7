"""DQN against Stable-Baselines3, and how surely the methods with weights solve mazes on their defaults."""

from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import bellmaze
from bench.common import Row, best_times
from tests.algorithms.approximation.solving import BUDGETS, solves

OUR_STEPS, PEER_STEPS = 10_000, 200  # which take about as long
RATIO = 50
RUNS = 10


def measure() -> Iterator[Row]:
    mazes = {"lecture maze": bellmaze.load("lecture-maze"), "10×10": bellmaze.generate("obstacles", 10, 10)}
    rows = [_against_stable_baselines(title, world) for title, world in mazes.items()]
    yield from sorted(rows, key=lambda row: row.ratio or 0)
    yield _time_to_solve()
    lecture = [bellmaze.load("lecture-maze")] * RUNS
    unseen = [bellmaze.generate("obstacles", 7, 7, seed=9000 + seed) for seed in range(RUNS)]
    for algorithm in BUDGETS:
        for title, worlds in (("lecture maze", lecture), ("random 7×7", unseen)):
            yield _solved(algorithm, title, worlds)
    yield _solved("dqn", "qmaze", [bellmaze.load("qmaze-8x8")] * RUNS)


def _solved(algorithm: str, title: str, worlds: list[bellmaze.World]) -> Row:
    count = sum(solves(world, algorithm, seed) for seed, world in enumerate(worlds))
    return Row(f"{algorithm} solves, {title}", count, f"of {RUNS}")


def _against_stable_baselines(title: str, world: bellmaze.World) -> Row:
    """One core, one-hot states into 64×64 units, Adam on 32 samples at every step, the same ε and syncs.

    The peer is timed with each of torch's three forms of Adam, and the fastest counts.
    """
    import torch

    torch.set_num_threads(1)
    run = bellmaze.Run(world, "dqn", hidden=[64, 64], batch_size=32, train_every=1)
    adams = {"plain": {}, "foreach": {"foreach": True}, "fused": {"fused": True}}
    peers = [_peer(world, run.timeline.boards[0].setting.parameters, adam) for adam in adams.values()]
    with threadpool_limits(1):
        ours, *theirs = best_times(partial(run.advance, steps=OUR_STEPS), *peers, repeats=10)
    name = f"Stable-Baselines3, {list(adams)[np.argmin(theirs)]} Adam"
    what = f"dqn, 64×64, batch 32, {title}"
    return Row(what, OUR_STEPS / ours, "steps/s", PEER_STEPS / min(theirs), name, RATIO)


def _peer(world: bellmaze.World, p: Any, adam: dict[str, bool]) -> Callable[[], None]:
    import torch
    from stable_baselines3 import DQN
    from stable_baselines3.common.logger import Logger

    peer = DQN(
        "MlpPolicy",
        bellmaze.make_env(world),
        learning_rate=p.alpha,
        buffer_size=p.capacity,
        learning_starts=0,
        batch_size=p.batch_size,
        gamma=world.model.gamma,
        train_freq=1,
        target_update_interval=p.sync_every,
        exploration_initial_eps=p.epsilon,
        exploration_final_eps=p.epsilon,
        policy_kwargs={"net_arch": p.hidden, "optimizer_kwargs": adam},
        seed=0,
        device="cpu",
    )
    peer.set_logger(Logger(None, []))

    def learn() -> None:
        torch.set_flush_denormal(True)  # Adam's idle moments would slow it
        peer.learn(PEER_STEPS, log_interval=None, reset_num_timesteps=False)
        torch.set_flush_denormal(False)

    return learn


def _time_to_solve() -> Row:
    seconds = []
    for seed in range(RUNS):
        began = perf_counter()
        bellmaze.Run("lecture-maze", "dqn", seed).advance(steps=BUDGETS["dqn"], until_optimal=True)
        seconds.append(perf_counter() - began)
    return Row(f"dqn until optimal, slowest of {RUNS}", 1000 * float(np.max(seconds)))
