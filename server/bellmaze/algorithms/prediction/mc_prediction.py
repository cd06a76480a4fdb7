"""Monte Carlo prediction (Sutton and Barto, 5.1): a state is worth the mean of the returns from it.

    Play an episode by π
    G ← 0
    For each step t, from the last to the first:
        G ← R_t+1 + γ G
        If this is the first visit to S_t:
            N(S_t) ← N(S_t) + 1
            V(S_t) ← V(S_t) + [G − V(S_t)] / N(S_t)

A truncated episode has no final return, so G starts from the estimate of the state that it reached.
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
from bellmaze.algorithms.core.arrays import NONE, Counts, Record, unsigned
from bellmaze.algorithms.core.exploration import sample_policy
from bellmaze.algorithms.core.monte_carlo import EVERY_VISIT, MonteCarlo, Visit
from bellmaze.algorithms.core.parameters import AlphaOrMean, InitialValue, Policy
from bellmaze.algorithms.core.parameters import Parameters as Base
from bellmaze.algorithms.core.tabular import StateValueLearner, VTable, initial_v
from bellmaze.jit import kernel
from bellmaze.world.model import Floats, Ints


class Parameters(Base):
    policy: Policy = "random"
    alpha: AlphaOrMean = None
    visit: Visit = "first"
    initial_value: InitialValue = 0


class ReturnTables(VTable):
    counts: Counts  # [N] returns seen
    first_visit: Ints  # [N] the first step in each state, for the states of the episode just ended


@kernel
def mc_prediction(
    env: Env, agent: Agent, V: Floats, counts: Counts, first_visit: Ints, pi: Floats, p: Record
) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        a = sample_policy(env, agent, pi)
        _, _, s_next, end = take_action(env, agent, a)

        if end != ONGOING:
            for t in range(status.t - 1, -1, -1):
                first_visit[transition(agent, t).s] = t
            v_last = 0.0 if end == TERMINATED else V[s_next]
            G = v_last
            for t in range(status.t - 1, -1, -1):
                step = transition(agent, t)
                s = unsigned(step.s)
                G = step.r + gamma * G
                if p.visit == EVERY_VISIT or first_visit[s] == t:
                    counts[s] += 1
                    alpha = step_size(p.alpha, counts, s)
                    record_update(agent, s, NONE, V[s], G, alpha, s_next=s_next, bootstrap=v_last, t=t)
                    V[s] += alpha * (G - V[s])

        end_step(env, agent, end)


class MonteCarloPrediction(MonteCarlo, StateValueLearner):
    name = "mc-prediction"
    title = "Monte Carlo prediction"
    tag = "whole episodes"
    summary = "Follows a fixed policy to the end of an episode, then averages the returns that it saw."
    rank = 10
    schema = Parameters
    learned = ("V", "counts")
    predicts = True
    tables: ReturnTables

    def allocate(self) -> ReturnTables:
        V = initial_v(self.setting)
        return ReturnTables(V=V, counts=np.zeros(len(V), np.int64), first_visit=np.zeros(len(V), np.int32))

    def run_kernel(self) -> None:
        tables = self.tables
        mc_prediction(
            self.env, self.state, tables.V, tables.counts, tables.first_visit, self.pi, self.setting.packed
        )
