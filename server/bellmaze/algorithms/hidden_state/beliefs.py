"""Bayes' rule in two halves: `foresee` where an action leads, then `condition` on the signal that came."""

from typing import NamedTuple, Self

import numpy as np

from bellmaze.algorithms.hidden_state.signals import START, Signals, members
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Dynamics, Floats, Ints


class Belief(NamedTuple):
    """A chance for each state of one group."""

    slots: Ints
    chances: Floats

    def spread(self, size: int) -> Floats:
        """[S] By slot."""
        return np.bincount(self.slots, self.chances, size).astype(np.float64)


class Forecast(NamedTuple):
    """What may follow an action. Only the listed entries are above 0, so that clearing it is quick."""

    counts: Ints  # of `reached` and of `heard`
    reached: Ints
    predicted: Floats  # [S] Σ P(s′ | s, a) b(s)
    heard: Ints
    evidence: Floats  # [Z] P(z | b, a)

    @classmethod
    def blank(cls, signals: Signals) -> Self:
        slots, heard = len(signals.group), len(signals.observation)
        ints = [np.zeros(size, np.int32) for size in (2, slots, heard)]
        return cls(ints[0], ints[1], np.zeros(slots), ints[2], np.zeros(heard))


@inline
def span(signals: Signals, g: int) -> slice:
    """Where a group's states are in `signals.members`."""
    return slice(signals.bounds[g], signals.bounds[g + 1])


@kernel
def readings(signals: Signals, a: int, slot: int) -> tuple[int, int]:
    """Where the signals of arriving in `slot` by action `a` begin and end."""
    row = signals.rows - 1 if a == START else min(a, signals.rows - 1)
    arrival = row * len(signals.group) + slot
    return signals.first[arrival], signals.first[arrival + 1]


@inline
def _add(totals: Floats, listed: Ints, count: int, index: int, chance: float) -> int:
    if totals[index] == 0 and chance > 0:
        listed[count] = index
        count += 1
    totals[index] += chance
    return count


@kernel
def foresee(rules: Dynamics, signals: Signals, slots: Ints, chances: Floats, a: int, then: Forecast) -> float:
    """Fills `then` for action `a` from a belief, or for the `START`. Returns the expected reward."""
    for s_next in then.reached[: then.counts[0]]:
        then.predicted[s_next] = 0
    for z in then.heard[: then.counts[1]]:
        then.evidence[z] = 0
    reached, heard, reward = 0, 0, 0.0
    if a == START:
        for i, upto in enumerate(rules.start_cumulative):
            chance = upto - (rules.start_cumulative[i - 1] if i else 0.0)
            reached = _add(then.predicted, then.reached, reached, rules.starts[i], chance)
    else:
        for i, s in enumerate(slots):
            pair = s * rules.legal.shape[1] + a
            for k in range(rules.first[pair], rules.first[pair + 1] if chances[i] else 0):
                reward += chances[i] * rules.prob[k] * rules.reward[k]
                reached = _add(
                    then.predicted, then.reached, reached, rules.next[k], chances[i] * rules.prob[k]
                )
    for s_next in then.reached[:reached]:
        begin, end = readings(signals, a, s_next)
        for e in range(begin, end):
            chance = then.predicted[s_next] * signals.prob[e]
            heard = _add(then.evidence, then.heard, heard, signals.signal[e], chance)
    then.counts[0], then.counts[1] = reached, heard
    return reward


@kernel
def likelihood(signals: Signals, a: int, slot: int, z: int) -> float:
    """Z(z | a, s′)."""
    begin, end = readings(signals, a, slot)
    for e in range(begin, end):
        if signals.signal[e] == z:
            return float(signals.prob[e])
    return 0.0


@kernel
def condition(signals: Signals, then: Forecast, a: int, z: int, chances: Floats) -> None:
    """Writes the belief that follows signal `z` into `chances`, by place within the signal's group."""
    for i, s_next in enumerate(signals.members[span(signals, signals.group_of_signal[z])]):
        chance = then.predicted[s_next]
        chances[i] = chance * likelihood(signals, a, s_next, z) / then.evidence[z] if chance else 0.0


def posterior(signals: Signals, then: Forecast, a: int, z: int) -> Belief:
    slots = members(signals, signals.group_of_signal[z])
    belief = Belief(slots, np.zeros(len(slots)))
    condition(signals, then, a, z, belief.chances)
    return belief


def forecast(rules: Dynamics, signals: Signals, belief: Belief | None = None, a: int = START) -> Forecast:
    then = Forecast.blank(signals)
    foresee(rules, signals, *(belief or (then.reached, then.predicted)), a, then)
    return then
