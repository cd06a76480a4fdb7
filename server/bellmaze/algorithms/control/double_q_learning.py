"""Double Q-learning (Sutton and Barto, 6.7): one table picks the next action, and the other values it.

    Loop for each step:
        Choose A from S, ε-greedily from Q₁ + Q₂
        Take A, observe R and S′
        With probability ½, and otherwise with the tables swapped:
            Q₁(S, A) ← Q₁(S, A) + α [R + γ Q₂(S′, argmax_a Q₁(S′, a)) − Q₁(S, A)]
        S ← S′

The agent acts on the mean of the two, where the book has their sum. Only softmax can tell the difference.
"""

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
from bellmaze.algorithms.core.exploration import argmax_q, select_action
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue
from bellmaze.algorithms.core.rng import PLANNING, randint
from bellmaze.algorithms.core.tabular import ActionValueLearner, QTable, initial_q
from bellmaze.algorithms.display import Explanation, LearnerDisplay, explain_one_step, shows
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Exploring):
    alpha: Alpha = 0.5
    initial_value: InitialValue = 0


class TwoTables(QTable):
    """`Q` is the mean of the two."""

    Q1: Floats
    Q2: Floats


@kernel
def double_q_learning(env: Env, agent: Agent, Q: Floats, Q1: Floats, Q2: Floats, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        a = select_action(env, agent, Q[s], p)
        a, r, s_next, end = take_action(env, agent, a)

        coin = randint(agent.streams, PLANNING, 2)
        Q_own = Q2 if coin else Q1
        Q_other = Q1 if coin else Q2
        if end == TERMINATED:
            a_next = NONE
            q_next = 0.0
        else:
            a_next = argmax_q(env, agent, status.true_state, Q_own[s_next])
            q_next = Q_other[s_next, a_next]
        target = r + gamma * q_next
        delta = target - Q_own[s, a]
        record_update(agent, s, a, Q_own[s, a], target, p.alpha, r, s_next, a_next, q_next, kind=coin)
        Q_own[s, a] += p.alpha * delta
        Q[s, a] = (Q1[s, a] + Q2[s, a]) / 2

        end_step(env, agent, end)


class DoubleQLearning(ActionValueLearner):
    name = "double-q-learning"
    title = "Double Q-learning"
    tag = "off-policy"
    summary = "Keeps two tables that check each other, so that lucky estimates are not taken for the best."
    rank = 50
    schema = Parameters
    learned = ("Q", "Q1", "Q2")
    off_policy = True
    tables: TwoTables

    def allocate(self) -> TwoTables:
        Q = initial_q(self.setting)
        return TwoTables(Q=Q, Q1=Q.copy(), Q2=Q.copy())

    def run_kernel(self) -> None:
        tables = self.tables
        double_q_learning(self.env, self.state, tables.Q, tables.Q1, tables.Q2, self.setting.packed)


@shows(DoubleQLearning)
class DoubleQLearningDisplay(LearnerDisplay):
    algorithm: DoubleQLearning

    def updated_table(self, update: Record) -> Floats:
        return self.algorithm.tables.Q2 if update["kind"] else self.algorithm.tables.Q1

    def explain(self, update: int) -> Explanation:
        own, other = ("Q₂", "Q₁") if self.updates[update]["kind"] else ("Q₁", "Q₂")
        return explain_one_step(self, update, f"{other}(s′, argmax {own}(s′,·))", table=own)
