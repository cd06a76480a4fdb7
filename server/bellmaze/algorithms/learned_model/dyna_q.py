"""Dyna-Q (Sutton and Barto, 8.2): Q-learning that also plans, after each step, with a learned model.

    Loop for each step:
        Choose A from S, ε-greedily from Q
        Take A, observe R and S′
        Q(S, A) ← Q(S, A) + α [R + γ max_a Q(S′, a) − Q(S, A)]
        Model(S, A) ← R, S′
        Repeat n times:
            S ← a random state met before, A ← a random action taken there
            R, S′ ← Model(S, A)
            Q(S, A) ← Q(S, A) + α [R + γ max_a Q(S′, a) − Q(S, A)]

With κ above 0 it is Dyna-Q+ (8.3), which adds a bonus to the planned reward of long untried actions.
"""

from bellmaze.algorithms.core.agent import (
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    take_action,
)
from bellmaze.algorithms.core.arrays import Record
from bellmaze.algorithms.core.exploration import max_q, select_action
from bellmaze.algorithms.learned_model.learner import ModelLearner, Planning
from bellmaze.algorithms.learned_model.model import (
    PLANNED,
    REAL,
    LearnedModel,
    exploration_bonus,
    predict,
    refresh_max,
    sample_pair,
    update_model,
)
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


@kernel
def dyna_q(env: Env, agent: Agent, Q: Floats, model: LearnedModel, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        a = select_action(env, agent, Q[s], p)
        a, r, s_next, end = take_action(env, agent, a)

        q_next = 0.0 if end == TERMINATED else max_q(env, status.true_state, Q[s_next])
        target = r + gamma * q_next
        record_update(agent, s, a, Q[s, a], target, p.alpha, r=r, s_next=s_next, bootstrap=q_next, kind=REAL)
        Q[s, a] += p.alpha * (target - Q[s, a])
        update_model(env, agent, model, Q)

        for _ in range(int(p.planning_steps)):
            s, a = sample_pair(agent, model, p)
            r, q_next = predict(model, s, a)
            target = r + exploration_bonus(agent, model, s, a, p) + gamma * q_next
            record_update(agent, s, a, Q[s, a], target, p.alpha, r=r, bootstrap=q_next, kind=PLANNED)
            Q[s, a] += p.alpha * (target - Q[s, a])
            refresh_max(model, Q, s)
            model.planned[s] += 1

        end_step(env, agent, end)


class DynaQ(ModelLearner):
    name = "dyna-q"
    title = "Dyna-Q"
    tag = "learns a model"
    summary = "Remembers what each move did, and learns from imagined moves between the real ones."
    rank = 10
    schema = Planning

    def run_kernel(self) -> None:
        dyna_q(self.env, self.state, self.tables.Q, self.tables.model, self.setting.packed)
