"""Utility learning (Russell and Norvig, 3rd edition, 21.3): learn V by TD, and act by looking one step ahead.

State values alone cannot rank actions, so the agent is given the world's transition model.
"""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, act, finish, note, running
from bellmaze.algorithms.core.exploration import choose
from bellmaze.algorithms.core.lookahead import prospect
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue, Record
from bellmaze.algorithms.core.state_values import StateValues
from bellmaze.algorithms.display.explanation import REWARD, Explanation, Sum, coloured, terms
from bellmaze.algorithms.display.one_step import explain_one_step, last_step
from bellmaze.jit import kernel
from bellmaze.notation import factor, number
from bellmaze.world.model import Floats


class Parameters(Exploring):
    alpha: Alpha = 0.1
    initial_value: InitialValue = 0


class Tables(NamedTuple):
    V: Floats
    q: Floats  # [A] how the last step's actions looked
    parts: Floats  # [A, 2] the expected r and the expected V(s′) of each


@kernel
def advance(env: Env, agent: Agent, tables: Tables, p: Record) -> None:
    now, gamma, (V, q, parts) = agent.status[0], env.rules.gamma, tables
    while running(agent):
        s = now.s
        for i in range(env.rules.n_legal[now.true_state]):
            a = env.rules.legal[now.true_state, i]
            parts[a, 0], parts[a, 1] = prospect(env, agent, V, s, now.true_state, a)
            q[a] = parts[a, 0] + gamma * parts[a, 1]
        _, r, s_next, end = act(env, agent, choose(env, agent, q, p))
        ahead = 0.0 if end == TERMINATED else V[s_next]
        target = r + gamma * ahead
        delta = target - V[s]
        update = note(agent, s, -1, V[s], target, p.alpha)
        update.r, update.s_next, update.ahead = r, s_next, ahead
        V[s] += p.alpha * delta
        finish(env, agent, end, p.epsilon_decay)


class UtilityLearning(StateValues):
    name = "utility-learning"
    title = "Utility learning"
    tag = "knows the model"
    summary = "Learns what states are worth, and picks the action whose outcomes look best."
    rank = 70
    schema = Parameters

    def allocate(self) -> Tables:
        n_actions = len(self.setting.space.actions)
        return Tables(self.initial(by_action=False), np.zeros(n_actions), np.zeros((n_actions, 2)))

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        """The sums show how each action looked when it was chosen: expected r + γ × expected V(s′)."""
        explanation, model, q = (
            explain_one_step(self, update, "V(s′)"),
            self.last_setting.model,
            self.tables.q,
        )
        actions = np.flatnonzero(model.allowed[last_step(self)["true_state"]])
        for a in actions:
            reward, ahead = self.tables.parts[a]
            line = terms(coloured(REWARD, reward), f" + {factor(model.gamma)} × ", number(ahead))
            best = bool(q[a] == q[actions].max())
            explanation.sums.append(Sum(label=model.actions[a], terms=line, value=q[a], best=best))
        return explanation
