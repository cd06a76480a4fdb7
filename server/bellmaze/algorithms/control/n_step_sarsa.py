"""n-step SARSA (Sutton and Barto, 7.2): n real rewards, and then the estimate of what is done next."""

from typing import Annotated, NamedTuple

from pydantic import Field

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
from bellmaze.algorithms.core.exploration import choose
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue, Knob, Record
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.algorithms.display.one_step import explain_waiting
from bellmaze.algorithms.display.returns import explain_return
from bellmaze.jit import kernel
from bellmaze.world.document import Count
from bellmaze.world.model import Floats


class Parameters(Exploring):
    alpha: Alpha = 0.1
    n: Annotated[
        Count,
        Field(ge=1, le=1000),
        Knob("n", "steps", "How many real rewards come before the estimate.", (1, 32, 1), main=True),
    ] = 3
    initial_value: InitialValue = 0


class Tables(NamedTuple):
    Q: Floats


@kernel
def advance(env: Env, agent: Agent, Q: Floats, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        a = now.pending if now.pending >= 0 else choose(env, agent, Q[now.s], p)
        _, _, s_next, end = act(env, agent, a)
        a_next = now.pending = -1 if end == TERMINATED else choose(env, agent, Q[s_next], p)
        while now.t - now.tau >= (p.n if end == ONGOING else 1):
            G = ahead = 0.0 if end == TERMINATED else Q[s_next, a_next]
            for t in range(now.t - 1, now.tau - 1, -1):
                G = transition(agent, t).r + gamma * G
            s, a = transition(agent, now.tau).s, transition(agent, now.tau).a
            update = note(agent, s, a, Q[s, a], G, p.alpha)
            update.t, update.s_next, update.a_next, update.ahead = now.tau, s_next, a_next, ahead
            Q[s, a] += p.alpha * (G - Q[s, a])
            now.tau += 1
        finish(env, agent, end, p.epsilon_decay)


class NStepSarsa(Learner):
    name = "n-step-sarsa"
    title = "n-step SARSA"
    tag = "on-policy"
    summary = "Waits for n real rewards before it trusts an estimate: between SARSA and Monte Carlo."
    rank = 40
    schema = Parameters
    learned = ("Q",)
    trail_length = 1024

    def allocate(self) -> Tables:
        return Tables(self.initial())

    def most_updates(self) -> int:
        return max(int(self.setting.parameters.n), int(self.status["t"] - self.status["tau"]) + 1)

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables.Q, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        return explain_return(self, update)

    def explain_idle(self) -> Explanation:
        return explain_waiting(self, f"an update has to wait for {self.last_setting.parameters.n:,} rewards")
