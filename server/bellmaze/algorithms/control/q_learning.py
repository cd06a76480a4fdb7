"""Q-learning (Sutton and Barto, 6.5): learn the value of the best action, whichever one is taken.

    Loop for each step:
        Choose A from S, ε-greedily from Q
        Take A, observe R and S′
        Q(S, A) ← Q(S, A) + α [R + γ max_a Q(S′, a) − Q(S, A)]
        S ← S′

With λ above 0 it is Watkins's Q(λ), which is in `q_lambda.py`.
"""

from bellmaze.algorithms.control.q_lambda import q_lambda
from bellmaze.algorithms.core.agent import (
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    take_action,
)
from bellmaze.algorithms.core.arrays import Record
from bellmaze.algorithms.core.exploration import max_q, select_action
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue
from bellmaze.algorithms.core.tabular import ActionValueLearner, initial_q
from bellmaze.algorithms.core.traces import Traced, TracedQTable, Tracing, no_traces
from bellmaze.algorithms.display import Explanation, TracesDisplay, shows
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Tracing, Exploring):
    alpha: Alpha = 0.5
    initial_value: InitialValue = 0


@kernel
def q_learning(env: Env, agent: Agent, Q: Floats, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        a = select_action(env, agent, Q[s], p)
        a, r, s_next, end = take_action(env, agent, a)

        q_next = 0.0 if end == TERMINATED else max_q(env, status.true_state, Q[s_next])
        target = r + gamma * q_next
        delta = target - Q[s, a]
        record_update(agent, s, a, Q[s, a], target, p.alpha, r=r, s_next=s_next, bootstrap=q_next)
        Q[s, a] += p.alpha * delta

        end_step(env, agent, end)


class QLearning(Traced, ActionValueLearner):
    name = "q-learning"
    title = "Q-learning"
    tag = "off-policy"
    summary = "Learns the value of acting best from here on, while it goes on exploring."
    rank = 10
    schema = Parameters
    off_policy = True
    tables: TracedQTable

    def allocate(self) -> TracedQTable:
        return TracedQTable(Q=initial_q(self.setting), traces=no_traces())

    def run_kernel(self) -> None:
        if self.setting.parameters.lam == 0:
            q_learning(self.env, self.state, self.tables.Q, self.setting.packed)
        else:
            q_lambda(self.env, self.state, self.tables.Q, self.tables.traces, self.setting.packed)


@shows(QLearning)
class QLearningDisplay(TracesDisplay):
    def explain(self, update: int) -> Explanation:
        return self.explain_with_traces("max Q(s′,·)", gather="max")
