"""Expected SARSA (Sutton and Barto, 6.6): look ahead to the mean of the next actions, not to just one."""

from typing import NamedTuple

from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, act, finish, note, running
from bellmaze.algorithms.core.exploration import choose, expected
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue, Record
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.algorithms.display.one_step import explain_one_step
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Exploring):
    alpha: Alpha = 0.5
    initial_value: InitialValue = 0


class Tables(NamedTuple):
    Q: Floats


@kernel
def advance(env: Env, agent: Agent, Q: Floats, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        s = now.s
        a, r, s_next, end = act(env, agent, choose(env, agent, Q[s], p))
        ahead = 0.0 if end == TERMINATED else expected(env, agent, now.true_state, Q[s_next], p)
        target = r + gamma * ahead
        delta = target - Q[s, a]
        update = note(agent, s, a, Q[s, a], target, p.alpha)
        update.r, update.s_next, update.ahead = r, s_next, ahead
        Q[s, a] += p.alpha * delta
        finish(env, agent, end, p.epsilon_decay)


class ExpectedSarsa(Learner):
    name = "expected-sarsa"
    title = "Expected SARSA"
    tag = "on-policy"
    summary = "Learns what SARSA learns with less noise, by averaging over what it might do next."
    rank = 30
    schema = Parameters
    learned = ("Q",)
    follows_anyone = True

    def allocate(self) -> Tables:
        return Tables(self.initial())

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables.Q, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        return explain_one_step(self, update, "Σ π(a′|s′) Q(s′,a′)", gather="mean")
