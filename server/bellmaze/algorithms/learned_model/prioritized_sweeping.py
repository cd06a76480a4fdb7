"""Prioritized sweeping (Sutton and Barto, 8.4): plan backward from surprises, the largest first.

The book has no κ here. A bonus grows unnoticed by the queue, so with κ above 0 each step also weighs one
pair drawn as Dyna-Q+ draws them.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bellmaze.algorithms.core.agent import (
    Agent,
    Env,
    Records,
    act,
    finish,
    running,
)
from bellmaze.algorithms.core.algorithm import Layer
from bellmaze.algorithms.core.chance import natural
from bellmaze.algorithms.core.explanation import (
    Explanation,
)
from bellmaze.algorithms.core.exploration import choose
from bellmaze.algorithms.core.parameters import (
    Knob,
    Record,
)
from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.core.temporal import explain_waiting
from bellmaze.algorithms.learned_model.model import (
    Experience,
    ModelLearner,
    Planning,
    PlanningSteps,
    imagined_target,
    plan,
    remember,
    sample,
    successor,
    worth,
)
from bellmaze.algorithms.learned_model.queue import Queue, empty_queue, pop, push
from bellmaze.jit import inline, kernel
from bellmaze.world.document import Numeric
from bellmaze.world.model import Flags, Floats, Ints


class Parameters(Planning):
    planning_steps: Annotated[PlanningSteps, Field(ge=1)] = 10
    threshold: Annotated[
        float,
        Field(ge=0),
        Numeric,
        Knob("θ", "threshold", "A pair joins the queue when its error is above this.", (1e-12, 1, 0)),
    ] = 1e-6


class Tables(NamedTuple):
    """The fields of `Experience`, and then its own. A pair is numbered s × A + a."""

    Q: Floats
    moves: Records
    offered: Flags
    imagined: NDArray[np.int64]
    known: Ints
    n_known: Ints
    leads_here: Ints  # [N] a pair that the model leads to this state from, or -1
    leads_there_too: Ints  # [N × A] the next pair that leads where this one does, or -1
    heap: Records
    places: Ints
    n_queued: Ints


@kernel
def advance(env: Env, agent: Agent, tables: Tables, p: Record) -> None:
    now, Q, n_actions = agent.status[0], tables.Q, tables.Q.shape[1]
    model, queue = Experience(*tables[:6]), Queue(*tables[8:])
    while running(agent):
        s = now.s
        a, _, s_next, end = act(env, agent, choose(env, agent, Q[s], p))
        _relink(tables, s, a, s_next)
        remember(env, agent, model)
        _weigh(env, agent, model, queue, s * n_actions + a, worth(model, s_next), p)
        if p.kappa:
            s, a = sample(agent, model, p)
            _weigh(env, agent, model, queue, s * n_actions + a, worth(model, successor(model, s, a)), p)
        while queue.size[0] and now.n_updates < p.planning_steps:
            s, a = divmod(pop(queue), n_actions)
            plan(env, agent, model, natural(s), natural(a), p)
            pair, worth_now = tables.leads_here[s], worth(model, natural(s))
            while pair >= 0:
                _weigh(env, agent, model, queue, natural(pair), worth_now, p)
                pair = tables.leads_there_too[natural(pair)]
        finish(env, agent, end, p.epsilon_decay)


@inline
def _weigh(
    env: Env, agent: Agent, model: Experience, queue: Queue, pair: int, ahead: float, p: Record
) -> None:
    """Queues a pair if the model says that its value is off. `ahead` is the worth of where it leads."""
    priority = abs(imagined_target(env, agent, model.moves.flat[pair], ahead, p) - model.Q.flat[pair])
    if priority > p.threshold:
        push(queue, pair, priority)


@inline
def _relink(tables: Tables, s: int, a: int, s_next: int) -> None:
    """Moves a pair to the predecessors of `s_next`, from those of the state that the model still names."""
    move, pair = tables.moves[s, a], s * tables.Q.shape[1] + a
    heads, links = tables.leads_here, tables.leads_there_too
    if move.tried_at:
        if move.s_next == s_next:
            return
        other = heads[move.s_next]
        if other == pair:
            heads[move.s_next] = links[pair]
        else:
            while links[other] != pair:
                other = links[other]
            links[other] = links[pair]
    links[pair], heads[s_next] = heads[s_next], pair


class PrioritizedSweeping(ModelLearner):
    name = "prioritized-sweeping"
    title = "Prioritized sweeping"
    tag = "learns a model"
    summary = "Plans where it matters most: backward from each surprise, through the moves that lead to it."
    rank = 20
    schema = Parameters

    def allocate(self) -> Tables:
        model = self.no_experience()
        links = np.full(len(model.Q), -1, np.int32), np.full(model.Q.size, -1, np.int32)
        return Tables(*model, *links, *empty_queue(model.Q.size))

    def run_kernel(self) -> None:
        advance(self.env, self.state, self.tables, self.setting.packed)

    def carry_over(self, kept: Any, old: Space) -> None:
        """The predecessors are listed anew, and the queue starts empty."""
        super().carry_over(kept, old)
        heads, links = self.tables.leads_here, self.tables.leads_there_too
        for s, a, s_next in self.model_edges().tolist():
            pair = s * self.tables.Q.shape[1] + a
            links[pair], heads[s_next] = heads[s_next], pair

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
