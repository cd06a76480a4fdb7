"""Choosing actions from their values. `q` is one state's row, and `slot` tells which actions are legal."""

import numpy as np

from bellmaze.algorithms.core.agent import EXPLOITED, EXPLORED, Agent, Env
from bellmaze.algorithms.core.chance import AGENT, below, random
from bellmaze.algorithms.core.parameters import Record
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Floats


@inline
def survey(env: Env, slot: int, q: Floats) -> tuple[float, int, int]:
    """The highest value among the legal actions, how many of them have it, and one that does."""
    n = env.rules.n_legal[slot]
    # The usual four moves are passed as constants, which unrolls the loops and spares a table.
    return _survey(env, slot, q, 4, True) if n == len(q) == 4 else _survey(env, slot, q, n, False)


@inline
def _survey(env: Env, slot: int, q: Floats, n: int, all_legal: bool) -> tuple[float, int, int]:
    best, ties, choice = -np.inf, 0, 0
    for i in range(n):
        value = q[i if all_legal else env.rules.legal[slot, i]]
        best = value if value > best else best  # one instruction, where max() is several
    for i in range(n):
        a = i if all_legal else env.rules.legal[slot, i]
        ties += q[a] == best
        choice = a if q[a] == best else choice
    return best, ties, choice


@inline
def highest(env: Env, slot: int, q: Floats) -> float:
    """max over a of q[a]."""
    return survey(env, slot, q)[0]


@inline
def current_epsilon(agent: Agent, p: Record) -> float:
    return float(max(p.epsilon * agent.status[0].decay, min(p.epsilon_min, p.epsilon)))


@kernel
def epsilon_now(agent: Agent, p: Record) -> float:
    return current_epsilon(agent, p)


@inline
def choose(env: Env, agent: Agent, q: Floats, p: Record) -> int:
    """An ε-greedy action where the agent stands. Ties break at random."""
    now, legal = agent.status[0], env.rules.legal
    slot, n = now.slot, env.rules.n_legal[now.slot]
    best, ties, a = survey(env, slot, q)
    epsilon = current_epsilon(agent, p)
    now.how = EXPLOITED
    if random(agent.streams, AGENT) < epsilon:
        a, now.how = legal[slot, below(agent.streams, AGENT, n)], EXPLORED
    elif ties > 1:
        skip = below(agent.streams, AGENT, ties)
        for i in range(n):
            tied = q[legal[slot, i]] == best
            a = legal[slot, i] if tied and skip == 0 else a
            skip -= tied
    now.chance = epsilon / n + ((1 - epsilon) / ties if q[a] == best else 0.0)
    return a
