"""QAC: a linear critic learns action values by TD(0), and the actor climbs ∇ log π(a|s) Q(s,a)."""

from typing import Annotated, Literal

from bellmaze.algorithms.approximation.network import Net, estimate, nudge
from bellmaze.algorithms.approximation.parameters import APPROXIMATOR
from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, act, finish, note, running, transition
from bellmaze.algorithms.core.parameters import InitialValue, Record
from bellmaze.algorithms.display.explanation import OLD, Explanation, coloured
from bellmaze.algorithms.display.one_step import explain_one_step
from bellmaze.algorithms.policy_gradient.actor import favour, pick, weight
from bellmaze.algorithms.policy_gradient.ascending import ActorStep, Ascending, Climbing, CriticStep, Drive
from bellmaze.jit import kernel


class Parameters(Climbing):
    alpha: ActorStep = 0.003
    beta: CriticStep = 0.02
    # With no baseline, a critic that starts high makes it try everything before its policy settles.
    initial_value: InitialValue = 10
    approximator: Annotated[Literal["linear"], APPROXIMATOR._replace(main=False)] = "linear"


@kernel
def advance(env: Env, agent: Agent, actor: Net, critic: Net, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        s, t = now.s, now.t
        a, r, s_next, end = act(env, agent, now.pending if now.pending >= 0 else pick(env, agent, actor))
        a_next = now.pending = -1 if end == TERMINATED else pick(env, agent, actor)
        ahead = 0.0 if end == TERMINATED else estimate(critic, s_next, a_next)
        target = r + gamma * ahead
        q = nudge(critic, s, a, target, p.beta)
        favour(env, actor, transition(agent, t), p.alpha * weight(env, t, p) * q)
        update = note(agent, s, a, q, target, p.beta)
        update.r, update.s_next, update.a_next, update.ahead = r, s_next, a_next, ahead
        finish(env, agent, end, 1.0)


class QActorCritic(Ascending):
    name = "qac"
    title = "Q actor-critic"
    tag = "linear critic"
    summary = "A critic learns what each action is worth, and the actor favours actions by that worth."
    rank = 20
    schema = Parameters
    has_q = True

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.net("theta"), self.net(), self.setting.packed)

    def explain(self, update: int) -> Explanation:
        q = self.state.updates[update]["before"]
        drive = Drive([coloured(OLD, "q̂(s,a)")], [coloured(OLD, q)], q)
        return self.explain_ascent(update, explain_one_step(self, update, "q̂(s′,a′)"), drive)
