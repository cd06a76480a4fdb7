"""The model that Dyna-Q and prioritized sweeping learn and plan with: each move's latest outcome.

It holds only what the agent has met. After an edit it is wrong until the agent finds out.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bellmaze.algorithms.core.agent import TERMINAL, Agent, Env, Records, note, record, transition
from bellmaze.algorithms.core.algorithm import Layer
from bellmaze.algorithms.core.chance import PLANNING, below, natural
from bellmaze.algorithms.core.explanation import (
    IMAGINED,
    NEXT,
    OLD,
    REWARD,
    Explanation,
    Mark,
    Node,
    coloured,
    factor,
    number,
    terms,
)
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Alpha, Epsilon, Exploring, InitialValue, Knob, Record
from bellmaze.algorithms.core.space import Space, renumbering
from bellmaze.algorithms.core.temporal import (
    MARKED,
    discounted,
    explain_move,
    explain_one_step,
    fork,
    result,
    root,
    verdict,
)
from bellmaze.jit import inline
from bellmaze.world.document import Count, Reward
from bellmaze.world.model import Flags, Floats, Ints

MOVE = record(s_next=np.int32, terminal=np.bool_, r=np.float64, tried_at=np.int64)  # never tried: at step 0
REAL, PLANNED = range(2)  # the kinds of update

PlanningSteps = Annotated[
    Count,
    Field(le=10_000),
    Knob("n", "planning steps", "Imagined updates after each real step.", (0, 100, 1), main=True),
]


class Planning(Exploring):
    alpha: Alpha = 0.25
    epsilon: Epsilon = 0.2  # planning settles early on one route, and must be shaken off it
    planning_steps: PlanningSteps = 10
    kappa: Annotated[
        Reward,
        Field(ge=0),
        Knob(
            "κ", "bonus", "Planning adds κ√(steps since a move was tried) to its reward.", (0, 0.01, 0.0001)
        ),
    ] = 0
    initial_value: InitialValue = 0


class Experience(NamedTuple):
    Q: Floats
    moves: Records  # [N, A] MOVE
    offered: Flags  # [N, A] the actions that were legal when each state was last met
    imagined: NDArray[np.int64]  # [N] planned updates
    known: Ints  # [N] the first `n_known` are the states with a tried action
    n_known: Ints  # [1]


@inline
def remember(env: Env, agent: Agent, model: Experience) -> None:
    """Enters the step just made."""
    now = agent.status[0]
    step = transition(agent, now.last_t)
    if _count(model, step.s, False, model.Q.shape[1]) == 0:
        model.known[model.n_known[0]] = step.s
        model.n_known[0] += 1
    move = model.moves[step.s, step.a]
    move.s_next, move.terminal, move.r, move.tried_at = step.s_next, step.end == TERMINAL, step.r, now.steps
    _look_round(env, model, step.s, step.slot)
    if not move.terminal:
        _look_round(env, model, step.s_next, step.slot_next)


@inline
def _look_round(env: Env, model: Experience, s: int, slot: int) -> None:
    first, n_actions = env.rules.first, model.Q.shape[1]
    for a in range(n_actions):
        pair = natural(slot * n_actions + a)
        model.offered[natural(s), a] = first[pair] < first[pair + 1]


@inline
def _in_model(model: Experience, s: int, a: int, untried_too: bool) -> bool:
    return bool((model.moves[s, a].tried_at > 0) | (untried_too & model.offered[s, a]))


@inline
def _count(model: Experience, s: int, untried_too: bool, n_actions: int) -> int:
    count = 0
    for a in range(n_actions):
        count += _in_model(model, s, a, untried_too)
    return count


@inline
def sample(agent: Agent, model: Experience, p: Record) -> tuple[int, int]:
    """A random known state, and a random action tried there. With κ above 0, the untried ones count too."""
    s, n = natural(model.known[natural(below(agent.streams, PLANNING, model.n_known[0]))]), model.Q.shape[1]
    # Here and below, the usual four moves are passed as a constant, which unrolls the loops.
    return s, _pick(agent, model, s, p.kappa > 0, 4) if n == 4 else _pick(agent, model, s, p.kappa > 0, n)


@inline
def _pick(agent: Agent, model: Experience, s: int, untried_too: bool, n_actions: int) -> int:
    skip, a = below(agent.streams, PLANNING, _count(model, s, untried_too, n_actions)), 0
    for option in range(n_actions):
        skip -= _in_model(model, s, option, untried_too)
        a += skip >= 0
    return natural(a)


@inline
def worth(model: Experience, s: int) -> float:
    """max Q(s,·) over the actions that the agent saw there."""
    n = model.Q.shape[1]
    return _worth(model, s, 4) if n == 4 else _worth(model, s, n)


@inline
def _worth(model: Experience, s: int, n_actions: int) -> float:
    best = -np.inf
    for a in range(n_actions):
        value = model.Q[s, a]
        best = value if (value > best) & model.offered[s, a] else best
    return best if best > -np.inf else 0.0


@inline
def successor(model: Experience, s: int, a: int) -> int:
    """An untried action is taken to stay put, for no reward."""
    move = model.moves[s, a]
    return natural(move.s_next if move.tried_at else s)


@inline
def imagined_target(env: Env, agent: Agent, move: Record, worth_next: float, p: Record) -> float:
    """r + κ√τ + γ max Q(s′,·), as the model has them."""
    bonus = p.kappa * math.sqrt(agent.status[0].steps - move.tried_at) if p.kappa else 0.0
    return float(move.r + bonus + env.rules.gamma * (0.0 if move.terminal else worth_next))


@inline
def plan(env: Env, agent: Agent, model: Experience, s: int, a: int, p: Record) -> None:
    """A Q-learning update from an imagined move."""
    Q, move, s_next = model.Q, model.moves[s, a], successor(model, s, a)
    ahead = 0.0 if move.terminal else worth(model, s_next)
    target = imagined_target(env, agent, move, ahead, p)
    update = note(agent, s, a, Q[s, a], target, p.alpha)
    update.r, update.s_next, update.ahead, update.kind = move.r, s_next, ahead, PLANNED
    Q[s, a] += p.alpha * (target - Q[s, a])
    model.imagined[s] += 1


class ModelLearner(Learner):
    """A learner whose tables include those of `Experience`."""

    learned = ("Q", "moves", "offered", "imagined")
    off_policy = True

    def no_experience(self) -> Experience:
        Q = self.initial()
        by_state = np.zeros(len(Q), np.int64), np.zeros(len(Q), np.int32)
        return Experience(
            Q, np.zeros(Q.shape, MOVE), np.zeros(Q.shape, np.bool_), *by_state, np.zeros(1, np.int32)
        )

    def most_updates(self) -> int:
        return 1 + int(self.setting.parameters.planning_steps)

    def carry_over(self, kept: Any, old: Space) -> None:
        """A move is forgotten if the state that it led to is gone."""
        super().carry_over(kept, old)
        moves = self.tables.moves
        moves["s_next"] = renumbering(old.names, self.setting.space.names)[moves["s_next"]]
        moves[moves["s_next"] < 0] = 0
        known = np.flatnonzero(moves["tried_at"].any(axis=1))
        self.tables.known[: len(known)], self.tables.n_known[0] = known, len(known)

    def model_edges(self) -> Ints:
        moves = self.tables.moves
        s, a = np.nonzero(moves["tried_at"])
        return np.column_stack([s, a, moves["s_next"][s, a]]).astype(np.int32)

    def layers(self) -> dict[str, Layer]:
        tried_at = self.tables.moves["tried_at"]

        def share_tried() -> Floats:
            allowed = self.setting.space.allowed
            return np.asarray(((tried_at > 0) & allowed).sum(axis=1) / np.maximum(allowed.sum(axis=1), 1))

        def staleness() -> Floats:
            oldest = np.where(self.tables.offered, tried_at, self.steps).min(axis=1)
            return np.where(self.touched(), self.steps - oldest, np.nan)

        return super().layers() | {
            "model": Layer(
                "Learned model", "The share of each state's actions that it knows.", False, share_tried
            ),
            "staleness": Layer(
                "Steps since tried", "For the action that each state has neglected longest.", False, staleness
            ),
            "imagined": Layer(
                "Imagined updates", "How many each state has had.", False, lambda: self.tables.imagined
            ),
        }

    def explain(self, update: int) -> Explanation:
        journal = self.state.journal[: self.n_updates]
        if journal[update]["kind"] == REAL:
            explanation = explain_one_step(self, update, "max Q(s′,·)", gather="max")
        else:
            explanation = self._explain_planned(journal[update])
        slots = self.slots()[journal["s"][journal["kind"] == PLANNED][:MARKED]]
        explanation.mark(Mark(slot=slot, colour=IMAGINED) for slot in slots.tolist())
        return explanation

    def _explain_planned(self, update: Record) -> Explanation:
        move, kappa = self.tables.moves[update["s"], update["a"]], self.then.parameters.kappa
        rule, numbers = [coloured(REWARD, "r")], [coloured(REWARD, update["r"])]
        if kappa:
            rule += terms(" + κ √τ")
            numbers += terms(f" + {factor(kappa)} × √{self.steps - move['tried_at']}")
        rule += terms(" + γ ", coloured(NEXT, "max Q(s′,·)"))
        explanation = explain_move(self, update, rule, numbers + discounted(self, update))
        explanation.heading, explanation.imagined, explanation.moment = "An imagined update", True, None

        reached = self.then.space.name(update["s_next"])
        outcome = f"leads to {reached}" if move["tried_at"] else "is untried, so it is taken to stay put"
        explanation.text = (
            f"In the model, {explanation.action} in {explanation.state} {outcome}, "
            f"which is {verdict(update)}, so its value becomes {result(explanation)}."
        )
        here, there = self.slots()[[update["s"], update["s_next"]]].tolist()
        explanation.mark([Mark(slot=here, colour=OLD, label="s"), Mark(slot=there, colour=NEXT, label="s′")])
        if move["terminal"]:
            below_it = Node(kind="terminal", label=reached, colour=NEXT, edge=number(update["r"]))
        else:
            below_it = fork(self, update, update["r"], self.tables.offered[update["s_next"]], "max")
        explanation.backup = root(self, update, update["a"], below_it)
        return explanation
