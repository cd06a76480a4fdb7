"""SARSA (Sutton and Barto, 6.4): learn the value of the policy that is followed, exploring and all."""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.agent import TERMINAL, Agent, Env, act, finish, note, running
from bellmaze.algorithms.core.explanation import Explanation
from bellmaze.algorithms.core.exploration import choose
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue, Record
from bellmaze.algorithms.core.temporal import explain_one_step
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Exploring):
    alpha: Alpha = 0.5
    initial_value: InitialValue = 0


class Tables(NamedTuple):
    Q: Floats


@kernel
def advance(env: Env, agent: Agent, Q: Floats, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        s = now.s
        a = now.pending if now.pending >= 0 else choose(env, agent, Q[s], p)
        a, r, s_next, end = act(env, agent, a)
        a_next = now.pending = -1 if end == TERMINAL else choose(env, agent, Q[s_next], p)
        ahead = 0.0 if end == TERMINAL else Q[s_next, a_next]
        target = r + gamma * ahead
        delta = target - Q[s, a]
        update = note(agent, s, a, Q[s, a], target, p.alpha)
        update.r, update.s_next, update.a_next, update.ahead = r, s_next, a_next, ahead
        Q[s, a] += p.alpha * delta
        finish(env, agent, end, p.epsilon_decay)


class Sarsa(Learner):
    name = "sarsa"
    title = "SARSA"
    tag = "on-policy"
    summary = "Learns the value of what it really does next, exploration included."
    rank = 20
    schema = Parameters
    learned = ("Q",)

    def allocate(self) -> Tables:
        return Tables(np.full(self.setting.space.allowed.shape, self.setting.packed["initial_value"]))

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables.Q, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        return explain_one_step(self, update, "Q(s′,a′)")
