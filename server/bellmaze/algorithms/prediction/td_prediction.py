"""TD(0) (Sutton and Barto, 6.1): after each step, move a state toward its reward and the next state's value.

    Loop for each step:
        Choose A from S by π
        Take A, observe R and S′
        V(S) ← V(S) + α [R + γ V(S′) − V(S)]
        S ← S′

With λ above 0 it is TD(λ), which is in `td_lambda.py`.
"""

from bellmaze.algorithms.core.agent import (
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    step_size,
    take_action,
)
from bellmaze.algorithms.core.arrays import NONE, Record
from bellmaze.algorithms.core.exploration import sample_policy
from bellmaze.algorithms.core.parameters import AlphaOrMean, InitialValue, Policy
from bellmaze.algorithms.core.tabular import StateValueLearner, VTable, initial_v
from bellmaze.algorithms.core.traces import Traced, TraceTable, Tracing, no_traces
from bellmaze.algorithms.display import Explanation, TracesDisplay, shows
from bellmaze.algorithms.prediction.td_lambda import td_lambda
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Tracing):
    policy: Policy = "random"
    alpha: AlphaOrMean = 0.05
    initial_value: InitialValue = 0


class TracedVTable(VTable, TraceTable):
    pass


@kernel
def td_zero(env: Env, agent: Agent, V: Floats, pi: Floats, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        a = sample_policy(env, agent, pi)
        _, r, s_next, end = take_action(env, agent, a)

        v_next = 0.0 if end == TERMINATED else V[s_next]
        target = r + gamma * v_next
        delta = target - V[s]
        alpha = step_size(p.alpha, agent.visits, s)
        record_update(agent, s, NONE, V[s], target, alpha, r=r, s_next=s_next, bootstrap=v_next)
        V[s] += alpha * delta

        end_step(env, agent, end)


class TemporalDifference(Traced, StateValueLearner):
    name = "td-prediction"
    title = "TD prediction"
    tag = "every step"
    summary = "Follows a fixed policy, and after each step corrects one guess by the next."
    rank = 20
    schema = Parameters
    predicts = True
    tables: TracedVTable

    def allocate(self) -> TracedVTable:
        return TracedVTable(V=initial_v(self.setting), traces=no_traces())

    def run_kernel(self) -> None:
        if self.setting.parameters.lam == 0:
            td_zero(self.env, self.state, self.tables.V, self.pi, self.setting.packed)
        else:
            td_lambda(self.env, self.state, self.tables.V, self.tables.traces, self.pi, self.setting.packed)


@shows(TemporalDifference)
class TemporalDifferenceDisplay(TracesDisplay):
    def explain(self, update: int) -> Explanation:
        return self.explain_with_traces("V(s′)")
