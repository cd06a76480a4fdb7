"""Prioritized sweeping (Sutton and Barto, 8.4): plan backward from surprises, the largest first.

The book has no κ here. A bonus grows unnoticed by the queue, so with κ above 0 each step also weighs one
pair drawn as Dyna-Q+ draws them.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bellmaze.algorithms.core.agent import Agent, Env, Records, act, finish, running
from bellmaze.algorithms.core.algorithm import Layer
from bellmaze.algorithms.core.exploration import choose
from bellmaze.algorithms.core.parameters import THRESHOLD, Record, Threshold
from bellmaze.algorithms.core.rng import natural
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.algorithms.display.one_step import explain_waiting
from bellmaze.algorithms.learned_model.experience import (
    Experience,
    imagine,
    no_experience,
    plan,
    remember,
    sample,
)
from bellmaze.algorithms.learned_model.model import ModelLearner, Planning, PlanningSteps
from bellmaze.algorithms.learned_model.queue import Queue, empty_queue, pop, push
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats, Ints


class Parameters(Planning):
    planning_steps: Annotated[PlanningSteps, Field(ge=1)] = 10
    threshold: Annotated[
        Threshold, THRESHOLD._replace(help="A pair joins the queue when its error is above this.")
    ] = 1e-6


class Tables(NamedTuple):
    """The fields of `Experience`, and then those of `Queue`."""

    Q: Floats
    best: Floats
    offered: Flags
    moves: Records
    outcomes: Records
    leads_here: Ints
    known: Ints
    tally: Records
    imagined: NDArray[np.int64]
    heap: Records
    places: Ints
    n_queued: Ints


@kernel
def advance(env: Env, agent: Agent, model: Experience, queue: Queue, p: Record) -> None:
    now, Q = agent.status[0], model.Q
    while running(agent):
        s = now.s
        a, _, _, end = act(env, agent, choose(env, agent, Q[s], p))
        remember(env, agent, model)
        _weigh(env, agent, model, queue, s * Q.shape[1] + a, p)
        if p.kappa:
            _weigh(env, agent, model, queue, sample(agent, model, p), p)
        while queue.size[0] and now.n_updates < p.planning_steps:
            k = model.leads_here[plan(env, agent, model, natural(pop(queue)), p)]
            while k:
                outcome = model.outcomes[natural(k)]
                if outcome.chance:
                    _weigh(env, agent, model, queue, natural(outcome.pair), p)
                k = outcome.neighbour
        finish(env, agent, end, p.epsilon_decay)


@inline
def _weigh(env: Env, agent: Agent, model: Experience, queue: Queue, pair: int, p: Record) -> None:
    """Queues a pair if the model says that its value is off."""
    _, _, target = imagine(env, agent, model, pair, p)
    priority = abs(target - model.Q.flat[pair])
    if priority > p.threshold:
        push(queue, pair, priority)


class PrioritizedSweeping(ModelLearner):
    name = "prioritized-sweeping"
    title = "Prioritized sweeping"
    tag = "learns a model"
    summary = "Plans where it matters most: backward from each surprise, through the moves that lead to it."
    rank = 20
    schema = Parameters

    def allocate(self) -> Tables:
        Q = self.initial()
        return Tables(*no_experience(Q), *empty_queue(Q.size))

    def run_kernel(self) -> None:
        queue = Queue(*self.tables[len(Experience._fields) :])
        advance(self.env, self.state, self.experience, queue, self.setting.packed)

    def layers(self) -> dict[str, Layer]:
        def priorities() -> Floats:
            queued, highest = self.tables.heap[: self.tables.n_queued[0]], np.full(len(self.tables.Q), np.nan)
            np.fmax.at(highest, queued["item"] // self.tables.Q.shape[1], queued["priority"])
            return highest

        about = "The largest error among each state's pairs that wait in the queue."
        return super().layers() | {"priority": Layer("Priority", about, False, priorities)}

    def explain_idle(self) -> Explanation:
        return explain_waiting(
            self, "that was no surprise and the queue is empty, so there is nothing to plan"
        )
