"""Choosing actions: ε-greedy, softmax, and by a fixed policy.

`q` is one state's row of action values. The true state tells which of the actions are legal. An edit can
leave an earlier step's state with none. It is then worth 0, and its actions have a probability of 0.
"""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.agent import BY_POLICY, EXPLOITED, EXPLORED, Agent, Env, is_legal
from bellmaze.algorithms.core.arrays import Record, unsigned
from bellmaze.algorithms.core.exp import exp
from bellmaze.algorithms.core.parameters import Exploring
from bellmaze.algorithms.core.rng import AGENT, randint, random
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats

EPSILON_GREEDY, SOFTMAX = range(2)


class _Policy(NamedTuple):
    """The exploring policy in one state. `_probability` reads it."""

    best: float  # the highest action value
    floor: float  # the probability that every action gets
    peak: float  # what a best action gets on top


@inline
def select_action(env: Env, agent: Agent, q: Floats, p: Record) -> int:
    """An ε-greedy or a softmax action where the agent stands. Ties break at random."""
    status = agent.status[0]
    state = status.true_state
    n = env.dynamics.n_legal[state]
    legal = env.dynamics.legal
    best, ties, a = _best_actions(env, state, q)
    u = random(agent.streams, AGENT)
    if p.exploration == SOFTMAX:
        policy = _softmax(env, state, q, best, p)
        for i in range(n):
            u -= _probability(q[legal[state, i]], policy, p)
            if u < 0:
                a = legal[state, i]
                break
        status.chosen_by = EXPLOITED if q[a] == best else EXPLORED
    else:
        epsilon = _epsilon(agent, p)
        policy = _epsilon_greedy(epsilon, n, best, ties)
        status.chosen_by = EXPLOITED
        if u < epsilon:
            a = legal[state, randint(agent.streams, AGENT, unsigned(n))]
            status.chosen_by = EXPLORED
        elif ties > 1:
            a = _break_tie(env, agent, state, q, best, ties)
    status.probability = _probability(q[unsigned(a)], policy, p)
    return a


@inline
def sample_policy(env: Env, agent: Agent, policy: Floats) -> int:
    """An action of a fixed [S, A] policy where the agent stands."""
    status = agent.status[0]
    state = status.true_state
    u = random(agent.streams, AGENT)
    a = 0
    for i in range(env.dynamics.n_legal[state]):
        option = env.dynamics.legal[state, i]
        probability = policy[state, option]
        a = option if u >= 0 and probability > 0 else a
        u -= probability
    status.chosen_by = BY_POLICY
    status.probability = policy[state, a]
    return a


@inline
def max_q(env: Env, true_state: int, q: Floats) -> float:
    """max over a of q[a]."""
    best = _best_actions(env, true_state, q)[0]
    return best if env.dynamics.n_legal[true_state] else 0.0


@inline
def argmax_q(env: Env, agent: Agent, true_state: int, q: Floats) -> int:
    """A best action. Ties break at random."""
    best, ties, a = _best_actions(env, true_state, q)
    return _break_tie(env, agent, true_state, q, best, ties) if ties > 1 else a


@inline
def expected_q(env: Env, agent: Agent, true_state: int, q: Floats, p: Record) -> float:
    """Σ π(a|s) q[a], where π is the policy of `select_action`.

    It is summed as max q less each action's shortfall, so that with ε = 0 it equals max q to the last bit.
    """
    policy = _exploring_policy(env, agent, true_state, q, p)
    shortfall = 0.0
    for i in range(env.dynamics.n_legal[true_state]):
        value = q[env.dynamics.legal[true_state, i]]
        shortfall += _probability(value, policy, p) * (policy.best - value)
    return policy.best - shortfall if env.dynamics.n_legal[true_state] else 0.0


@inline
def action_probability(env: Env, agent: Agent, true_state: int, q: Floats, a: int, p: Record) -> float:
    """π(a|s), where π is the policy of `select_action`."""
    if not is_legal(env.dynamics, true_state, a):
        return 0.0
    return _probability(q[a], _exploring_policy(env, agent, true_state, q, p), p)


@inline
def greedy_probability(env: Env, true_state: int, q: Floats, a: int) -> float:
    """π(a|s), where π is greedy and shares equally among tied actions."""
    best, ties, _ = _best_actions(env, true_state, q)
    return 1 / ties if q[a] == best and is_legal(env.dynamics, true_state, a) else 0.0


