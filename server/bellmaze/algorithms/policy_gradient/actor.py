"""A softmax policy inside a kernel. The actor's outputs are the preferences h(s, a)."""

import math

from bellmaze.algorithms.approximation.network import Net, gradient_step, outputs
from bellmaze.algorithms.core.agent import BY_POLICY, Agent, Env
from bellmaze.algorithms.core.arrays import Record
from bellmaze.algorithms.core.exploration import max_q
from bellmaze.algorithms.core.rng import AGENT, random
from bellmaze.jit import inline, view
from bellmaze.world.model import Floats


@inline
def sample_actor(env: Env, agent: Agent, actor: Net) -> int:
    """An action of π where the agent stands."""
    status = agent.status[0]
    pi = _softmax(env, actor, status.true_state, status.s)
    u = random(agent.streams, AGENT)
    a = 0
    for option in range(len(pi)):
        a = option if u >= 0 and pi[option] > 0 else a
        u -= pi[option]
    status.chosen_by = BY_POLICY
    status.probability = pi[a]
    return a


@inline
def log_policy_gradient(env: Env, actor: Net, step: Record) -> None:
    """Writes to the actor's `error` the gradient of log π(a|s) by the preferences, which is 1[a] − π."""
    pi = _softmax(env, actor, step.true_state, step.s)
    for a in range(len(pi)):
        actor.error[0, a] = (a == step.a) - pi[a]


@inline
def ascend_log_policy(env: Env, actor: Net, step: Record, amount: float) -> None:
    """θ ← θ + amount × ∇ log π(a|s), for the state and the action of a step that was made."""
    log_policy_gradient(env, actor, step)
    gradient_step(actor, amount)


@inline
def discount(env: Env, t: int, p: Record) -> float:
    """γᵗ if the parameter `gamma_t` asks for it, and otherwise 1."""
    return float(env.dynamics.gamma ** float(t) if p.gamma_t else 1.0)


@view
def _softmax(env: Env, actor: Net, true_state: int, s: int) -> Floats:
    """π(·|s), in the actor's `error`. The highest preference is subtracted, so it cannot overflow."""
    h = outputs(actor, s)
    highest = max_q(env, true_state, h)
    legal = env.dynamics.legal[true_state, : env.dynamics.n_legal[true_state]]
    pi: Floats = actor.error[0]
    for a in range(len(pi)):
        pi[a] = 0.0
    total = 0.0
    for a in legal:
        pi[a] = math.exp(h[a] - highest)
        total += pi[a]
    for a in legal:
        pi[a] /= total
    return pi
