"""One-step actor-critic (Sutton and Barto, 13.5): the TD error tells the actor how an action went."""

from bellmaze.algorithms.approximation.network import Net, estimate, nudge
from bellmaze.algorithms.approximation.parameters import Layered
from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, act, finish, note, running, transition
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.display.explanation import OLD, Explanation, coloured, terms
from bellmaze.algorithms.display.one_step import explain_one_step, one_step_numbers, one_step_rule
from bellmaze.algorithms.policy_gradient.actor import favour, pick, weight
from bellmaze.algorithms.policy_gradient.ascending import ActorStep, Ascending, Climbing, Drive
from bellmaze.jit import kernel


class Parameters(Climbing, Layered):
    alpha: ActorStep = 0.05


@kernel
def advance(env: Env, agent: Agent, actor: Net, critic: Net, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        s, t = now.s, now.t
        _, r, s_next, end = act(env, agent, pick(env, agent, actor))
        ahead = 0.0 if end == TERMINATED else estimate(critic, s_next, 0)
        target = r + gamma * ahead
        before = nudge(critic, s, 0, target, p.beta)
        delta = target - before
        favour(env, actor, transition(agent, t), p.alpha * weight(env, t, p) * delta)
        update = note(agent, s, -1, before, target, p.beta)
        update.r, update.s_next, update.ahead = r, s_next, ahead
        finish(env, agent, end, 1.0)


class ActorCritic(Ascending):
    name = "actor-critic"
    title = "Actor-critic"
    tag = "TD error"
    summary = (
        "A critic learns what each state is worth, and the actor favours actions that beat its forecast."
    )
    rank = 30
    schema = Parameters

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.net("theta"), self.net(), self.setting.packed)

    def explain(self, update: int) -> Explanation:
        made = self.state.updates[update]
        drive = Drive(
            terms("[", *one_step_rule("v̂(s′)"), " − ", coloured(OLD, "v̂(s)"), "]"),
            terms("[", *one_step_numbers(self, made), " − ", coloured(OLD, made["before"]), "]"),
            made["target"] - made["before"],
        )
        return self.explain_ascent(update, explain_one_step(self, update, "v̂(s′)"), drive)
