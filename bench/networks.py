"""DQN against Stable-Baselines3, and how surely the methods with weights solve mazes on their defaults."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import bellmaze
from bench.common import Row, best_times
from tests.algorithms.approximation.solving import BUDGETS, solves

STEPS = 2_000
RUNS = 10


def measure() -> Iterator[Row]:
    yield _against_stable_baselines()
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


def _against_stable_baselines() -> Row:
    """One core, one-hot states into 64×64 units, Adam on 32 samples at every step, the same ε and syncs."""
    import torch
    from stable_baselines3 import DQN

    torch.set_num_threads(1)
    world = bellmaze.load("lecture-maze")
    run = bellmaze.Run(world, "dqn", hidden=[64, 64], batch_size=32, train_every=1)
    p: Any = run.timeline.boards[0].setting.parameters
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
        policy_kwargs={"net_arch": p.hidden},
        seed=0,
        device="cpu",
    )
    with threadpool_limits(1):
        ours, theirs = best_times(
            lambda: run.advance(steps=STEPS), lambda: peer.learn(STEPS, reset_num_timesteps=False), repeats=3
        )
    return Row("dqn, 64×64, batch 32", STEPS / ours, "steps/s", STEPS / theirs, "Stable-Baselines3", 20)


def _time_to_solve() -> Row:
    seconds = []
    for seed in range(RUNS):
        began = perf_counter()
        bellmaze.Run("lecture-maze", "dqn", seed).advance(steps=BUDGETS["dqn"], until_optimal=True)
        seconds.append(perf_counter() - began)
    return Row(f"dqn until optimal, slowest of {RUNS}", 1000 * float(np.max(seconds)))
