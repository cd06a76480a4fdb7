"""Double Q-learning (Sutton and Barto, 6.7): one table picks the next action, and the other values it.

The agent acts on the mean of the two, where the book has their sum. Only softmax can tell the difference.
"""

from typing import NamedTuple

from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, act, finish, note, running
from bellmaze.algorithms.core.exploration import argmax, choose
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue, Record
from bellmaze.algorithms.core.rng import PLANNING, below
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.algorithms.display.one_step import explain_one_step
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Exploring):
    alpha: Alpha = 0.5
    initial_value: InitialValue = 0


class Tables(NamedTuple):
    Q: Floats  # the mean of the two
    Q1: Floats
    Q2: Floats


@kernel
def advance(env: Env, agent: Agent, tables: Tables, p: Record) -> None:
    now, gamma, (Q, Q1, Q2) = agent.status[0], env.rules.gamma, tables
    while running(agent):
        s = now.s
        a, r, s_next, end = act(env, agent, choose(env, agent, Q[s], p))
        coin = below(agent.streams, PLANNING, 2)
        own, other = (Q2, Q1) if coin else (Q1, Q2)
        a_next = -1 if end == TERMINATED else argmax(env, agent, now.true_state, own[s_next])
        ahead = 0.0 if end == TERMINATED else other[s_next, a_next]
        target = r + gamma * ahead
        delta = target - own[s, a]
        update = note(agent, s, a, own[s, a], target, p.alpha)
        update.r, update.s_next, update.a_next, update.ahead, update.kind = r, s_next, a_next, ahead, coin
        own[s, a] += p.alpha * delta
        Q[s, a] = (Q1[s, a] + Q2[s, a]) / 2
        finish(env, agent, end, p.epsilon_decay)


class DoubleQLearning(Learner):
    name = "double-q-learning"
    title = "Double Q-learning"
    tag = "off-policy"
    summary = "Keeps two tables that check each other, so that lucky estimates are not taken for the best."
    rank = 50
    schema = Parameters
    learned = ("Q", "Q1", "Q2")
    off_policy = True
    tables: Tables

    def allocate(self) -> Tables:
        return Tables(self.initial(), self.initial(), self.initial())

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables, self.setting.packed)

    def written(self, update: Record) -> Floats:
        return self.tables.Q2 if update["kind"] else self.tables.Q1

    def explain(self, update: int) -> Explanation:
        own, other = ("Q₂", "Q₁") if self.state.updates[update]["kind"] else ("Q₁", "Q₂")
        return explain_one_step(self, update, f"{other}(s′, argmax {own}(s′,·))", table=own)
