"""Q-learning (Sutton and Barto, 6.5): learn the value of the best action, whichever one is taken.

With λ above 0 it is Watkins's Q(λ) (12.10): an action that is not greedy cuts the traces.
"""

from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, Records, act, finish, note, running
from bellmaze.algorithms.core.exploration import choose, highest
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue, Record
from bellmaze.algorithms.core.traces import Traced, TracedQ, Tracing, no_traces, spread
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Tracing, Exploring):
    alpha: Alpha = 0.5
    initial_value: InitialValue = 0


@kernel
def advance(env: Env, agent: Agent, Q: Floats, traces: Records, p: Record) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        s, slot = now.s, now.true_state
        a, r, s_next, end = act(env, agent, choose(env, agent, Q[s], p))
        ahead = 0.0 if end == TERMINATED else highest(env, now.true_state, Q[s_next])
        target = r + gamma * ahead
        delta = target - Q[s, a]
        update = note(agent, s, a, Q[s, a], target, p.alpha)
        update.r, update.s_next, update.ahead = r, s_next, ahead
        if p.lam:
            fade = gamma * p.lam if Q[s, a] == highest(env, slot, Q[s]) else 0.0
            update.alpha *= spread(agent, traces, Q, s * Q.shape[1] + a, delta, fade, p)
        else:
            Q[s, a] += p.alpha * delta
        finish(env, agent, end, p.epsilon_decay)


class QLearning(Traced):
    name = "q-learning"
    title = "Q-learning"
    tag = "off-policy"
    summary = "Learns the value of acting best from here on, while it goes on exploring."
    rank = 10
    schema = Parameters
    learned = ("Q",)
    off_policy = True

    def allocate(self) -> TracedQ:
        return TracedQ(self.initial(), no_traces())

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables.Q, self.tables.traces, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        return self.explain_traced("max Q(s′,·)", gather="max")
