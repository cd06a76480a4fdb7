"""Prioritized sweeping (Sutton and Barto, 8.4): plan backward from the largest errors.

    Loop for each step:
        Choose A from S, ε-greedily from Q
        Take A, observe R and S′
        Model(S, A) ← R, S′
        P ← |R + γ max_a Q(S′, a) − Q(S, A)|; if P > θ, queue S, A with priority P
        Repeat n times, while the queue is not empty:
            S, A ← the first of the queue
            R, S′ ← Model(S, A)
            Q(S, A) ← Q(S, A) + α [R + γ max_a Q(S′, a) − Q(S, A)]
            Queue, in the same way, each pair that is predicted to lead to S

The book has no κ here. The queue would not notice a growing bonus, so with κ above 0 each step also
considers one pair that is drawn as in Dyna-Q+.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from bellmaze.algorithms.core.agent import Agent, Env, end_step, record_update, running, take_action
from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.arrays import Record, unsigned
from bellmaze.algorithms.core.exploration import select_action
from bellmaze.algorithms.core.parameters import THRESHOLD, Threshold
from bellmaze.algorithms.core.tabular import initial_q
from bellmaze.algorithms.display import Explanation, Layer, explain_waiting, shows
from bellmaze.algorithms.learned_model.display import ModelDisplay
from bellmaze.algorithms.learned_model.learner import ModelLearner, ModelTables, Planning, PlanningSteps
from bellmaze.algorithms.learned_model.model import (
    PLANNED,
    LearnedModel,
    empty_model,
    exploration_bonus,
    predict,
    refresh_max,
    sample_pair,
    update_model,
)
from bellmaze.algorithms.learned_model.queue import Queue, empty_queue, pop, push
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Floats, Ints


class Parameters(Planning):
    planning_steps: Annotated[PlanningSteps, Field(ge=1)] = 10
    threshold: Annotated[
        Threshold, THRESHOLD._replace(help="A pair joins the queue when its error is above this.")
    ] = 1e-6


class QueueTables(ModelTables):
    queue: Queue


@kernel
def prioritized_sweeping(
    env: Env, agent: Agent, Q: Floats, model: LearnedModel, queue: Queue, p: Record
) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    n_actions = Q.shape[1]
    while running(agent):
        s = status.s
        a = select_action(env, agent, Q[s], p)
        a, _, _, end = take_action(env, agent, a)

        update_model(env, agent, model, Q)
        _prioritize(env, agent, Q, model, queue, s, a, p)
        if p.kappa:
            s, a = sample_pair(agent, model, p)
            _prioritize(env, agent, Q, model, queue, s, a, p)

        while queue.size[0] and status.n_updates < p.planning_steps:
            pair = unsigned(pop(queue))
            s = unsigned(pair // n_actions)
            a = unsigned(pair - s * n_actions)
            r, q_next = predict(model, s, a)
            target = r + exploration_bonus(agent, model, s, a, p) + gamma * q_next
            record_update(agent, s, a, Q[s, a], target, p.alpha, r=r, bootstrap=q_next, kind=PLANNED)
            Q[s, a] += p.alpha * (target - Q[s, a])
            refresh_max(model, Q, s)
            model.planned[s] += 1

            k = model.first_to_state[s]
            while k:
                predecessor = model.outcomes[unsigned(k)]
                if predecessor.prob:
                    _prioritize(
                        env, agent, Q, model, queue, unsigned(predecessor.s), unsigned(predecessor.a), p
                    )
                k = predecessor.next_to_state

        end_step(env, agent, end)


@inline
def _prioritize(
    env: Env, agent: Agent, Q: Floats, model: LearnedModel, queue: Queue, s: int, a: int, p: Record
) -> None:
    """Queues a pair if the model says that its value is off by more than θ."""
    r, q_next = predict(model, s, a)
    target = r + exploration_bonus(agent, model, s, a, p) + env.dynamics.gamma * q_next
    priority = abs(target - Q[s, a])
    if priority > p.threshold:
        push(queue, s * Q.shape[1] + a, priority)


class PrioritizedSweeping(ModelLearner):
    name = "prioritized-sweeping"
    title = "Prioritized sweeping"
    tag = "learns a model"
    summary = "Plans where it matters most: backward from each surprise, through the moves that lead to it."
    rank = 20
    schema = Parameters
    tables: QueueTables

    def allocate(self) -> QueueTables:
        Q = initial_q(self.setting)
        return QueueTables(Q=Q, model=empty_model(*Q.shape), queue=empty_queue(Q.size))

    def run_kernel(self) -> None:
        tables = self.tables
        prioritized_sweeping(self.env, self.state, tables.Q, tables.model, tables.queue, self.setting.packed)

    def regroup_actions(self, old: Setting, new: Setting, columns: Ints) -> None:
        queued = self.tables.queue.heap[: self.tables.queue.size[0]]
        super().regroup_actions(old, new, columns)
        if new.space.observations is None:
            queued["item"] = self.regrouped_entries(queued["item"], columns)
            queue = self.tables.queue
            queue.heap[: len(queued)] = queued
            queue.places[queued["item"]] = np.arange(len(queued))
            queue.size[0] = len(queued)


@shows(PrioritizedSweeping)
class PrioritizedSweepingDisplay(ModelDisplay):
    algorithm: PrioritizedSweeping

    def layers(self) -> dict[str, Layer]:
        def priorities() -> Floats:
            n_states, n_actions = self.algorithm.tables.Q.shape
            queue = self.algorithm.tables.queue
            queued = queue.heap[: queue.size[0]]
            highest = np.full(n_states, np.nan)
            np.fmax.at(highest, queued["item"] // n_actions, queued["priority"])
            return highest

        about = "The largest error among each state's pairs that wait in the queue."
        return super().layers() | {"priority": Layer("Priority", about, False, priorities)}

    def explain_idle(self) -> Explanation:
        return explain_waiting(
            self, "that was no surprise and the queue is empty, so there is nothing to plan"
        )
