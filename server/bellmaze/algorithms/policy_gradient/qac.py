"""Q actor-critic: a linear critic learns action values by SARSA, and the actor follows them.

    At the start of an episode, choose A from π(·|S, θ)
    Loop for each step t:
        Take A, observe R and S′
        Choose A′ from π(·|S′, θ)
        θ ← θ + α γᵗ q̂(S, A, w) ∇ log π(A|S, θ)
        w ← w + β [R + γ q̂(S′, A′, w) − q̂(S, A, w)] ∇q̂(S, A, w)
        S ← S′, A ← A′

The factor γᵗ applies only with `gamma_t`.
"""

from typing import Annotated, Literal

from bellmaze.algorithms.approximation.network import Net, ascend_output, outputs
from bellmaze.algorithms.approximation.parameters import APPROXIMATOR
from bellmaze.algorithms.core.agent import (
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
from bellmaze.algorithms.core.parameters import InitialValue
from bellmaze.algorithms.display import Explanation, explain_one_step, shows
from bellmaze.algorithms.display.explanation import OLD, Formula, coloured
from bellmaze.algorithms.policy_gradient.actor import ascend_log_policy, discount, sample_actor
from bellmaze.algorithms.policy_gradient.display import PolicyGradientDisplay
from bellmaze.algorithms.policy_gradient.learner import (
    ActorStep,
    CriticStep,
    PolicyGradient,
    PolicyGradientParameters,
)
from bellmaze.jit import kernel


class Parameters(PolicyGradientParameters):
    alpha: ActorStep = 0.003
    beta: CriticStep = 0.02
    # With no baseline, a critic that starts high makes it try everything before its policy settles.
    initial_value: InitialValue = 10
    approximator: Annotated[Literal["linear"], APPROXIMATOR._replace(main=False)] = "linear"


@kernel
def q_actor_critic(env: Env, agent: Agent, actor: Net, critic: Net, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        t = status.t
        a = status.a_next
        if a == NONE:  # an episode begins
            a = sample_actor(env, agent, actor)
        a, r, s_next, end = take_action(env, agent, a)

        if end == TERMINATED:
            a_next = NONE
            q_next = 0.0
        else:
            a_next = sample_actor(env, agent, actor)
            q_next = outputs(critic, s_next)[a_next]
        target = r + gamma * q_next
        q = outputs(critic, s)[a]
        delta = target - q
        ascend_output(critic, a, p.beta * delta)
        ascend_log_policy(env, actor, transition(agent, t), p.alpha * discount(env, t, p) * q)
        record_update(agent, s, a, q, target, p.beta, r, s_next, a_next, bootstrap=q_next)

        status.a_next = a_next
        end_step(env, agent, end)


class QActorCritic(PolicyGradient):
    name = "qac"
    title = "Q actor-critic"
    tag = "linear critic"
    summary = "A critic learns what each action is worth, and the actor favours actions by that worth."
    rank = 20
    schema = Parameters
    has_q = True

    def run_kernel(self) -> None:
        q_actor_critic(self.env, self.state, self.net("theta"), self.net("w"), self.setting.packed)


@shows(QActorCritic)
class QActorCriticDisplay(PolicyGradientDisplay):
    def explain(self, update: int) -> Explanation:
        q = self.updates[update]["before"]
        signal = Formula([coloured(OLD, "q̂(s,a)")], [coloured(OLD, q)])
        return self.explain_actor(update, explain_one_step(self, update, "q̂(s′,a′)"), signal, q)
