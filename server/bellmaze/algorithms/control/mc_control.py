"""On-policy Monte Carlo control (Sutton and Barto, 5.4): move each action toward the return that followed it.

The book has first visits and the sample mean. The defaults are every visit, which soon gets a greedy agent
out of a loop, and a constant α, which forgets the first bad policies.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.agent import (
    ONGOING,
    TERMINATED,
    Agent,
    Env,
    act,
    finish,
    note,
    running,
    step_size,
    transition,
)
from bellmaze.algorithms.core.exploration import choose, expected
from bellmaze.algorithms.core.monte_carlo import EVERY, MonteCarlo, Visit
from bellmaze.algorithms.core.parameters import AlphaOrMean, Epsilon, Exploring, InitialValue, Record
from bellmaze.jit import kernel
from bellmaze.world.model import Floats, Ints


class Parameters(Exploring):
    alpha: AlphaOrMean = 0.02
    epsilon: Epsilon = 0.3
    visit: Visit = "every"
    initial_value: InitialValue = 0


class Tables(NamedTuple):
    Q: Floats
    counts: NDArray[np.int64]  # [N, A] returns seen
    first: Ints  # [N, A] the step of the first visit, for the pairs of the episode just ended


@kernel
def advance(env: Env, agent: Agent, tables: Tables, p: Record) -> None:
    now, gamma, (Q, counts, first) = agent.status[0], env.rules.gamma, tables
    while running(agent):
        _, _, s_next, end = act(env, agent, choose(env, agent, Q[now.s], p))
        if end != ONGOING:
            for t in range(now.t - 1, -1, -1):
                first[transition(agent, t).s, transition(agent, t).a] = t
            G = ahead = 0.0 if end == TERMINATED else expected(env, agent, now.true_state, Q[s_next], p)
            for t in range(now.t - 1, -1, -1):
                step = transition(agent, t)
                s, a, G = step.s, step.a, step.r + gamma * G
                if p.visit == EVERY or first[s, a] == t:
                    counts[s, a] += 1
                    alpha = step_size(p.alpha, counts[s], a)
                    update = note(agent, s, a, Q[s, a], G, alpha)
                    update.t, update.s_next, update.ahead = t, s_next, ahead
                    Q[s, a] += alpha * (G - Q[s, a])
        finish(env, agent, end, p.epsilon_decay)


class MonteCarloControl(MonteCarlo):
    name = "mc-control"
    title = "Monte Carlo control"
    tag = "whole episodes"
    summary = "Plays an episode to its end, then moves each action toward the return that followed it."
    rank = 60
    schema = Parameters
    learned = ("Q", "counts")

    def allocate(self) -> Tables:
        Q = self.initial()
        return Tables(Q, np.zeros(Q.shape, np.int64), np.zeros(Q.shape, np.int32))

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables, self.setting.packed)
