"""A softmax policy inside a kernel. The actor's outputs are the preferences h(s,a)."""

import math

from bellmaze.algorithms.approximation.network import Net, climb, estimate
from bellmaze.algorithms.core.agent import BY_POLICY, Agent, Env
from bellmaze.algorithms.core.chance import AGENT, random
from bellmaze.algorithms.core.exploration import highest
from bellmaze.algorithms.core.parameters import Record
from bellmaze.jit import inline


@inline
def _fill_chances(env: Env, actor: Net, slot: int, s: int) -> None:
    """Writes π(·|s) to the actor's `error`. It is measured from the highest preference, so never overflows."""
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
    _fill_chances(env, actor, now.slot, now.s)
    pi, u = actor.error[0], random(agent.streams, AGENT)
    for option in range(len(pi)):
        a = option if u >= 0 and pi[option] > 0 else a
        u -= pi[option]
    now.how, now.chance = BY_POLICY, pi[a]
    return a


@inline
def favour(env: Env, actor: Net, step: Record, amount: float) -> None:
    """θ ← θ + amount × ∇ log π(a|s) for a step that was made. By the preferences, that gradient is 1[a] − π."""
    _fill_chances(env, actor, step.slot, step.s)
    slope = actor.error[0]
    for a in range(len(slope)):
        slope[a] = (a == step.a) - slope[a]
    climb(actor, amount)


@inline
def rate(env: Env, t: int, p: Record) -> float:
    """α, or α γᵗ."""
    return float(p.alpha * env.rules.gamma ** float(t) if p.gamma_t else p.alpha)
