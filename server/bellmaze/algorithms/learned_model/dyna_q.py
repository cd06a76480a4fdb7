"""Dyna-Q (Sutton and Barto, 8.2): Q-learning that also replays, after each step, moves from a learned model.

With κ above 0 it is Dyna-Q+ (8.3).
"""

from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, act, finish, note, running
from bellmaze.algorithms.core.exploration import choose, highest
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.learned_model.experience import Experience, no_experience, plan, remember, sample
from bellmaze.algorithms.learned_model.model import ModelLearner, Planning
from bellmaze.jit import kernel


@kernel
def advance(env: Env, agent: Agent, model: Experience, p: Record) -> None:
    now, gamma, Q = agent.status[0], env.rules.gamma, model.Q
    while running(agent):
        s = now.s
        a, r, s_next, end = act(env, agent, choose(env, agent, Q[s], p))
        ahead = 0.0 if end == TERMINATED else highest(env, now.true_state, Q[s_next])
        target = r + gamma * ahead
        update = note(agent, s, a, Q[s, a], target, p.alpha)
        update.r, update.s_next, update.ahead = r, s_next, ahead
        Q[s, a] += p.alpha * (target - Q[s, a])
        remember(env, agent, model)
        for _ in range(int(p.planning_steps)):
            plan(env, agent, model, sample(agent, model, p), p)
        finish(env, agent, end, p.epsilon_decay)


class DynaQ(ModelLearner):
    name = "dyna-q"
    title = "Dyna-Q"
    tag = "learns a model"
    summary = "Remembers what each move did, and learns from imagined moves between the real ones."
    rank = 10
    schema = Planning

    def allocate(self) -> Experience:
        return no_experience(self.initial())

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables, self.setting.packed)
