"""Gradient Monte Carlo (Sutton and Barto, 9.3): SGD on the squared gap between return and estimate.

Play an episode by π
For each step t, from the last to the first:
    G ← R_t+1 + γ G
    w ← w + α [G − v̂(S_t, w)] ∇v̂(S_t, w)
"""

import numpy as np

from bellmaze.algorithms.approximation.display import as_gradient_step
from bellmaze.algorithms.approximation.network import Net, ascend_output, state_value
from bellmaze.algorithms.approximation.parameters import Step
from bellmaze.algorithms.approximation.predicting import Predicting, Prediction, PredictionDisplay
from bellmaze.algorithms.approximation.training_log import TrainingLog, log_loss
from bellmaze.algorithms.core.agent import (
    ONGOING,
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    take_action,
    transition,
)
from bellmaze.algorithms.core.arrays import NONE, Record
from bellmaze.algorithms.core.exploration import sample_policy
from bellmaze.algorithms.core.monte_carlo import EVERY_VISIT, MonteCarlo, Visit
from bellmaze.algorithms.display import Explanation, MonteCarloDisplay, shows
from bellmaze.jit import kernel
from bellmaze.world.model import Floats, Ints


class Parameters(Prediction):
    alpha: Step = 0.01
    visit: Visit = "every"


@kernel
def gradient_mc(
    env: Env, agent: Agent, v: Net, log: TrainingLog, pi: Floats, first_visit: Ints, p: Record
) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        a = sample_policy(env, agent, pi)
        _, _, s_next, end = take_action(env, agent, a)

        if end != ONGOING:
            for t in range(status.t - 1, -1, -1):
                first_visit[transition(agent, t).s] = t
            v_last = 0.0 if end == TERMINATED else state_value(v, s_next)
            G = v_last
            for t in range(status.t - 1, -1, -1):
                step = transition(agent, t)
                G = step.r + gamma * G
                if p.visit == EVERY_VISIT or first_visit[step.s] == t:
                    before = state_value(v, step.s)
                    delta = G - before
                    ascend_output(v, 0, p.alpha * delta)
                    record_update(
                        agent, step.s, NONE, before, G, p.alpha, s_next=s_next, bootstrap=v_last, t=t
                    )
                    log_loss(log, status.steps, v.rows, delta**2)

        end_step(env, agent, end)


class GradientMonteCarlo(Predicting, MonteCarlo):
    name = "gradient-mc"
    title = "Gradient Monte Carlo"
    tag = "true gradient"
    summary = "After each episode, moves the weights so that every visited state's estimate nears its return."
    rank = 10
    schema = Parameters

    def run_kernel(self) -> None:
        first_visit = np.empty(self.space.size, np.int32)
        gradient_mc(
            self.env, self.state, self.net(), self.tables.log, self.pi, first_visit, self.setting.packed
        )


@shows(GradientMonteCarlo)
class GradientMonteCarloDisplay(PredictionDisplay, MonteCarloDisplay):
    def explain(self, update: int) -> Explanation:
        return as_gradient_step(self, update, super().explain(update))
