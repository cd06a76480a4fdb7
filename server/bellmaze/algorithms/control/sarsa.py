"""SARSA (Sutton and Barto, 6.4): learn the value of the policy that is followed, exploring and all.

    At the start of an episode, choose A from S, ε-greedily from Q
    Loop for each step:
        Take A, observe R and S′
        Choose A′ from S′, ε-greedily from Q
        Q(S, A) ← Q(S, A) + α [R + γ Q(S′, A′) − Q(S, A)]
        S ← S′, A ← A′

With λ above 0 it is SARSA(λ), which is in `sarsa_lambda.py`.
"""

from bellmaze.algorithms.control.sarsa_lambda import sarsa_lambda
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
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue
from bellmaze.algorithms.core.tabular import ActionValueLearner, initial_q
from bellmaze.algorithms.core.traces import Traced, TracedQTable, Tracing, no_traces
from bellmaze.algorithms.display import Explanation, TracesDisplay, shows
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Tracing, Exploring):
    alpha: Alpha = 0.2
    initial_value: InitialValue = 0


@kernel
def sarsa(env: Env, agent: Agent, Q: Floats, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        a = status.a_next
        if a == NONE:  # an episode begins
            a = select_action(env, agent, Q[s], p)
        a, r, s_next, end = take_action(env, agent, a)

        if end == TERMINATED:
            a_next = NONE
            q_next = 0.0
        else:
            a_next = select_action(env, agent, Q[s_next], p)
            q_next = Q[s_next, a_next]
        target = r + gamma * q_next
        delta = target - Q[s, a]
        record_update(agent, s, a, Q[s, a], target, p.alpha, r, s_next, a_next, bootstrap=q_next)
        Q[s, a] += p.alpha * delta

        status.a_next = a_next
        end_step(env, agent, end)


class Sarsa(Traced, ActionValueLearner):
    name = "sarsa"
    title = "SARSA"
    tag = "on-policy"
    summary = "Learns the value of what it really does next, exploration included."
    rank = 20
    schema = Parameters
    tables: TracedQTable

    def allocate(self) -> TracedQTable:
        return TracedQTable(Q=initial_q(self.setting), traces=no_traces())

    def run_kernel(self) -> None:
        if self.setting.parameters.lam == 0:
            sarsa(self.env, self.state, self.tables.Q, self.setting.packed)
        else:
            sarsa_lambda(self.env, self.state, self.tables.Q, self.tables.traces, self.setting.packed)


@shows(Sarsa)
class SarsaDisplay(TracesDisplay):
    def explain(self, update: int) -> Explanation:
        return self.explain_with_traces("Q(s′,a′)")
