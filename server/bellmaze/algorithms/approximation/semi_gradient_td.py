"""Semi-gradient TD(0) (Sutton and Barto, 9.3): the target holds an estimate, whose gradient is ignored.

Acting at random while predicting another policy makes it off-policy (11.1), and then it can diverge.
"""

from typing import Annotated, Literal

from bellmaze.algorithms.approximation.explaining import as_gradient_step
from bellmaze.algorithms.approximation.ledger import Ledger, book
from bellmaze.algorithms.approximation.network import Net, estimate, nudge
from bellmaze.algorithms.approximation.predicting import Predicting, Prediction
from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, act, finish, note, running
from bellmaze.algorithms.core.exploration import obey
from bellmaze.algorithms.core.parameters import Knob, Record
from bellmaze.algorithms.display.explanation import Explanation, Sum, terms
from bellmaze.algorithms.display.one_step import explain_one_step, last_step
from bellmaze.jit import kernel
from bellmaze.notation import factor
from bellmaze.world.model import Floats
from bellmaze.world.tables import uniform

RANDOM = 1


class Parameters(Prediction):
    behaviour: Annotated[
        Literal["policy", "random"],
        Knob("b", "behaviour", "Act by the policy, or at random with each update weighted by ρ = π / b."),
    ] = "policy"


@kernel
def advance(env: Env, agent: Agent, v: Net, ledger: Ledger, pi: Floats, b: Floats, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        s, slot = now.s, now.true_state
        a, r, s_next, end = act(env, agent, obey(env, agent, b))
        rho = pi[slot, a] / b[slot, a] if p.behaviour == RANDOM else 1.0
        ahead = 0.0 if end == TERMINATED else estimate(v, s_next, 0)
        target = r + gamma * ahead
        before = nudge(v, s, 0, target, p.alpha * rho)
        update = note(agent, s, -1, before, target, p.alpha * rho)
        update.r, update.s_next, update.ahead = r, s_next, ahead
        book(ledger, now.steps, v.rows, (target - before) ** 2)
        finish(env, agent, end, 1.0)


class SemiGradientTD(Predicting):
    name = "semi-gradient-td"
    title = "Semi-gradient TD"
    tag = "every step"
    summary = "After each step, moves the weights so that one state's estimate nears the next one's."
    rank = 20
    schema = Parameters

    @property
    def strays(self) -> bool:
        return bool(self.setting.parameters.behaviour == "random")

    def run_kernel(self) -> None:
        b = uniform(self.setting.model.allowed) if self.strays else self.pi
        advance(self.env, self.state, self.net(), self.ledger, self.pi, b, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        strayed, tabular = (
            self.last_setting.parameters.behaviour == "random",
            explain_one_step(self, update, "v̂(s′)"),
        )
        explanation = as_gradient_step(self, update, tabular, "α ρ" if strayed else "α")
        if strayed:
            assert self.last_setting.policy is not None
            step, alpha = last_step(self), self.last_setting.parameters.alpha
            pi, b = (
                self.last_setting.policy[step["true_state"], step["a"]],
                1 / self.last_setting.model.allowed[step["true_state"]].sum(),
            )
            line = terms(f"{factor(alpha)} × {factor(pi)} / {factor(b)}")
            explanation.sums.append(Sum(label="α ρ = α π / b", terms=line, value=alpha * pi / b))
        return explanation

    def why_diverged(self) -> str:
        if not self.strays:
            return super().why_diverged()
        return (
            "Shared weights, targets made of estimates and off-policy steps together can diverge at any step "
            "size. Rewind, and act by the policy or choose one-hot features."
        )
