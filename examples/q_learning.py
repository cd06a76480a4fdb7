"""Q-learning by hand, watched live. Pause it, step it, or drag the speed to full on the page."""

import numpy as np

import bellmaze

ALPHA, GAMMA, EPSILON = 0.5, 0.9, 0.2
rng = np.random.default_rng(0)

env = bellmaze.make_env("lecture-maze")
Q = np.zeros((env.observation_space.n, env.action_space.n))
env = bellmaze.watch(env, q=Q)

for _ in range(2000):
    s, _ = env.reset()
    terminated = truncated = False
    while not (terminated or truncated):
        a = rng.integers(env.action_space.n) if rng.random() < EPSILON else Q[s].argmax()
        s_next, r, terminated, truncated, _ = env.step(a)
        target = r if terminated else r + GAMMA * Q[s_next].max()
        Q[s, a] += ALPHA * (target - Q[s, a])
        s = s_next

# The path will be optimal, but actions that were seldom tried are still off. The report names the worst.
print(bellmaze.check(env, q=Q))
