"""One-step actor-critic (Sutton and Barto, 13.5): the TD error tells the actor how an action went.

    Loop for each step t:
        Choose A from π(·|S, θ)
        Take A, observe R and S′
        δ ← R + γ v̂(S′, w) − v̂(S, w)
        w ← w + β δ ∇v̂(S, w)
        θ ← θ + α γᵗ δ ∇ log π(A|S, θ)
        S ← S′

The factor γᵗ applies only with `gamma_t`, since with it the states far from the start barely learn.
"""

from bellmaze.algorithms.approximation.network import Net, ascend_output, state_value
from bellmaze.algorithms.approximation.parameters import Layered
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
from bellmaze.algorithms.display import Explanation, explain_one_step, shows
from bellmaze.algorithms.display.one_step import one_step_target
from bellmaze.algorithms.policy_gradient.actor import ascend_log_policy, discount, sample_actor
from bellmaze.algorithms.policy_gradient.display import PolicyGradientDisplay
from bellmaze.algorithms.policy_gradient.learner import ActorStep, PolicyGradient, PolicyGradientParameters
from bellmaze.jit import kernel


class Parameters(PolicyGradientParameters, Layered):
    alpha: ActorStep = 0.05


@kernel
def actor_critic(env: Env, agent: Agent, actor: Net, critic: Net, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        t = status.t
        a = sample_actor(env, agent, actor)
        _, r, s_next, end = take_action(env, agent, a)

        v_next = 0.0 if end == TERMINATED else state_value(critic, s_next)
        target = r + gamma * v_next
        v = state_value(critic, s)
        delta = target - v
        ascend_output(critic, 0, p.beta * delta)
        ascend_log_policy(env, actor, transition(agent, t), p.alpha * discount(env, t, p) * delta)
        record_update(agent, s, NONE, v, target, p.beta, r=r, s_next=s_next, bootstrap=v_next)

        end_step(env, agent, end)


class ActorCritic(PolicyGradient):
    name = "actor-critic"
    title = "Actor-critic"
    tag = "TD error"
    summary = (
        "A critic learns what each state is worth, and the actor favours actions that beat its forecast."
    )
    rank = 30
    schema = Parameters

    def run_kernel(self) -> None:
        actor_critic(self.env, self.state, self.net("theta"), self.net("w"), self.setting.packed)


@shows(ActorCritic)
class ActorCriticDisplay(PolicyGradientDisplay):
    def explain(self, update: int) -> Explanation:
        made = self.updates[update]
        delta = one_step_target(self, made, "v̂(s′)").minus("v̂(s)", made["before"]).bracketed()
        critic = explain_one_step(self, update, "v̂(s′)")
        return self.explain_actor(update, critic, delta, made["target"] - made["before"])
