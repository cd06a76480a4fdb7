"""The model that Dyna-Q and prioritized sweeping learn and plan with: what each move has led to, how often.

A move that is certain keeps only its latest outcome, as in the book. One that is left to chance keeps them
all with their frequencies, and planning takes the expectation, because the latest alone would mislead.
The model holds only what the agent has met: after an edit it is wrong until the agent finds out.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, Records, note, record, transition
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.core.rng import PLANNING, below, natural
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats, Ints

# A pair is numbered s × A + a. Outcomes are chained by their place in `outcomes`, and 0 ends a chain.
MOVE = record(first=np.int32, tries=np.int32, tried_at=np.int64)  # never tried: all 0
OUTCOME = record(
    pair=np.int32,
    s_next=np.int32,
    sibling=np.int32,  # the next outcome of the same pair
    neighbour=np.int32,  # the next outcome that leads to the same state
    terminal=np.bool_,
    r=np.float64,
    chance=np.float64,
)
TALLY = record(known=np.int64, outcomes=np.int64)
REAL, PLANNED = range(2)  # the kinds of update
HORIZON = 500  # tries after which a move's frequencies begin to forget, so that they can follow an edit


class Experience(NamedTuple):
    Q: Floats
    best: Floats  # [N] max Q(s,·) over the offered actions
    offered: Flags  # [N, A] the actions that were legal when each state was last met
    moves: Records  # [N, A] MOVE
    outcomes: Records  # OUTCOMEs, from place 1 on
    leads_here: Ints  # [N] the first outcome that leads to each state
    known: Ints  # [N] the states with a tried action
    tally: Records  # [1] TALLY
    imagined: NDArray[np.int64]  # [N] planned updates


def no_experience(Q: Floats) -> Experience:
    by_pair = np.zeros(Q.shape, np.bool_), np.zeros(Q.shape, MOVE)
    lists = np.zeros(64, OUTCOME), np.zeros(len(Q), np.int32), np.zeros(len(Q), np.int32)
    return Experience(Q, np.zeros(len(Q)), *by_pair, *lists, np.zeros(1, TALLY), np.zeros(len(Q), np.int64))


@inline
def remember(env: Env, agent: Agent, model: Experience) -> None:
    """Enters the step just made."""
    now, tally, n_actions = agent.status[0], model.tally[0], model.Q.shape[1]
    step = transition(agent, now.last_t)
    if _count(model, step.s, False, n_actions) == 0:
        model.known[tally.known] = step.s
        tally.known += 1
    first, pair = env.rules.first, step.true_state * n_actions + step.a
    certain = env.sensors.sees_state and first[pair + 1] - first[pair] == 1
    move, terminal = model.moves[step.s, step.a], step.end == TERMINATED
    move.tries, move.tried_at = 1 if certain else min(move.tries + 1, HORIZON), now.steps
    k, found = move.first, False
    while k:
        outcome = model.outcomes[natural(k)]
        same = (outcome.s_next == step.s_next) & (outcome.r == step.r) & (outcome.terminal == terminal)
        outcome.chance = (outcome.chance * (move.tries - 1) + same) / move.tries
        k, found = outcome.sibling, found | same
    if not found:
        _add(model, step.s * n_actions + step.a, step.s_next, terminal, step.r, 1 / move.tries)
        if tally.outcomes + 1 == len(model.outcomes):
            now.stop_step = 0
    _look_round(env, model, natural(step.s), step.true_state)
    if not terminal:
        _look_round(env, model, natural(step.s_next), step.true_state_next)


@inline
def _add(model: Experience, pair: int, s_next: int, terminal: bool, r: float, chance: float) -> None:
    k = model.tally[0].outcomes = model.tally[0].outcomes + 1
    new, move = model.outcomes[k], model.moves.flat[pair]
    new.pair, new.s_next, new.terminal, new.r, new.chance = pair, s_next, terminal, r, chance
    new.sibling, move.first = move.first, k
    new.neighbour, model.leads_here[s_next] = model.leads_here[s_next], k


@kernel
def rebuild(model: Experience, outcomes: Records) -> None:
    """Fills a model that has its `Q`, `offered` and `moves`, but no chains yet."""
    for outcome in outcomes:
        _add(model, outcome.pair, outcome.s_next, outcome.terminal, outcome.r, outcome.chance)
    for s in range(len(model.Q)):
        _revalue(model, s)


@inline
def _look_round(env: Env, model: Experience, s: int, slot: int) -> None:
    first, n_actions = env.rules.first, model.Q.shape[1]
    for a in range(n_actions):
        pair = natural(slot * n_actions + a)
        model.offered[s, a] = first[pair] < first[pair + 1]
    _revalue(model, s)


@inline
def _revalue(model: Experience, s: int) -> None:
    n = model.Q.shape[1]
    # Here and below, the usual four moves are passed as a constant, which unrolls the loops.
    model.best[s] = _best(model, s, 4) if n == 4 else _best(model, s, n)


@inline
def _best(model: Experience, s: int, n_actions: int) -> float:
    best = -np.inf
    for a in range(n_actions):
        value = model.Q[s, a]
        best = value if (value > best) & model.offered[s, a] else best
    return best if best > -np.inf else 0.0


@inline
def sample(agent: Agent, model: Experience, p: Record) -> int:
    """A pair of a random known state and a random action tried there. With κ, untried ones count too."""
    s, n = model.known[natural(below(agent.streams, PLANNING, model.tally[0].known))], model.Q.shape[1]
    s, untried_too = natural(s), p.kappa > 0
    a = _pick(agent, model, s, untried_too, 4) if n == 4 else _pick(agent, model, s, untried_too, n)
    return natural(s * n + a)


@inline
def _pick(agent: Agent, model: Experience, s: int, untried_too: bool, n_actions: int) -> int:
    skip, a = below(agent.streams, PLANNING, _count(model, s, untried_too, n_actions)), 0
    for option in range(n_actions):
        skip -= _in_model(model, s, option, untried_too)
        a += skip >= 0
    return a


@inline
def _count(model: Experience, s: int, untried_too: bool, n_actions: int) -> int:
    count = 0
    for a in range(n_actions):
        count += _in_model(model, s, a, untried_too)
    return count


@inline
def _in_model(model: Experience, s: int, a: int, untried_too: bool) -> bool:
    return bool((model.moves[s, a].tries > 0) | (untried_too & model.offered[s, a]))


@inline
def imagine(env: Env, agent: Agent, model: Experience, pair: int, p: Record) -> tuple[float, float, float]:
    """The expected r, the expected max Q(s′,·), and the target. An untried action stays put for no reward."""
    move = model.moves.flat[pair]
    k, r, ahead = move.first, 0.0, 0.0 if move.tries else model.best[pair // model.Q.shape[1]]
    while k:
        outcome = model.outcomes[natural(k)]
        r += outcome.chance * outcome.r
        ahead += 0.0 if outcome.terminal else outcome.chance * model.best[natural(outcome.s_next)]
        k = outcome.sibling
    bonus = p.kappa * math.sqrt(agent.status[0].steps - move.tried_at) if p.kappa else 0.0
    return r, ahead, r + bonus + env.rules.gamma * ahead


@inline
def plan(env: Env, agent: Agent, model: Experience, pair: int, p: Record) -> int:
    """A Q-learning update of a pair from the model. Returns the pair's state."""
    Q, s = model.Q, natural(pair // model.Q.shape[1])
    a = natural(pair - s * Q.shape[1])
    r, ahead, target = imagine(env, agent, model, pair, p)
    update = note(agent, s, a, Q[s, a], target, p.alpha)
    update.r, update.s_next, update.ahead, update.kind = r, -1, ahead, PLANNED
    Q[s, a] += p.alpha * (target - Q[s, a])
    _revalue(model, s)
    model.imagined[s] += 1
    return s
