"""Semi-gradient SARSA (Sutton and Barto, 10.1), with one output for each action.

At the start of an episode, choose A from S, ε-greedily from q̂
Loop for each step:
    Take A, observe R and S′
    Choose A′ from S′, ε-greedily from q̂
    w ← w + α [R + γ q̂(S′, A′, w) − q̂(S, A, w)] ∇q̂(S, A, w)
    S ← S′, A ← A′
"""

from bellmaze.algorithms.approximation.approximating import ValueApproximating
from bellmaze.algorithms.approximation.display import LossDisplay, as_gradient_step
from bellmaze.algorithms.approximation.network import Net, ascend_output, outputs
from bellmaze.algorithms.approximation.parameters import Layered, Step, Width
from bellmaze.algorithms.approximation.training_log import TrainingLog, log_loss
from bellmaze.algorithms.core.agent import (
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    take_action,
)
from bellmaze.algorithms.core.arrays import NONE, Record
from bellmaze.algorithms.core.exploration import select_action
from bellmaze.algorithms.core.parameters import Exploring, InitialValue
from bellmaze.algorithms.display import Explanation, explain_one_step, shows
from bellmaze.jit import kernel


class Parameters(Exploring, Layered):
    alpha: Step = 0.1
    initial_value: InitialValue = 0
    width: Width = 2


@kernel
def semi_gradient_sarsa(env: Env, agent: Agent, q: Net, log: TrainingLog, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        a = status.a_next
        if a == NONE:  # an episode begins
            a = select_action(env, agent, outputs(q, s), p)
        a, r, s_next, end = take_action(env, agent, a)

        if end == TERMINATED:
            a_next = NONE
            q_next = 0.0
        else:
            next_values = outputs(q, s_next)
            a_next = select_action(env, agent, next_values, p)
            q_next = next_values[a_next]
        target = r + gamma * q_next
        before = outputs(q, s)[a]
        delta = target - before
        ascend_output(q, a, p.alpha * delta)
        record_update(agent, s, a, before, target, p.alpha, r, s_next, a_next, bootstrap=q_next)
        log_loss(log, status.steps, q.rows, delta**2)

        status.a_next = a_next
        end_step(env, agent, end)


class SemiGradientSarsa(ValueApproximating):
    name = "semi-gradient-sarsa"
    title = "Semi-gradient SARSA"
    tag = "on-policy"
    summary = "SARSA with weights in place of a table, so that each step also teaches it about nearby states."
    rank = 40
    schema = Parameters

    def run_kernel(self) -> None:
        semi_gradient_sarsa(self.env, self.state, self.net(), self.tables.log, self.setting.packed)


@shows(SemiGradientSarsa)
class SemiGradientSarsaDisplay(LossDisplay):
    def explain(self, update: int) -> Explanation:
        return as_gradient_step(self, update, explain_one_step(self, update, "q̂(s′,a′)"))
