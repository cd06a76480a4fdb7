"""Telling better actions from those that only rounding parts."""

import numpy as np

from bellmaze.exact.rules import Rules, row_best
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats, Ints

TIE = 2e-12  # of the terms behind two action values; comfortably above the solvers' precision


def contenders(score: Floats, doubt: Floats) -> Flags:
    """[S, A] The actions that may be the best, if each score is off by up to its doubt. −∞ never is."""
    return (score + doubt >= row_best(score - doubt)[0][:, None]) & (score > -np.inf)


def magnitude(rules: Rules, gamma: float, terms: Floats, values: Floats, choice: Ints) -> Floats:
    """[S, A] How large the numbers were that went into each action value, given those of its own step.

    A value of 0 may be what is left of 0.1 + 0.2 − 0.3 further on, so sizes are handed back along `choice`.
    """
    result = np.empty(rules.shape)
    _magnitude(rules, gamma, terms, choice, np.abs(values), result)
    return result


@kernel
def _magnitude(rules: Rules, gamma: float, terms: Floats, choice: Ints, size: Floats, out: Floats) -> None:
    n, width = out.shape
    for sweep in range(16):
        grown = False
        for i in range(n):
            s = i if sweep % 2 else n - 1 - i
            behind = max(terms[s, choice[s]], gamma * _ahead(rules, s * width + choice[s], size))
            if behind > 4 * size[s]:
                size[s], grown = behind, True
        if not grown:
            break
    for s in range(n):
        for a in range(width):
            out[s, a] = terms[s, a] + gamma * _ahead(rules, s * width + a, size)


@inline
def _ahead(rules: Rules, pair: int, size: Floats) -> float:
    total = 0.0
    for k in range(np.uint32(rules.first[pair]), np.uint32(rules.first[pair + 1])):
        total += rules.prob[k] * size[np.uint32(rules.next[k])]
    return total
