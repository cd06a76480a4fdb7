"""Utility learning (Russell and Norvig, 3rd edition, 21.3): learn V by TD, and act by looking one step ahead.

    Loop for each step:
        q(a) ← Σ p(s′, r | S, a) [r + γ V(s′)], for each action a
        Choose A, ε-greedily from q
        Take A, observe R and S′
        V(S) ← V(S) + α [R + γ V(S′) − V(S)]
        S ← S′

State values alone cannot rank actions, so the agent is given the world's transition model.
"""

import numpy as np

from bellmaze.algorithms.core.agent import (
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    take_action,
)
from bellmaze.algorithms.core.arrays import NONE, Record
from bellmaze.algorithms.core.exploration import select_action
from bellmaze.algorithms.core.lookahead import look_ahead
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue
from bellmaze.algorithms.core.tabular import StateValueLearner, VTable, initial_v
from bellmaze.algorithms.display import Explanation, LearnerDisplay, explain_one_step, shows
from bellmaze.algorithms.display.explanation import REWARD, Sum, coloured, terms
from bellmaze.jit import kernel
from bellmaze.notation import factor
from bellmaze.world.model import Floats


class Parameters(Exploring):
    alpha: Alpha = 0.1
    initial_value: InitialValue = 0


class LookAheadTables(VTable):
    q: Floats  # [A] how each action looked in the last step
    parts: Floats  # [A, 2] the expected r and the expected V(s′) of each


@kernel
def utility_learning(env: Env, agent: Agent, V: Floats, q: Floats, parts: Floats, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        for i in range(env.dynamics.n_legal[status.true_state]):
            a = env.dynamics.legal[status.true_state, i]
            expected_r, expected_v = look_ahead(env, agent, V, s, status.true_state, a)
            q[a] = expected_r + gamma * expected_v
            parts[a, 0] = expected_r
            parts[a, 1] = expected_v
        a = select_action(env, agent, q, p)
        _, r, s_next, end = take_action(env, agent, a)

        v_next = 0.0 if end == TERMINATED else V[s_next]
        target = r + gamma * v_next
        delta = target - V[s]
        record_update(agent, s, NONE, V[s], target, p.alpha, r=r, s_next=s_next, bootstrap=v_next)
        V[s] += p.alpha * delta

        end_step(env, agent, end)


class UtilityLearning(StateValueLearner):
    name = "utility-learning"
    title = "Utility learning"
    tag = "knows the model"
    summary = "Learns what states are worth, and picks the action whose outcomes look best."
    rank = 70
    schema = Parameters
    tables: LookAheadTables

    def allocate(self) -> LookAheadTables:
        n_actions = len(self.space.actions)
        return LookAheadTables(
            V=initial_v(self.setting), q=np.zeros(n_actions), parts=np.zeros((n_actions, 2))
        )

    def run_kernel(self) -> None:
        tables = self.tables
        utility_learning(self.env, self.state, tables.V, tables.q, tables.parts, self.setting.packed)


@shows(UtilityLearning)
class UtilityLearningDisplay(LearnerDisplay):
    algorithm: UtilityLearning

    def explain(self, update: int) -> Explanation:
        """The sums show how each action looked when one was chosen."""
        explanation = explain_one_step(self, update, "V(s′)")
        model = self.last_setting.model
        q = self.algorithm.tables.q
        actions = np.flatnonzero(model.allowed[self.last_step["true_state"]])
        for a in actions:
            expected_r, expected_v = self.algorithm.tables.parts[a]
            line = terms(coloured(REWARD, expected_r), f" + {factor(model.gamma)} × ", expected_v)
            best = bool(q[a] == q[actions].max())
            explanation.sums.append(Sum(label=model.actions[a], terms=line, value=q[a], best=best))
        return explanation
