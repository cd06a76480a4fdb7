"""The part of a model that the solvers read, and sums over its outcomes."""

from typing import NamedTuple, Self

import numpy as np

from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats, Ints, Model

SOLVING = "Solving the world"


class Rules(NamedTuple):
    """Outcomes laid out as in `Dynamics`. A pair is a state with an action, at `s * width + a`."""

    width: int
    first: Ints
    next: Ints
    prob: Floats
    reward: Floats

    @classmethod
    def of(cls, model: Model) -> Self:
        d = model.dynamics
        return cls(len(model.actions), d.first, d.next, d.prob, d.reward)

    @property
    def shape(self) -> tuple[int, int]:
        return (len(self.first) - 1) // self.width, self.width

    @property
    def allowed(self) -> Flags:
        return (self.first[1:] > self.first[:-1]).reshape(self.shape)

    @property
    def acting(self) -> Flags:
        first = self.first[:: self.width]
        return first[1:] > first[:-1]

    def per_outcome(self, table: Floats) -> Floats:
        """[K] The entry of an [S, A] table that each outcome belongs to."""
        return np.repeat(table.ravel(), np.diff(self.first))

    def merged(self, prob: Floats) -> "Rules":
        """One action in each state, which has the outcomes of all its actions with these probabilities."""
        if prob.all():
            return Rules(1, self.first[:: self.width].copy(), self.next, prob, self.reward)
        kept = np.flatnonzero(prob > 0)
        first = np.searchsorted(kept, self.first[:: self.width]).astype(np.int32)
        return Rules(1, first, self.next[kept], prob[kept], self.reward[kept])

    def under(self, policy: Floats) -> "Rules":
        """The Markov chain of a policy."""
        return self.merged(self.prob * self.per_outcome(policy))

    def choosing(self, choice: Ints) -> "Rules":
        """The Markov chain of a deterministic policy. A choice of −1 leaves a state without moves."""
        pairs = np.arange(0, len(self.first) - 1, self.width) + choice
        low = self.first[pairs]
        counts = (self.first[pairs + 1] - low) * (choice >= 0)
        first = np.zeros(len(choice) + 1, np.int32)
        np.cumsum(counts, out=first[1:])
        kept = np.repeat(low - first[:-1], counts) + np.arange(first[-1])
        return Rules(1, first, self.next[kept], self.prob[kept], self.reward[kept])

    def rewards(self) -> tuple[Floats, Floats]:
        """[S, A] Expected rewards, exact where all outcomes pay alike, and how far the outcomes differ."""
        return self.rewards_and_usual()[:2]

    def rewards_and_usual(self) -> tuple[Floats, Floats, Floats]:
        """`rewards`, and [S] each state's best certain reward for carrying on, or −∞."""
        found = np.zeros(self.shape), np.zeros(self.shape), np.empty(self.shape[0])
        _rewards(self, self.acting, *found)
        return found

    def drift(self, values: Floats) -> tuple[Floats, Floats]:
        """[S, A] The expectations of v(s′) − v(s) and of its size.

        Subtracting first keeps the digits in which large values differ. It also gives 0 where all values
        are equal, even if the rounded probabilities do not add up to 1.
        """
        return self._differences(values, values)

    def expect(self, values: Floats | Flags) -> Floats:
        """[S, A] The expectation of v(s′)."""
        return self._differences(np.asarray(values, np.float64), np.zeros(len(values)))[0]

    def total(self, terms: Floats) -> Floats:
        """[S, A] Sums a term over the outcomes of each action."""
        sums = np.zeros(self.shape)
        allowed = self.allowed
        sums[allowed] = np.add.reduceat(terms, self.first[:-1][allowed.ravel()])
        return sums

    def _differences(self, after: Floats, before: Floats) -> tuple[Floats, Floats]:
        mean = np.empty(self.shape)
        spread = np.empty(self.shape)
        _differences(self, after, before, mean, spread)
        return mean, spread


def action_values(model: Model, values: Floats) -> Floats:
    """[S, A] The one-step lookahead from `values`, and 0 where an action is not allowed.

    Where an action can lead to both +∞ and −∞, the likelier wins, and equal chances cancel.
    """
    rules = Rules.of(model)
    endless = np.isinf(values)
    q = rules.total(rules.prob * (rules.reward + model.gamma * np.where(endless, 0, values)[rules.next]))
    if not (model.gamma and endless.any()):
        return q
    return unbounded(q, rules.expect(np.sign(values) * endless))


def unbounded(finite: Floats, gain: Floats) -> Floats:
    """`finite` where the gain is 0, and elsewhere the infinity of its sign."""
    return np.where(gain == 0, finite, np.copysign(np.inf, gain))


def row_best(table: Floats) -> tuple[Floats, Ints]:
    """The largest entry of each row, and its column. numpy is slow on rows this short."""
    best = np.empty(len(table))
    column = np.empty(len(table), np.int32)
    _row_best(table, best, column)
    return best, column


@kernel
def _row_best(table: Floats, best: Floats, column: Ints) -> None:
    for s in range(table.shape[0]):
        top = table[s, 0]
        at = 0
        for a in range(1, table.shape[1]):
            if table[s, a] > top:
                top = table[s, a]
                at = a
        best[s] = top
        column[s] = at


@kernel
def _rewards(rules: Rules, acting: Flags, mean: Floats, spread: Floats, usual: Floats) -> None:
    for s in range(len(usual)):
        best = -np.inf
        for a in actions_of(rules, s):
            low = np.uint32(rules.first[s * rules.width + a])
            total = 0.0
            size = 0.0
            carries_on = False
            for k in outcomes_of(rules, s * rules.width + a):
                total += rules.prob[k] * rules.reward[k]
                size += rules.prob[k] * abs(rules.reward[k] - rules.reward[low])
                carries_on = (carries_on | (k == low)) & acting[np.uint32(rules.next[k])]
            if total and not size:
                total = rules.reward[low]
            if carries_on & (size == 0) & (total > best):
                best = total
            mean[s, a] = total
            spread[s, a] = size
        usual[s] = best


@kernel
def _differences(rules: Rules, after: Floats, before: Floats, mean: Floats, spread: Floats) -> None:
    for s in range(len(before)):
        for a in range(rules.width):
            mean[s, a], spread[s, a] = drift_of(rules, s * rules.width + a, after, before[s])


@inline
def actions_of(rules: Rules, s: int) -> range:
    """All actions, allowed or not, but none for a wall or a terminal state."""
    acting = rules.first[np.uint32(s * rules.width)] < rules.first[np.uint32((s + 1) * rules.width)]
    return range(rules.width if acting else 0)


@inline
def outcomes_of(rules: Rules, pair: int) -> range:
    """Unsigned, so that the compiler need not check for counting from the end."""
    return range(np.uint32(rules.first[np.uint32(pair)]), np.uint32(rules.first[np.uint32(pair + 1)]))


@inline
def drift_of(rules: Rules, pair: int, after: Floats, before: float) -> tuple[float, float]:
    """The expectations of after[s′] − before and of its size."""
    total = 0.0
    size = 0.0
    for k in outcomes_of(rules, pair):
        term = rules.prob[k] * (after[np.uint32(rules.next[k])] - before)
        total += term
        size += abs(term)
    return total, size
