"""On-policy Monte Carlo control (Sutton and Barto, 5.4): move each action toward the return that followed it.

    Play an episode, ε-greedily from Q
    G ← 0
    For each step t, from the last to the first:
        G ← R_t+1 + γ G
        Q(S_t, A_t) ← Q(S_t, A_t) + α [G − Q(S_t, A_t)]

The book has first visits and the sample mean. The defaults are every visit, which soon gets a greedy agent
out of a loop, and a constant α, which forgets the first bad policies. A truncated episode has no final
return, so G starts from the estimate of the state that it reached.
"""

import numpy as np

from bellmaze.algorithms.core.agent import (
    ONGOING,
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    step_size,
    take_action,
    transition,
)
from bellmaze.algorithms.core.arrays import Counts, Record, unsigned
from bellmaze.algorithms.core.exploration import expected_q, select_action
from bellmaze.algorithms.core.monte_carlo import EVERY_VISIT, MonteCarlo, Visit
from bellmaze.algorithms.core.parameters import AlphaOrMean, Epsilon, Exploring, InitialValue
from bellmaze.algorithms.core.tabular import ActionValueLearner, QTable, initial_q
from bellmaze.jit import kernel
from bellmaze.world.model import Floats, Ints


class Parameters(Exploring):
    alpha: AlphaOrMean = 0.02
    epsilon: Epsilon = 0.3
    visit: Visit = "every"
    initial_value: InitialValue = 0


class ReturnTables(QTable):
    counts: Counts  # [N, A] returns seen
    first_visit: Ints  # [N, A] the first step at each pair, for the pairs of the episode just ended


@kernel
def mc_control(env: Env, agent: Agent, Q: Floats, counts: Counts, first_visit: Ints, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        a = select_action(env, agent, Q[status.s], p)
        _, _, s_next, end = take_action(env, agent, a)

        if end != ONGOING:
            for t in range(status.t - 1, -1, -1):
                step = transition(agent, t)
                first_visit[step.s, step.a] = t
            q_last = 0.0 if end == TERMINATED else expected_q(env, agent, status.true_state, Q[s_next], p)
            G = q_last
            for t in range(status.t - 1, -1, -1):
                step = transition(agent, t)
                s = unsigned(step.s)
                a = unsigned(step.a)
                G = step.r + gamma * G
                if p.visit == EVERY_VISIT or first_visit[s, a] == t:
                    counts[s, a] += 1
                    alpha = step_size(p.alpha, counts[s], a)
                    record_update(agent, s, a, Q[s, a], G, alpha, s_next=s_next, bootstrap=q_last, t=t)
                    Q[s, a] += alpha * (G - Q[s, a])

        end_step(env, agent, end)


class MonteCarloControl(MonteCarlo, ActionValueLearner):
    name = "mc-control"
    title = "Monte Carlo control"
    tag = "whole episodes"
    summary = "Plays an episode to its end, then moves each action toward the return that followed it."
    rank = 60
    schema = Parameters
    learned = ("Q", "counts")
    tables: ReturnTables

    def allocate(self) -> ReturnTables:
        Q = initial_q(self.setting)
        return ReturnTables(Q=Q, counts=np.zeros(Q.shape, np.int64), first_visit=np.zeros(Q.shape, np.int32))

    def run_kernel(self) -> None:
        tables = self.tables
        mc_control(self.env, self.state, tables.Q, tables.counts, tables.first_visit, self.setting.packed)
