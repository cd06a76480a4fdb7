"""Where a policy spends its time, d(s), and its average reward."""

import numpy as np

from bellmaze.exact import room_to_solve
from bellmaze.exact.linear import System
from bellmaze.exact.reach import matrix
from bellmaze.exact.rules import Rules
from bellmaze.world.model import Floats, Model

FOREVER = 1 - 1e-9  # a discount so slight that occupancy is the long-run share of time


def is_continuing(model: Model) -> bool:
    """No move ends an episode."""
    return bool(model.acting[model.dynamics.next].all())


def distribution(model: Model, policy: Floats) -> Floats:
    """[S] d(s): the discounted share of visits from the start; in a continuing world, the stationary one."""
    gamma = FOREVER if is_continuing(model) else min(model.gamma, FOREVER)
    with room_to_solve(model):
        moves = gamma * matrix(Rules.of(model).under(policy))
        leak = np.where(model.acting, 1 - gamma, 1.0)
        visits = System(moves, leak).solve(model.start, left=True) * model.acting
    return visits / visits.sum()  # type: ignore[no-any-return]


def average_reward(model: Model, policy: Floats) -> float:
    """Σ d(s) Σ π(a|s) R(s,a)."""
    return float(distribution(model, policy) @ (policy * Rules.of(model).rewards()[0]).sum(axis=1))
