"""TD(0) (Sutton and Barto, 6.1): after each step, move a state toward its reward and the next state's value.

With λ above 0 it is TD(λ) (12.2).
"""

from typing import NamedTuple

from bellmaze.algorithms.core.agent import (
    TERMINATED,
    Agent,
    Env,
    Records,
    act,
    finish,
    note,
    running,
    step_size,
)
from bellmaze.algorithms.core.exploration import obey
from bellmaze.algorithms.core.parameters import AlphaOrMean, InitialValue, Policy, Record
from bellmaze.algorithms.core.state_values import StateValues
from bellmaze.algorithms.core.traces import Traced, Tracing, no_traces, spread
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Tracing):
    policy: Policy = "random"
    alpha: AlphaOrMean = 0.05
    initial_value: InitialValue = 0


class Tables(NamedTuple):
    V: Floats
    traces: Records


@kernel
def advance(env: Env, agent: Agent, tables: Tables, policy: Floats, p: Record) -> None:
    now, gamma, (V, traces) = agent.status[0], env.rules.gamma, tables
    while running(agent):
        s = now.s
        _, r, s_next, end = act(env, agent, obey(env, agent, policy))
        ahead = 0.0 if end == TERMINATED else V[s_next]
        target = r + gamma * ahead
        delta = target - V[s]
        alpha = step_size(p.alpha, agent.visits, s)
        update = note(agent, s, -1, V[s], target, alpha)
        update.r, update.s_next, update.ahead = r, s_next, ahead
        if p.lam:
            update.alpha *= spread(agent, traces, V, s, delta, gamma * p.lam, p)
        else:
            V[s] += alpha * delta
        finish(env, agent, end, 1.0)


class TemporalDifference(Traced, StateValues):
    name = "td-prediction"
    title = "TD prediction"
    tag = "every step"
    summary = "Follows a fixed policy, and after each step corrects one guess by the next."
    rank = 20
    schema = Parameters
    predicts = True

    def allocate(self) -> Tables:
        return Tables(self.initial(by_action=False), no_traces())

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables, self.pi, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        return self.explain_traced("V(s′)")
