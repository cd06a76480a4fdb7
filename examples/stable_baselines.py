"""A Stable-Baselines3 agent on a drawn maze. It needs `pip install stable-baselines3`."""

import numpy as np
import torch
from stable_baselines3 import PPO

import bellmaze

torch.set_num_threads(1)  # a network this small is slower on several

rows = [
    "S..#",
    ".#..",
    ".R.G",
]
env = bellmaze.make_env({"rows": rows, "gamma": 0.9, "step_limit": 50})

agent = PPO("MlpPolicy", env, gamma=0.9, learning_rate=0.003, n_steps=256, n_epochs=4, seed=0, device="cpu")
agent.learn(total_timesteps=3000)

policy, _ = agent.predict(np.arange(env.observation_space.n), deterministic=True)
report = bellmaze.check(env, policy=policy)
print(report)
print("Optimal from the start:", report.optimal)
