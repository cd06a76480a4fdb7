"""REINFORCE (Sutton and Barto, 13.3 and 13.4): after an episode, favour each action by the return after it.

    Play an episode by π(·|·, θ)
    For each step t:
        G ← the return from t
        δ ← G − v̂(S_t, w), or G without a baseline
        θ ← θ + α γᵗ δ ∇ log π(A_t|S_t, θ)
        w ← w + β [G − v̂(S_t, w)] ∇v̂(S_t, w)

Unlike the book, it reads π and the baseline for the whole episode before it changes either. A baseline that
had learned from this episode would bias the gradient, and a π that changed on the way can run away in a long
episode. The factor γᵗ applies only with `gamma_t`.
"""

from typing import Annotated

import numpy as np

from bellmaze.algorithms.approximation.network import (
    Net,
    ascend_output,
    gradient_step,
    outputs,
    state_value,
)
from bellmaze.algorithms.approximation.parameters import Layered, SmallStep
from bellmaze.algorithms.core.agent import (
    ONGOING,
    TRUNCATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    take_action,
    transition,
)
from bellmaze.algorithms.core.arrays import NONE, Record
from bellmaze.algorithms.core.parameters import Knob
from bellmaze.algorithms.display import Explanation, explain_return, shows
from bellmaze.algorithms.display.explanation import REWARD, Formula, coloured
from bellmaze.algorithms.policy_gradient.actor import discount, log_policy_gradient, sample_actor
from bellmaze.algorithms.policy_gradient.display import PolicyGradientDisplay
from bellmaze.algorithms.policy_gradient.learner import (
    ACTOR_STEP,
    ActorTables,
    PolicyGradient,
    PolicyGradientParameters,
)
from bellmaze.jit import kernel
from bellmaze.world.model import Floats

ADAGRAD = 0.2


class Parameters(PolicyGradientParameters, Layered):
    alpha: Annotated[
        SmallStep | None,
        ACTOR_STEP._replace(
            help="How far the policy climbs. None shrinks it in each state as evidence mounts.",
            none="AdaGrad",
        ),
    ] = None
    baseline: Annotated[
        bool,
        Knob(
            "", "baseline", "Measure each return from a learned value of its state.", main=True, restarts=True
        ),
    ] = True


class AdaGradTables(ActorTables):
    squares: Floats  # [N] the sum of each state's δ² so far


@kernel
def reinforce(
    env: Env, agent: Agent, actor: Net, critic: Net, squares: Floats, gradients: Floats, p: Record
) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        a = sample_actor(env, agent, actor)
        _, _, s_next, end = take_action(env, agent, a)

        if end != ONGOING:
            v_last = state_value(critic, s_next) if p.baseline and end == TRUNCATED else 0.0
            G = v_last
            for t in range(status.t - 1, -1, -1):
                step = transition(agent, t)
                G = step.r + gamma * G
                baseline = state_value(critic, step.s) if p.baseline else 0.0
                delta = G - baseline
                squares[step.s] += delta**2
                # The record's `r` keeps δ, for `apply_updates`.
                record_update(agent, step.s, NONE, baseline, G, p.beta, delta, s_next, bootstrap=v_last, t=t)
            apply_updates(env, agent, actor, critic, squares, gradients[: status.n_updates], p)

        end_step(env, agent, end)


@kernel
def apply_updates(
    env: Env, agent: Agent, actor: Net, critic: Net, squares: Floats, gradients: Floats, p: Record
) -> None:
    """Makes the recorded updates, as many as `gradients` has rows. That is scratch for ∇ log π."""
    for k in range(len(gradients)):
        log_policy_gradient(env, actor, transition(agent, agent.updates[k].t))
        for a in range(gradients.shape[1]):
            gradients[k, a] = actor.error[0, a]

    for k in range(len(gradients)):
        update = agent.updates[k]
        G = update.target
        delta = update.r
        outputs(actor, update.s)  # the forward pass that `gradient_step` needs
        for a in range(gradients.shape[1]):
            actor.error[0, a] = gradients[k, a]
        alpha = actor_step_size(squares[update.s], p)
        gradient_step(actor, alpha * discount(env, update.t, p) * delta)
        if p.baseline:
            update.before = state_value(critic, update.s)
            ascend_output(critic, 0, p.beta * (G - update.before))


@kernel
def actor_step_size(squares: float, p: Record) -> float:
    """α. Where that is None, AdaGrad's step size, which starts at 1 and shrinks as a state's δ² add up."""
    return float(p.alpha if p.alpha > 0 else ADAGRAD / np.sqrt(ADAGRAD**2 + squares))


class Reinforce(PolicyGradient):
    name = "reinforce"
    title = "REINFORCE"
    tag = "whole episodes"
    summary = "After each episode, makes every action more or less likely by the return that followed it."
    rank = 10
    schema = Parameters
    learned = ("squares",)
    whole_episodes = True
    tables: AdaGradTables

    def allocate(self) -> AdaGradTables:
        return AdaGradTables(
            theta=self.initial_weights("theta"), w=self.initial_weights(), squares=np.zeros(self.space.size)
        )

    @property
    def has_values(self) -> bool:
        return bool(self.setting.parameters.baseline)

    def run_kernel(self) -> None:
        actor = self.net("theta")
        critic = self.net("w")
        gradients = np.empty((self.most_updates(), len(self.space.actions)))
        reinforce(self.env, self.state, actor, critic, self.tables.squares, gradients, self.setting.packed)


@shows(Reinforce)
class ReinforceDisplay(PolicyGradientDisplay):
    algorithm: Reinforce

    def actor_step_size(self, s: int) -> float:
        return actor_step_size(self.algorithm.tables.squares[s], self.last_setting.packed)

    def repeat_updates(self, nets: dict[str, Net], count: int) -> None:
        learner = self.algorithm
        env = learner.env._replace(dynamics=self.last_setting.model.dynamics)
        agent = learner.state._replace(updates=learner.state.updates[:count].copy())
        gradients = np.empty((count, len(learner.space.actions)))
        apply_updates(
            env, agent, nets["theta"], nets["w"], learner.tables.squares, gradients, self.last_setting.packed
        )

    def explain(self, update: int) -> Explanation:
        G, delta, t = self.updates[update][["target", "r", "t"]]
        signal = Formula([coloured(REWARD, "G")], [coloured(REWARD, G)])
        if self.algorithm.has_values:
            signal = signal.minus("v̂(s)", G - delta).bracketed()
        explanation = self.explain_actor(update, explain_return(self, update), signal, delta)
        explanation.heading = f"Back at t = {t:,}"
        return explanation
