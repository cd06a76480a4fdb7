"""Semi-gradient SARSA (Sutton and Barto, 10.1), with one output for each action."""

from bellmaze.algorithms.approximation import displays
from bellmaze.algorithms.approximation.approximating import Approximating
from bellmaze.algorithms.approximation.explaining import as_gradient_step
from bellmaze.algorithms.approximation.ledger import Ledger, book
from bellmaze.algorithms.approximation.network import Net, explore, nudge
from bellmaze.algorithms.approximation.parameters import Layered, Step, Width
from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, act, finish, note, running
from bellmaze.algorithms.core.parameters import Exploring, InitialValue, Record
from bellmaze.algorithms.display.exhibits import Exhibit, Focus
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.algorithms.display.one_step import explain_one_step
from bellmaze.jit import kernel


class Parameters(Exploring, Layered):
    alpha: Step = 0.1
    initial_value: InitialValue = 0
    width: Width = 2


@kernel
def advance(env: Env, agent: Agent, q: Net, ledger: Ledger, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        s = now.s
        a = now.pending if now.pending >= 0 else explore(env, agent, q, p)
        a, r, s_next, end = act(env, agent, a)
        a_next = now.pending = -1 if end == TERMINATED else explore(env, agent, q, p)
        ahead = 0.0 if end == TERMINATED else q.out[0, a_next]
        target = r + gamma * ahead
        before = nudge(q, s, a, target, p.alpha)
        update = note(agent, s, a, before, target, p.alpha)
        update.r, update.s_next, update.a_next, update.ahead = r, s_next, a_next, ahead
        book(ledger, now.steps, q.rows, (target - before) ** 2)
        finish(env, agent, end, p.epsilon_decay)


class SemiGradientSarsa(Approximating):
    name = "semi-gradient-sarsa"
    title = "Semi-gradient SARSA"
    tag = "on-policy"
    summary = "SARSA with weights in place of a table, so that each step also teaches it about nearby states."
    rank = 40
    schema = Parameters

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.net(), self.ledger, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        return as_gradient_step(self, update, explain_one_step(self, update, "q̂(s′,a′)"))

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        return [*super().exhibits(focus), displays.loss_plot(self.ledger)]
