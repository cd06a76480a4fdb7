"""A nearly optimal policy for a huge world at γ = 1 where only endings pay, such as a frozen lake.

Long detours make such a world nearly safe, and each round of policy iteration finds only a few more of them.
The rounds here are cheaper than exact ones: a leak too slight to matter ends every loop, so there is no
gain to find, and one `Sweeper` serves them all. The exact solver checks the result, and carries on from it.
"""

import numpy as np

from bellmaze.exact.layout import Layouts
from bellmaze.exact.linear import System
from bellmaze.exact.reach import distance_to, matrix
from bellmaze.exact.rules import Rules, row_best
from bellmaze.exact.scores import FLOOR, ROUNDING
from bellmaze.exact.sweeps import PRECISION, Sweeper
from bellmaze.world.model import Floats, Ints

LEAK = 2.0**-46  # about 1e-14: just above rounding, so that going round in circles never looks better
HASTE = 1e-7  # the leak for the first policy, which should finish soon where many ways are equally safe
SWEEPS = 100  # in a round. More would save about as much in rounds as they cost
WINDOW = 32  # layers
SLIGHT = 2e-10  # a round that adds less than this share to every value is the last
ROUNDS = 50  # at most. A lake of 500×500 takes up to about 15
FOCUS = 1e-3  # sweeps pass over changes under this share of what the last round gained


def only_endings_pay(rules: Rules) -> bool:
    return not np.any(rules.reward, where=rules.acting[rules.next])


def guess_policy(rules: Rules, layouts: Layouts) -> Ints:
    acting = rules.acting
    allowed = rules.allowed
    states = np.arange(len(acting))
    reward = np.where(allowed, rules.rewards()[0], -np.inf)
    depth = distance_to(rules, row_best(reward)[0] > 0)
    depth[depth < 0] = depth.max() + 1

    values = np.zeros(len(states))
    Sweeper(rules, reward, allowed, 1 - HASTE, HASTE, acting, depth).settle(values, FLOOR, SWEEPS, WINDOW)
    choice = row_best(reward + rules.expect(values))[1]

    sweeper = Sweeper(rules, reward, allowed, 1 - LEAK, LEAK, acting, depth)
    leak = np.where(acting, LEAK, 1.0)
    gained = 1.0
    earlier = None
    for _ in range(ROUNDS):
        moves = matrix(rules.choosing(choice)) * (1 - LEAK)
        earned = System(moves, leak, layouts).solve(np.where(acting, reward[states, choice], 0))
        values = earned.copy()
        sweeper.settle(values, FLOOR, SWEEPS, WINDOW, max(PRECISION, FOCUS * gained))
        score = reward + rules.expect(values)
        top, better = row_best(score)
        choice = np.where(top > score[states, choice] + ROUNDING * np.abs(values), better, choice)
        gained = _rise(earned, values)
        if gained <= SLIGHT or (earlier is not None and _rise(earlier, earned) <= SLIGHT):
            break
        earlier = earned
    return choice


def _rise(before: Floats, after: Floats) -> float:
    """The most that any value has risen, as a share of its size."""
    return float(np.max((after - before) / (np.maximum(np.abs(before), np.abs(after)) + FLOOR)))
