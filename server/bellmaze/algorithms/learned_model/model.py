"""The model that Dyna-Q and prioritized sweeping learn and plan with: what each action has led to, how often.

A deterministic action keeps only its latest outcome, as in the book. A stochastic one keeps all its outcomes
with their frequencies, and planning takes the expectation, because the latest alone would mislead.
The model holds only what the agent has met. After an edit it is wrong until the agent finds out.
"""

import math
from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.agent import TERMINATED, Agent, Env, pause, transition
from bellmaze.algorithms.core.arrays import Counts, Record, Records, record, unsigned
from bellmaze.algorithms.core.rng import PLANNING, randint
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats, Ints

# Outcomes form linked lists by their place in `outcomes`, and 0 ends a list.
PAIR = record(first=np.int32, tries=np.int32, tried_at=np.int64)  # all 0 if it was never tried
OUTCOME = record(
    s=np.int32,
    a=np.int16,
    terminal=np.bool_,
    s_next=np.int32,
    next_of_pair=np.int32,  # the next outcome of the same pair
    next_to_state=np.int32,  # the next outcome that leads to the same state
    r=np.float64,
    prob=np.float64,
)
SIZES = record(states=np.int64, outcomes=np.int64)
REAL, PLANNED = range(2)  # the kinds of update
HORIZON = 500  # tries after which the frequencies begin to forget, so that they can follow an edit


class LearnedModel(NamedTuple):
    pairs: Records  # [N, A] PAIR
    outcomes: Records  # OUTCOMEs, from place 1 on
    first_to_state: Ints  # [N] the first outcome that leads to each state
    states: Ints  # [N] those with a tried action, in the order in which they were met
    sizes: Records  # [1] SIZES: how much of `states` and of `outcomes` is in use
    legal: Flags  # [N, A] the actions that were legal when each state was last met
    max_q: Floats  # [N] max Q(s,·) over those. `refresh_max` must follow each change to Q
    planned: Counts  # [N] how many planning updates each state has had


def empty_model(n_states: int, n_actions: int) -> LearnedModel:
    return LearnedModel(
        pairs=np.zeros((n_states, n_actions), PAIR),
        outcomes=np.zeros(64, OUTCOME),
        first_to_state=np.zeros(n_states, np.int32),
        states=np.zeros(n_states, np.int32),
        sizes=np.zeros(1, SIZES),
        legal=np.zeros((n_states, n_actions), np.bool_),
        max_q=np.zeros(n_states),
        planned=np.zeros(n_states, np.int64),
    )


def known_outcomes(model: LearnedModel) -> Records:
    return model.outcomes[1 : model.sizes[0]["outcomes"] + 1]


@inline
def update_model(env: Env, agent: Agent, model: LearnedModel, Q: Floats) -> None:
    """Model(S, A) ← R, S′, for the step just made."""
    status = agent.status[0]
    sizes = model.sizes[0]
    n_actions = Q.shape[1]
    step = transition(agent, status.last_t)
    terminal = step.end == TERMINATED
    if _count_actions(model, step.s, False, n_actions) == 0:
        model.states[sizes.states] = step.s
        sizes.states += 1

    true_pair = step.true_state * n_actions + step.a
    n_true_outcomes = env.dynamics.first[true_pair + 1] - env.dynamics.first[true_pair]
    deterministic = env.sensors.sees_state and n_true_outcomes == 1
    pair = model.pairs[step.s, step.a]
    pair.tries = 1 if deterministic else min(pair.tries + 1, HORIZON)
    pair.tried_at = status.steps

    known = False
    k = pair.first
    while k:
        outcome = model.outcomes[unsigned(k)]
        same = (outcome.s_next == step.s_next) & (outcome.r == step.r) & (outcome.terminal == terminal)
        outcome.prob = (outcome.prob * (pair.tries - 1) + same) / pair.tries
        known |= same
        k = outcome.next_of_pair
    if not known:
        _add_outcome(model, step.s, step.a, step.s_next, terminal, step.r, 1 / pair.tries)
        if sizes.outcomes + 1 == len(model.outcomes):
            pause(agent)

    _note_legal_actions(env, model, Q, unsigned(step.s), step.true_state)
    if not terminal:
        _note_legal_actions(env, model, Q, unsigned(step.s_next), step.true_state_next)


