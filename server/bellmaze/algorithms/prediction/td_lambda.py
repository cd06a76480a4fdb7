"""TD(λ) (Sutton and Barto, 12.2): TD(0) whose error also reaches the states before it.

Loop for each step:
    Choose A from S by π
    Take A, observe R and S′
    δ ← R + γ V(S′) − V(S)
    z ← γλ z
    z(S) ← z(S) + 1, or 1 for replacing traces
    V ← V + α δ z
    S ← S′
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
from bellmaze.algorithms.core.arrays import NONE, Record, Records, unsigned
from bellmaze.algorithms.core.exploration import sample_policy
from bellmaze.algorithms.core.traces import live_traces, update_traces
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


@kernel
def td_lambda(env: Env, agent: Agent, V: Floats, traces: Records, pi: Floats, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        a = sample_policy(env, agent, pi)
        _, r, s_next, end = take_action(env, agent, a)

        v_next = 0.0 if end == TERMINATED else V[s_next]
        target = r + gamma * v_next
        delta = target - V[s]
        z = update_traces(agent, traces, s, gamma * p.lam, p)
        alpha = step_size(p.alpha, agent.visits, s)
        record_update(agent, s, NONE, V[s], target, alpha * z, r=r, s_next=s_next, bootstrap=v_next)
        if p.alpha > 0:
            for trace in live_traces(agent, traces):
                V[unsigned(trace.entry)] += alpha * (delta * trace.z)
        else:  # α is None, so each state has its own step size, 1 / N
            for trace in live_traces(agent, traces):
                V[trace.entry] += 1 / agent.visits[trace.entry] * (delta * trace.z)

        end_step(env, agent, end)