@kernel
def current_epsilon(agent: Agent, p: Record) -> float:
    """ε as it has decayed by now."""
    return _epsilon(agent, p)


def exploring_policy(env: Env, agent: Agent, Q: Floats, options: Flags, p: Exploring) -> Floats:
    """[N, A] The probabilities of `select_action` among the `options` of every row of `Q`."""
    one_state = env.dynamics._replace(
        n_legal=np.empty(1, np.int32), legal=np.empty((1, Q.shape[1]), np.int32)
    )
    policy = np.zeros(Q.shape)
    _fill_policy(env._replace(dynamics=one_state), agent, Q, options, p.exploring(), policy)
    return policy


@kernel
def _fill_policy(env: Env, agent: Agent, Q: Floats, options: Flags, p: Record, table: Floats) -> None:
    """`env` has a single state, which is given the options of each row in turn as its legal actions."""
    legal = env.dynamics.legal[0]
    for s in range(len(Q)):
        n = 0
        for a in range(len(legal)):
            legal[n] = a
            n += options[s, a]
        env.dynamics.n_legal[0] = n
        policy = _exploring_policy(env, agent, 0, Q[s], p)
        for a in legal[:n]:
            table[s, a] = _probability(Q[s, a], policy, p)


@inline
def _best_actions(env: Env, state: int, q: Floats) -> tuple[float, int, int]:
    """The highest value among the legal actions, how many of them have it, and one that does."""
    n = env.dynamics.n_legal[state]
    if n == len(q) == 4:
        # The usual four actions are passed as constants, so the compiler unrolls the loops.
        return _scan(env, state, q, 4, True)
    return _scan(env, state, q, n, False)


@inline
def _scan(env: Env, state: int, q: Floats, n: int, all_legal: bool) -> tuple[float, int, int]:
    best = -np.inf
    for i in range(n):
        value = q[i if all_legal else env.dynamics.legal[state, i]]
        best = value if value > best else best  # one instruction, where max() is several
    ties = 0
    choice = 0
    for i in range(n):
        a = i if all_legal else env.dynamics.legal[state, i]
        ties += q[a] == best
        choice = a if q[a] == best else choice
    return best, ties, choice


@inline
def _break_tie(env: Env, agent: Agent, state: int, q: Floats, best: float, ties: int) -> int:
    """One of the best actions at random. It counts its way there, since a branch would be mispredicted."""
    skip = randint(agent.streams, AGENT, ties)
    place = 0
    for i in range(env.dynamics.n_legal[state]):
        skip -= q[unsigned(env.dynamics.legal[state, i])] == best
        place += skip >= 0
    return unsigned(env.dynamics.legal[state, place])


@inline
def _epsilon(agent: Agent, p: Record) -> float:
    return float(max(p.epsilon * agent.status[0].epsilon_scale, min(p.epsilon_min, p.epsilon)))


@inline
def _exploring_policy(env: Env, agent: Agent, state: int, q: Floats, p: Record) -> _Policy:
    best, ties, _ = _best_actions(env, state, q)
    if p.exploration == SOFTMAX:
        return _softmax(env, state, q, best, p)
    return _epsilon_greedy(_epsilon(agent, p), env.dynamics.n_legal[state], best, ties)


@inline
def _epsilon_greedy(epsilon: float, n: int, best: float, ties: int) -> _Policy:
    return _Policy(best, epsilon / n, (1 - epsilon) / ties)


@inline
def _softmax(env: Env, state: int, q: Floats, best: float, p: Record) -> _Policy:
    unscaled = _Policy(best, 0.0, 1.0)
    total = 0.0
    for i in range(env.dynamics.n_legal[state]):
        total += _probability(q[env.dynamics.legal[state, i]], unscaled, p)
    return _Policy(best, 0.0, 1 / total)


@inline
def _probability(value: float, policy: _Policy, p: Record) -> float:
    """π(a|s) of an action with this value. Softmax subtracts the highest value, so it cannot overflow."""
    if p.exploration == SOFTMAX:
        return (
            policy.peak if value == policy.best else policy.peak * exp((value - policy.best) / p.temperature)
        )
    return policy.floor + (policy.peak if value == policy.best else 0.0)
