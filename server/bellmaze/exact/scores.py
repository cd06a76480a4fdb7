"""The passes over all outcomes that every solve in `bounded.py` makes.

They work in place and do several sums at once, since making a large array costs as much as a pass.
"""

from typing import NamedTuple

import numpy as np

from bellmaze.exact.rules import Rules, actions_of, drift_of, outcomes_of
from bellmaze.exact.ties import TIE
from bellmaze.jit import kernel
from bellmaze.world.model import Flags, Floats, Ints

ROUNDING = 1e-15
FLOOR = 1e-305  # smaller changes are lost to underflow


class Scores(NamedTuple):
    """[S, A] What is known of each action so far."""

    q: Floats  # its expected reward, and in the end its value
    advantage: Floats  # over the parts of the values that have been taken out
    terms: Floats  # how large the numbers were that went into its own step; at first, its rewards' spread
    rounding: Floats  # the error that `advantage` may have from this step alone


@kernel
def take_out_baseline(
    rules: Rules, gamma: float, rate: Floats, baseline: Floats, scale: float, scores: Scores
) -> None:
    """`baseline` is the value of earning `rate` for ever. The results are multiplied by `scale`."""
    for s in range(len(rate)):
        for a in actions_of(rules, s):
            drift, size = drift_of(rules, s * rules.width + a, baseline, baseline[s])
            extra = scores.q[s, a] - rate[s]
            scores.advantage[s, a] = (extra + gamma * drift) * scale
            scores.terms[s, a] = (scores.terms[s, a] + abs(extra) + gamma * size) * scale


@kernel
def take_out_bulk(
    rules: Rules, gamma: float, bulk: Floats, safe: Flags, scores: Scores, choice: Ints
) -> None:
    """Also chooses a best `safe` action: of nearly equal ones, that with the most rounding error."""
    for s in range(len(bulk)):
        top = -np.inf
        at = 0
        for a in actions_of(rules, s):
            drift, size = drift_of(rules, s * rules.width + a, bulk, bulk[s])
            advantage = scores.advantage[s, a] + gamma * drift - (1 - gamma) * bulk[s]
            rounding = ROUNDING * (scores.terms[s, a] + gamma * size + abs(advantage)) + 16 * FLOOR
            scores.advantage[s, a] = advantage
            scores.rounding[s, a] = rounding
            if safe[s, a] & (advantage + rounding > top):
                top = advantage + rounding
                at = a
        choice[s] = at


@kernel
def judge_actions(
    rules: Rules, gamma: float, values: Floats, size: Floats, slack: float, safe: Flags, scores: Scores
) -> None:
    """Completes `q`, and puts the greedy policy in place of `advantage`.

    It shares equally among the `safe` actions whose advantage is within rounding error of the highest. `size`
    is the `magnitude` of the values. Their error counts up to `slack`, or where that is 0, in the last digit.
    """
    policy = scores.advantage
    for s in range(len(values)):
        actions = actions_of(rules, s)
        surely = -np.inf  # what the best action has at least
        for a in actions:
            ahead = 0.0
            size_ahead = 0.0
            for k in outcomes_of(rules, s * rules.width + a):
                ahead += rules.prob[k] * values[np.uint32(rules.next[k])]
                size_ahead += rules.prob[k] * size[np.uint32(rules.next[k])]
            scores.q[s, a] += gamma * ahead
            error = (TIE if slack else ROUNDING) * (scores.terms[s, a] + gamma * size_ahead)
            error = scores.rounding[s, a] + (slack if 0 < slack < error else error)
            least = scores.advantage[s, a] - error
            surely = least if safe[s, a] & (least > surely) else surely
            scores.advantage[s, a] += error
        ties = 0
        for a in actions:
            ties += safe[s, a] & (scores.advantage[s, a] >= surely)
        share = 1 / max(ties, 1)
        for a in actions:
            policy[s, a] = share if safe[s, a] & (scores.advantage[s, a] >= surely) else 0.0