@inline
def sample_pair(agent: Agent, model: LearnedModel, p: Record) -> tuple[int, int]:
    """A random state met before, and a random action taken there. With κ, untried actions count too."""
    s = unsigned(model.states[unsigned(randint(agent.streams, PLANNING, model.sizes[0].states))])
    untried_too = p.kappa > 0
    n_actions = model.pairs.shape[1]
    if n_actions == 4:
        # Here and below, the usual four actions are passed as a constant, so the compiler unrolls the loops.
        return s, unsigned(_sample_action(agent, model, s, untried_too, 4))
    return s, unsigned(_sample_action(agent, model, s, untried_too, n_actions))


@inline
def predict(model: LearnedModel, s: int, a: int) -> tuple[float, float]:
    """The expected r and the expected max Q(s′,·). An untried action is taken to stay put for no reward."""
    pair = model.pairs[s, a]
    r = 0.0
    q_next = 0.0 if pair.tries else model.max_q[s]
    k = pair.first
    while k:
        outcome = model.outcomes[unsigned(k)]
        r += outcome.prob * outcome.r
        q_next += 0.0 if outcome.terminal else outcome.prob * model.max_q[unsigned(outcome.s_next)]
        k = outcome.next_of_pair
    return r, q_next


@inline
def exploration_bonus(agent: Agent, model: LearnedModel, s: int, a: int, p: Record) -> float:
    """Dyna-Q+'s κ √τ, where τ is the number of steps since the pair was last tried."""
    if p.kappa == 0:
        return 0.0
    return float(p.kappa * math.sqrt(agent.status[0].steps - model.pairs[s, a].tried_at))


@inline
def refresh_max(model: LearnedModel, Q: Floats, s: int) -> None:
    n = Q.shape[1]
    model.max_q[s] = _max_legal(model, Q, s, 4) if n == 4 else _max_legal(model, Q, s, n)


@kernel
def relink(model: LearnedModel, Q: Floats, outcomes: Records) -> None:
    """Enters `outcomes` into a model that has its `pairs` and `legal`, but no linked lists yet."""
    for outcome in outcomes:
        _add_outcome(model, outcome.s, outcome.a, outcome.s_next, outcome.terminal, outcome.r, outcome.prob)
    for s in range(len(Q)):
        refresh_max(model, Q, s)


@inline
def _add_outcome(
    model: LearnedModel, s: int, a: int, s_next: int, terminal: bool, r: float, prob: float
) -> None:
    model.sizes[0].outcomes += 1
    k = model.sizes[0].outcomes
    outcome = model.outcomes[k]
    outcome.s = s
    outcome.a = a
    outcome.s_next = s_next
    outcome.terminal = terminal
    outcome.r = r
    outcome.prob = prob
    # It goes to the front of both lists.
    outcome.next_of_pair = model.pairs[s, a].first
    model.pairs[s, a].first = k
    outcome.next_to_state = model.first_to_state[s_next]
    model.first_to_state[s_next] = k


@inline
def _note_legal_actions(env: Env, model: LearnedModel, Q: Floats, s: int, true_state: int) -> None:
    first = env.dynamics.first
    for a in range(Q.shape[1]):
        pair = unsigned(true_state * Q.shape[1] + a)
        model.legal[s, a] = first[pair] < first[pair + 1]
    refresh_max(model, Q, s)


@inline
def _max_legal(model: LearnedModel, Q: Floats, s: int, n_actions: int) -> float:
    best = -np.inf
    for a in range(n_actions):
        value = Q[s, a]
        best = value if (value > best) & model.legal[s, a] else best
    return best if best > -np.inf else 0.0


@inline
def _sample_action(agent: Agent, model: LearnedModel, s: int, untried_too: bool, n_actions: int) -> int:
    """It counts its way to the drawn action, since a branch would be mispredicted."""
    skip = randint(agent.streams, PLANNING, _count_actions(model, s, untried_too, n_actions))
    a = 0
    for option in range(n_actions):
        skip -= _can_plan(model, s, option, untried_too)
        a += skip >= 0
    return a


@inline
def _count_actions(model: LearnedModel, s: int, untried_too: bool, n_actions: int) -> int:
    count = 0
    for a in range(n_actions):
        count += _can_plan(model, s, a, untried_too)
    return count


@inline
def _can_plan(model: LearnedModel, s: int, a: int, untried_too: bool) -> bool:
    return bool((model.pairs[s, a].tries > 0) | (untried_too & model.legal[s, a]))
