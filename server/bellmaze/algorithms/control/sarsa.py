"""SARSA (Sutton and Barto, 6.4): learn the value of the policy that is followed, exploring and all.

With λ above 0 it is SARSA(λ) (12.7).
"""

from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, Records, act, finish, note, running
from bellmaze.algorithms.core.exploration import choose
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue, Record
from bellmaze.algorithms.core.traces import Traced, TracedQ, Tracing, no_traces, spread
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Tracing, Exploring):
    alpha: Alpha = 0.2
    initial_value: InitialValue = 0


@kernel
def advance(env: Env, agent: Agent, Q: Floats, traces: Records, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        s = now.s
        a = now.pending if now.pending >= 0 else choose(env, agent, Q[s], p)
        a, r, s_next, end = act(env, agent, a)
        a_next = now.pending = -1 if end == TERMINATED else choose(env, agent, Q[s_next], p)
        ahead = 0.0 if end == TERMINATED else Q[s_next, a_next]
        target = r + gamma * ahead
        delta = target - Q[s, a]
        update = note(agent, s, a, Q[s, a], target, p.alpha)
        update.r, update.s_next, update.a_next, update.ahead = r, s_next, a_next, ahead
        if p.lam:
            update.alpha *= spread(agent, traces, Q, s * Q.shape[1] + a, delta, gamma * p.lam, p)
        else:
            Q[s, a] += p.alpha * delta
        finish(env, agent, end, p.epsilon_decay)


class Sarsa(Traced):
    name = "sarsa"
    title = "SARSA"
    tag = "on-policy"
    summary = "Learns the value of what it really does next, exploration included."
    rank = 20
    schema = Parameters
    learned = ("Q",)

    def allocate(self) -> TracedQ:
        return TracedQ(self.initial(), no_traces())

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables.Q, self.tables.traces, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        return self.explain_traced("Q(s′,a′)")
