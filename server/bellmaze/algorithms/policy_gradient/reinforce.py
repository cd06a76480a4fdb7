"""REINFORCE (Sutton and Barto, 13.3 and 13.4): after an episode, favour each action by the return after it.

Unlike the book, it reads π and the baseline for the whole episode before it changes either. A baseline that
had learned from this episode would bias the gradient, and a π that moved along can run away in a long one.
"""

from typing import Annotated

import numpy as np

from bellmaze.algorithms.approximation.network import Net, climb, estimate, nudge
from bellmaze.algorithms.approximation.parameters import Layered, SmallStep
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
from bellmaze.algorithms.core.parameters import Knob, Record
from bellmaze.algorithms.display.explanation import OLD, REWARD, Explanation, coloured, terms
from bellmaze.algorithms.display.returns import explain_return
from bellmaze.algorithms.policy_gradient.actor import pick, score, weight
from bellmaze.algorithms.policy_gradient.ascending import ACTOR_STEP, Ascending, Climbing, Drive, Tables
from bellmaze.jit import kernel
from bellmaze.world.model import Floats

ADAGRAD = 0.2


class Parameters(Climbing, Layered):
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


@kernel
def advance(
    env: Env, agent: Agent, actor: Net, critic: Net, spent: Floats, scores: Floats, p: Record
) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        _, _, s_next, end = act(env, agent, pick(env, agent, actor))
        if end != ONGOING:
            G = ahead = estimate(critic, s_next, 0) if p.baseline and end != TERMINATED else 0.0
            for t in range(now.t - 1, -1, -1):
                step = transition(agent, t)
                G = step.r + gamma * G
                b = estimate(critic, step.s, 0) if p.baseline else 0.0
                update = note(agent, step.s, -1, b, G, p.beta)
                update.t, update.s_next, update.ahead, update.r = t, s_next, ahead, G - b
                spent[step.s] += (G - b) ** 2
            learn(env, agent, actor, critic, spent, scores[: now.n_updates], p)
        finish(env, agent, end, 1.0)


@kernel
def learn(env: Env, agent: Agent, actor: Net, critic: Net, spent: Floats, scores: Floats, p: Record) -> None:
    """Makes as many of the journal's updates as `scores` has rows. Their `r` holds G − b."""
    for k in range(len(scores)):
        score(env, actor, transition(agent, agent.updates[k].t))
        for a in range(scores.shape[1]):
            scores[k, a] = actor.error[0, a]
    for k in range(len(scores)):
        update = agent.updates[k]
        estimate(actor, update.s, 0)
        for a in range(scores.shape[1]):
            actor.error[0, a] = scores[k, a]
        climb(actor, step_size(spent[update.s], p) * weight(env, update.t, p) * update.r)
        if p.baseline:
            update.before = nudge(critic, update.s, 0, update.target, p.beta)


@kernel
def step_size(spent: float, p: Record) -> float:
    """α, or where it is None, AdaGrad's: inverse to the root of a state's sum of (G − b)², and at most 1."""
    return float(p.alpha if p.alpha > 0 else ADAGRAD / np.sqrt(ADAGRAD**2 + spent))


class Reinforce(Ascending):
    name = "reinforce"
    title = "REINFORCE"
    tag = "whole episodes"
    summary = "After each episode, makes every action more or less likely by the return that followed it."
    rank = 10
    schema = Parameters
    learned = ("spent",)
    whole_episodes = True

    def allocate(self) -> Tables:
        return super().allocate()._replace(spent=np.zeros(self.setting.space.size))

    def actor_step(self, s: int) -> float:
        return step_size(self.tables.spent[s], self.last_setting.packed)

    @property
    def has_values(self) -> bool:
        return bool(self.setting.parameters.baseline)

    def run_kernel(self) -> None:
        scores = self._room(len(self.state.trajectory))
        advance(
            self.env,
            self.state,
            self.net("theta"),
            self.net(),
            self.tables.spent,
            scores,
            self.setting.packed,
        )

    def _room(self, updates: int) -> Floats:
        return np.empty((updates, len(self.setting.space.actions)))

    def repeat(self, nets: dict[str, Net], count: int) -> None:
        env = self.env._replace(rules=self.last_setting.model.dynamics)
        agent = self.state._replace(updates=self.state.updates[:count].copy())
        learn(
            env,
            agent,
            nets["theta"],
            nets["w"],
            self.tables.spent,
            self._room(count),
            self.last_setting.packed,
        )

    def explain(self, update: int) -> Explanation:
        G, advantage = self.state.updates[update][["target", "r"]]
        drive = Drive([coloured(REWARD, "G")], [coloured(REWARD, G)], advantage)
        if self.has_values:
            rule = terms("[", *drive.rule, " − ", coloured(OLD, "v̂(s)"), "]")
            drive = Drive(
                rule, terms("[", *drive.numbers, " − ", coloured(OLD, G - advantage), "]"), advantage
            )
        explanation = self.explain_ascent(update, explain_return(self, update), drive)
        explanation.heading = f"Back at t = {self.state.updates[update]['t']:,}"
        return explanation
