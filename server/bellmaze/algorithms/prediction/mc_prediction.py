"""Monte Carlo prediction (Sutton and Barto, 5.1): a state is worth the mean of the returns from it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.agent import (
    ONGOING,
    TERMINATED,
    Agent,
    Env,
    act,
    finish,
    note,
    running,
    step_size,
    transition,
)
from bellmaze.algorithms.core.exploration import obey
from bellmaze.algorithms.core.monte_carlo import EVERY, MonteCarlo, Visit
from bellmaze.algorithms.core.parameters import AlphaOrMean, InitialValue, Policy, Record
from bellmaze.algorithms.core.parameters import Parameters as Base
from bellmaze.algorithms.core.state_values import StateValues
from bellmaze.jit import kernel
from bellmaze.world.model import Floats, Ints


class Parameters(Base):
    policy: Policy = "random"
    alpha: AlphaOrMean = None
    visit: Visit = "first"
    initial_value: InitialValue = 0


class Tables(NamedTuple):
    V: Floats
    counts: NDArray[np.int64]  # [N] returns seen
    first: Ints  # [N] the step of the first visit, for the states of the episode just ended


@kernel
def advance(env: Env, agent: Agent, tables: Tables, policy: Floats, p: Record) -> None:
    now, gamma, (V, counts, first) = agent.status[0], env.rules.gamma, tables
    while running(agent):
        _, _, s_next, end = act(env, agent, obey(env, agent, policy))
        if end != ONGOING:
            for t in range(now.t - 1, -1, -1):
                first[transition(agent, t).s] = t
            G = ahead = 0.0 if end == TERMINATED else V[s_next]
            for t in range(now.t - 1, -1, -1):
                step = transition(agent, t)
                s, G = step.s, step.r + gamma * G
                if p.visit == EVERY or first[s] == t:
                    counts[s] += 1
                    alpha = step_size(p.alpha, counts, s)
                    update = note(agent, s, -1, V[s], G, alpha)
                    update.t, update.s_next, update.ahead = t, s_next, ahead
                    V[s] += alpha * (G - V[s])
        finish(env, agent, end, 1.0)


class MonteCarloPrediction(MonteCarlo, StateValues):
    name = "mc-prediction"
    title = "Monte Carlo prediction"
    tag = "whole episodes"
    summary = "Follows a fixed policy to the end of an episode, then averages the returns that it saw."
    rank = 10
    schema = Parameters
    learned = ("V", "counts")
    predicts = True

    def allocate(self) -> Tables:
        V = self.initial(by_action=False)
        return Tables(V, np.zeros(len(V), np.int64), np.zeros(len(V), np.int32))

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables, self.pi, self.setting.packed)
