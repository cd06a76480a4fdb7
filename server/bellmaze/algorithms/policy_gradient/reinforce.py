"""REINFORCE (Sutton and Barto, 13.3 and 13.4): after an episode, favour each action by the return after it.

Unlike the book, all of an episode's baselines are read before any is updated. One that had already learned
from this episode would know how the action went, and bias the gradient.
"""

from typing import Annotated

from bellmaze.algorithms.approximation.network import Net, estimate, nudge
from bellmaze.algorithms.core.agent import (
    GOING_ON,
    TERMINAL,
    Agent,
    Env,
    act,
    finish,
    note,
    running,
    transition,
)
from bellmaze.algorithms.core.explanation import OLD, REWARD, Explanation, coloured, terms
from bellmaze.algorithms.core.parameters import Knob, Record
from bellmaze.algorithms.core.returns import explain_return
from bellmaze.algorithms.policy_gradient.actor import favour, pick, rate
from bellmaze.algorithms.policy_gradient.ascending import ActorStep, Ascending, Climbing, Drive
from bellmaze.jit import kernel


class Parameters(Climbing):
    alpha: ActorStep = 0.003
    baseline: Annotated[
        bool,
        Knob(
            "", "baseline", "Measure each return from a learned value of its state.", main=True, restarts=True
        ),
    ] = True


@kernel
def advance(env: Env, agent: Agent, actor: Net, critic: Net, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        _, _, s_next, end = act(env, agent, pick(env, agent, actor))
        if end != GOING_ON:
            G = ahead = estimate(critic, s_next, 0) if p.baseline and end != TERMINAL else 0.0
            for t in range(now.t - 1, -1, -1):
                step = transition(agent, t)
                G = step.r + gamma * G
                b = estimate(critic, step.s, 0) if p.baseline else 0.0
                update = note(agent, step.s, -1, b, G, p.beta)
                update.t, update.s_next, update.ahead, update.r = t, s_next, ahead, G - b
            learn(env, agent, actor, critic, now.n_updates, p)
        finish(env, agent, end, 1.0)


@kernel
def learn(env: Env, agent: Agent, actor: Net, critic: Net, count: int, p: Record) -> None:
    """Makes the first `count` updates of the journal, in whose `r` stands G − b."""
    for update in agent.journal[:count]:
        favour(env, actor, transition(agent, update.t), rate(env, update.t, p) * update.r)
        if p.baseline:
            update.before = nudge(critic, update.s, 0, update.target, p.beta)


class Reinforce(Ascending):
    name = "reinforce"
    title = "REINFORCE"
    tag = "whole episodes"
    summary = "After each episode, makes every action more or less likely by the return that followed it."
    rank = 10
    schema = Parameters
    whole_episodes = True

    @property
    def has_values(self) -> bool:
        return bool(self.setting.parameters.baseline)

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.net("theta"), self.net(), self.setting.packed)

    def repeat(self, nets: dict[str, Net], count: int) -> None:
        env = self.env._replace(rules=self.then.model.dynamics)
        agent = self.state._replace(journal=self.state.journal[:count].copy())
        learn(env, agent, nets["theta"], nets["w"], count, self.then.packed)

    def explain(self, update: int) -> Explanation:
        G, advantage = self.state.journal[update][["target", "r"]]
        drive = Drive([coloured(REWARD, "G")], [coloured(REWARD, G)], advantage)
        if self.has_values:
            rule = terms("[", *drive.rule, " − ", coloured(OLD, "v̂(s)"), "]")
            drive = Drive(
                rule, terms("[", *drive.numbers, " − ", coloured(OLD, G - advantage), "]"), advantage
            )
        explanation = self.explain_ascent(update, explain_return(self, update), drive)
        explanation.heading = f"Looking back on step {self.state.journal[update]['t'] + 1:,} of the episode"
        return explanation
