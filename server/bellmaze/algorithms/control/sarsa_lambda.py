"""SARSA(λ) (Sutton and Barto, 12.7): SARSA whose error also reaches the steps before it.

Loop for each step:
    Take A, observe R and S′
    Choose A′ from S′, ε-greedily from Q
    δ ← R + γ Q(S′, A′) − Q(S, A)
    z ← γλ z
    z(S, A) ← z(S, A) + 1, or 1 for replacing traces
    Q ← Q + α δ z
    S ← S′, A ← A′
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
from bellmaze.algorithms.core.arrays import NONE, Record, Records, unsigned
from bellmaze.algorithms.core.exploration import select_action
from bellmaze.algorithms.core.traces import live_traces, update_traces
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


@kernel
def sarsa_lambda(env: Env, agent: Agent, Q: Floats, traces: Records, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    alpha = p.alpha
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
        z = update_traces(agent, traces, s * Q.shape[1] + a, gamma * p.lam, p)
        record_update(agent, s, a, Q[s, a], target, alpha * z, r, s_next, a_next, bootstrap=q_next)
        for trace in live_traces(agent, traces):
            Q.flat[unsigned(trace.entry)] += alpha * (delta * trace.z)

        status.a_next = a_next
        end_step(env, agent, end)
