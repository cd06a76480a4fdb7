"""A softmax policy inside a kernel. The actor's outputs are the preferences h(s,a)."""

import math

from bellmaze.algorithms.approximation.network import Net, climb, estimate
from bellmaze.algorithms.core.agent import BY_POLICY, Agent, Env
from bellmaze.algorithms.core.exploration import highest
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.core.rng import AGENT, random
from bellmaze.jit import inline


@inline
def _fill_chances(env: Env, actor: Net, slot: int, s: int) -> None:
    """Writes π(·|s) to the actor's `error`. Measured from the highest preference, it cannot overflow."""
    estimate(actor, s, 0)
    h, pi, legal = actor.out[0], actor.error[0], env.rules.legal[slot, : env.rules.n_legal[slot]]
    top, total = highest(env, slot, h), 0.0
    for a in range(len(pi)):
        pi[a] = 0.0
    for a in legal:
        pi[a] = math.exp(h[a] - top)
        total += pi[a]
    for a in legal:
        pi[a] /= total


@inline
def pick(env: Env, agent: Agent, actor: Net) -> int:
    """An action of π where the agent stands."""
    now, a = agent.status[0], 0
    _fill_chances(env, actor, now.true_state, now.s)
    pi, u = actor.error[0], random(agent.streams, AGENT)
    for option in range(len(pi)):
        a = option if u >= 0 and pi[option] > 0 else a
        u -= pi[option]
    now.how, now.chance = BY_POLICY, pi[a]
    return a


@inline
def score(env: Env, actor: Net, step: Record) -> None:
    """Writes to the actor's `error` the gradient of log π(a|s) by the preferences, which is 1[a] − π."""
    _fill_chances(env, actor, step.true_state, step.s)
    for a in range(actor.error.shape[1]):
        actor.error[0, a] = (a == step.a) - actor.error[0, a]


@inline
def favour(env: Env, actor: Net, step: Record, amount: float) -> None:
    """θ ← θ + amount × ∇ log π(a|s), for a step that was made."""
    score(env, actor, step)
    climb(actor, amount)


@inline
def weight(env: Env, t: int, p: Record) -> float:
    """γᵗ, if that is switched on."""
    return float(env.rules.gamma ** float(t) if p.gamma_t else 1.0)
