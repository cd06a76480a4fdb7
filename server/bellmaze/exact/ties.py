"""Telling a better action from one that differs only by rounding error."""

import numpy as np

from bellmaze.exact.rules import Rules, outcomes_of, row_best
from bellmaze.jit import kernel
from bellmaze.world.model import Flags, Floats, Ints

TIE = 2e-12  # values tie within this share of the terms that they were summed from. The solvers are finer


def possibly_best(score: Floats, error: Floats) -> Flags:
    """[S, A] The actions that may be the best, if each score is off by up to its error. −∞ never is."""
    return (score + error >= row_best(score - error)[0][:, None]) & (score > -np.inf)


def magnitude(rules: Rules, gamma: float, terms: Floats, values: Floats, choice: Ints) -> Floats:
    """[S] How large the numbers were that went into each value, given the `terms` of each action's own step.

    A value of 0 may be what is left of 0.1 + 0.2 − 0.3 further on, so sizes pass backward along `choice`.
    """
    size = np.abs(values)
    _propagate_sizes(rules, gamma, terms, choice, size)
    return size


@kernel
def _propagate_sizes(rules: Rules, gamma: float, terms: Floats, choice: Ints, size: Floats) -> None:
    for sweep in range(16):
        grown = False
        for i in range(len(size)):
            s = np.uint32(i if sweep % 2 else len(size) - 1 - i)
            ahead = 0.0
            for k in outcomes_of(rules, s * rules.width + choice[s]):
                ahead += rules.prob[k] * size[np.uint32(rules.next[k])]
            behind = max(terms[s, choice[s]], gamma * ahead)
            if behind > 4 * size[s]:
                size[s] = behind
                grown = True
        if not grown:
            return
