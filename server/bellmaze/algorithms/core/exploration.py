"""Choosing actions from their values. `q` is one state's row, and `slot` tells which actions are legal."""

import numpy as np

from bellmaze.algorithms.core.agent import BY_POLICY, EXPLOITED, EXPLORED, Agent, Env
from bellmaze.algorithms.core.parameters import Exploring, Record
from bellmaze.algorithms.core.rng import AGENT, below, exp, natural, random
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats

EPSILON_GREEDY, SOFTMAX = range(2)
Odds = tuple[
    float, float, float
]  # the highest value, the chance that all actions get, and a best one's extra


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
def argmax(env: Env, agent: Agent, slot: int, q: Floats) -> int:
    """A best action. Ties break at random."""
    best, ties, a = survey(env, slot, q)
    return _break_tie(env, agent, slot, q, best, ties) if ties > 1 else a


@inline
def _break_tie(env: Env, agent: Agent, slot: int, q: Floats, best: float, ties: int) -> int:
    skip, place = below(agent.streams, AGENT, ties), 0
    for i in range(env.rules.n_legal[slot]):
        skip -= q[natural(env.rules.legal[slot, i])] == best
        place += skip >= 0
    return natural(env.rules.legal[slot, place])


@inline
def current_epsilon(agent: Agent, p: Record) -> float:
    return float(max(p.epsilon * agent.status[0].decay, min(p.epsilon_min, p.epsilon)))


@kernel
def epsilon_now(agent: Agent, p: Record) -> float:
    return current_epsilon(agent, p)


@inline
def _greedy_odds(epsilon: float, n: int, best: float, ties: int) -> Odds:
    return best, epsilon / n, (1 - epsilon) / ties


@inline
def _softmax_odds(env: Env, slot: int, q: Floats, best: float, p: Record) -> Odds:
    total = 0.0
    for i in range(env.rules.n_legal[slot]):
        total += _chance(q[env.rules.legal[slot, i]], (best, 0.0, 1.0), p)
    return best, 0.0, 1 / total


@inline
def _odds(env: Env, agent: Agent, slot: int, q: Floats, p: Record) -> Odds:
    best, ties, _ = survey(env, slot, q)
    if p.exploration == SOFTMAX:
        return _softmax_odds(env, slot, q, best, p)
    return _greedy_odds(current_epsilon(agent, p), env.rules.n_legal[slot], best, ties)


@inline
def _chance(value: float, odds: Odds, p: Record) -> float:
    """π(a|s) of an action with this value. Softmax measures from the highest, so it cannot overflow."""
    best, common, extra = odds
    if p.exploration == SOFTMAX:
        return extra if value == best else extra * exp((value - best) / p.temperature)
    return common + (extra if value == best else 0.0)


@inline
def choose(env: Env, agent: Agent, q: Floats, p: Record) -> int:
    """An ε-greedy or softmax action where the agent stands. Ties break at random."""
    now, legal = agent.status[0], env.rules.legal
    slot, n = now.true_state, env.rules.n_legal[now.true_state]
    best, ties, a = survey(env, slot, q)
    u = random(agent.streams, AGENT)
    if p.exploration == SOFTMAX:
        odds = _softmax_odds(env, slot, q, best, p)
        for i in range(n):
            u -= _chance(q[legal[slot, i]], odds, p)
            if u < 0:
                a = legal[slot, i]
                break
        now.how = EXPLOITED if q[a] == best else EXPLORED
    else:
        epsilon = current_epsilon(agent, p)
        odds, now.how = _greedy_odds(epsilon, n, best, ties), EXPLOITED
        if u < epsilon:
            a, now.how = legal[slot, below(agent.streams, AGENT, n)], EXPLORED
        elif ties > 1:
            a = _break_tie(env, agent, slot, q, best, ties)
    now.chance = _chance(q[natural(a)], odds, p)
    return a


@inline
def expected(env: Env, agent: Agent, slot: int, q: Floats, p: Record) -> float:
    """Σ π(a|s) q[a] under the chances of `choose`. With no exploring, it is the highest to the last bit."""
    odds = _odds(env, agent, slot, q, p)
    best, shortfall = odds[0], 0.0
    for i in range(env.rules.n_legal[slot]):
        value = q[env.rules.legal[slot, i]]
        shortfall += _chance(value, odds, p) * (best - value)
    return best - shortfall


def chances_of(env: Env, agent: Agent, Q: Floats, options: Flags, p: Exploring) -> Floats:
    """[N, A] The chances of `choose` among the `options` of every row of `Q`."""
    chances = np.zeros(Q.shape)
    by_row = env.rules._replace(n_legal=np.empty(1, np.int32), legal=np.empty((1, Q.shape[1]), np.int32))
    _fill_chances(env._replace(rules=by_row), agent, Q, options, p.exploring(), chances)
    return chances


@kernel
def _fill_chances(env: Env, agent: Agent, Q: Floats, options: Flags, p: Record, chances: Floats) -> None:
    """`env` has one slot, which is given the options of each row in turn."""
    legal = env.rules.legal[0]
    for s in range(len(Q)):
        n = 0
        for a in range(len(legal)):
            legal[n] = a
            n += options[s, a]
        env.rules.n_legal[0] = n
        odds = _odds(env, agent, 0, Q[s], p)
        for a in legal[:n]:
            chances[s, a] = _chance(Q[s, a], odds, p)


@inline
def obey(env: Env, agent: Agent, policy: Floats) -> int:
    """An action of a fixed [S, A] policy where the agent stands."""
    now, a = agent.status[0], 0
    u = random(agent.streams, AGENT)
    for i in range(env.rules.n_legal[now.true_state]):
        option = env.rules.legal[now.true_state, i]
        chance = policy[now.true_state, option]
        a = option if u >= 0 and chance > 0 else a
        u -= chance
    now.how, now.chance = BY_POLICY, policy[now.true_state, a]
    return a
