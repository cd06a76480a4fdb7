"""Q-learning (Sutton and Barto, 6.5): learn the value of the best action, whichever one is taken."""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.agent import TERMINAL, Agent, Env, act, finish, note, running
from bellmaze.algorithms.core.explanation import Explanation
from bellmaze.algorithms.core.exploration import choose, highest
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
        a, r, s_next, end = act(env, agent, choose(env, agent, Q[s], p))
        ahead = 0.0 if end == TERMINAL else highest(env, now.slot, Q[s_next])
        target = r + gamma * ahead
        delta = target - Q[s, a]
        update = note(agent, s, a, Q[s, a], target, p.alpha)
        update.r, update.s_next, update.ahead = r, s_next, ahead
        Q[s, a] += p.alpha * delta
        finish(env, agent, end, p.epsilon_decay)


class QLearning(Learner):
    name = "q-learning"
    title = "Q-learning"
    tag = "off-policy"
    summary = "Learns the value of acting best from here on, while it goes on exploring."
    rank = 10
    schema = Parameters
    learned = ("Q",)
    off_policy = True

    def allocate(self) -> Tables:
        return Tables(np.full(self.setting.space.allowed.shape, self.setting.packed["initial_value"]))

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables.Q, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        return explain_one_step(self, update, "max Q(s′,·)", gather="max")
