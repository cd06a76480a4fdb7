"""Watkins's Q(λ) (Sutton and Barto, 12.10): Q-learning whose error also reaches the greedy steps before it.

Loop for each step:
    Choose A from S, ε-greedily from Q
    Take A, observe R and S′
    δ ← R + γ max_a Q(S′, a) − Q(S, A)
    z ← γλ z if A is greedy, and otherwise 0
    z(S, A) ← z(S, A) + 1, or 1 for replacing traces
    Q ← Q + α δ z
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
from bellmaze.algorithms.core.arrays import Record, Records, unsigned
from bellmaze.algorithms.core.exploration import max_q, select_action
from bellmaze.algorithms.core.traces import live_traces, update_traces
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


@kernel
def q_lambda(env: Env, agent: Agent, Q: Floats, traces: Records, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    alpha = p.alpha
    while running(agent):
        s = status.s
        best = max_q(env, status.true_state, Q[s])
        a = select_action(env, agent, Q[s], p)
        a, r, s_next, end = take_action(env, agent, a)

        q_next = 0.0 if end == TERMINATED else max_q(env, status.true_state, Q[s_next])
        target = r + gamma * q_next
        delta = target - Q[s, a]
        decay = gamma * p.lam if Q[s, a] == best else 0.0
        z = update_traces(agent, traces, s * Q.shape[1] + a, decay, p)
        record_update(agent, s, a, Q[s, a], target, alpha * z, r=r, s_next=s_next, bootstrap=q_next)
        for trace in live_traces(agent, traces):
            Q.flat[unsigned(trace.entry)] += alpha * (delta * trace.z)

        end_step(env, agent, end)
