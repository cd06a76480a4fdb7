"""Gradient Monte Carlo (Sutton and Barto, 9.3): SGD on the squared gap between return and estimate."""

import numpy as np

from bellmaze.algorithms.approximation.explaining import as_gradient_step
from bellmaze.algorithms.approximation.ledger import Ledger, book
from bellmaze.algorithms.approximation.network import Net, estimate, nudge
from bellmaze.algorithms.approximation.parameters import Step
from bellmaze.algorithms.approximation.predicting import Predicting, Prediction
from bellmaze.algorithms.core.agent import (
    ONGOING,
    TERMINATED,
    Agent,
    Env,
    act,
    finish,
    note,
    running,
    transition,
)
from bellmaze.algorithms.core.exploration import obey
from bellmaze.algorithms.core.monte_carlo import EVERY, MonteCarlo, Visit
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.jit import kernel
from bellmaze.world.model import Floats, Ints


class Parameters(Prediction):
    alpha: Step = 0.01
    visit: Visit = "every"


@kernel
def advance(env: Env, agent: Agent, v: Net, ledger: Ledger, policy: Floats, first: Ints, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        _, _, s_next, end = act(env, agent, obey(env, agent, policy))
        if end != ONGOING:
            for t in range(now.t - 1, -1, -1):
                first[transition(agent, t).s] = t
            G = ahead = 0.0 if end == TERMINATED else estimate(v, s_next, 0)
            for t in range(now.t - 1, -1, -1):
                step = transition(agent, t)
                s, G = step.s, step.r + gamma * G
                if p.visit == EVERY or first[s] == t:
                    before = nudge(v, s, 0, G, p.alpha)
                    update = note(agent, s, -1, before, G, p.alpha)
                    update.t, update.s_next, update.ahead = t, s_next, ahead
                    book(ledger, now.steps, v.rows, (G - before) ** 2)
        finish(env, agent, end, 1.0)


class GradientMonteCarlo(Predicting, MonteCarlo):
    name = "gradient-mc"
    title = "Gradient Monte Carlo"
    tag = "true gradient"
    summary = "After each episode, moves the weights so that every visited state's estimate nears its return."
    rank = 10
    schema = Parameters

    def run_kernel(self) -> None:
        first = np.empty(self.setting.space.size, np.int32)
        advance(self.env, self.state, self.net(), self.ledger, self.pi, first, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        return as_gradient_step(self, update, super().explain(update))
