"""Bayes' rule in two halves: `predict` where an action leads, then `condition` on the signal that came."""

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
    """What may follow an action. It lists its entries above 0, so that it can be cleared quickly."""

    counts: Ints  # how much of `reached` and of `possible` is in use
    reached: Ints  # the next states that have a probability above 0
    predicted: Floats  # [S] Σ P(s′ | s, a) b(s)
    possible: Ints  # the signals that have one
    evidence: Floats  # [Z] P(z | b, a)

    @classmethod
    def blank(cls, signals: Signals) -> Self:
        n_slots = len(signals.group)
        n_signals = len(signals.observation)
        return cls(
            counts=np.zeros(2, np.int32),
            reached=np.zeros(n_slots, np.int32),
            predicted=np.zeros(n_slots),
            possible=np.zeros(n_signals, np.int32),
            evidence=np.zeros(n_signals),
        )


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
    """Adds to one total, and lists it if it was 0. Returns how many are listed now."""
    if totals[index] == 0 and chance > 0:
        listed[count] = index
        count += 1
    totals[index] += chance
    return count


@kernel
def predict(
    dynamics: Dynamics, signals: Signals, slots: Ints, chances: Floats, a: int, prediction: Forecast
) -> float:
    """Fills `prediction` for action `a` from a belief, or for the `START`. Returns the expected reward."""
    for s_next in prediction.reached[: prediction.counts[0]]:
        prediction.predicted[s_next] = 0
    for z in prediction.possible[: prediction.counts[1]]:
        prediction.evidence[z] = 0

    # The next states
    reached = 0
    possible = 0
    reward = 0.0
    if a == START:
        for i, upto in enumerate(dynamics.start_cumulative):
            chance = upto - (dynamics.start_cumulative[i - 1] if i else 0.0)
            reached = _add(prediction.predicted, prediction.reached, reached, dynamics.starts[i], chance)
    else:
        for i, s in enumerate(slots):
            if chances[i] == 0:
                continue
            pair = s * dynamics.legal.shape[1] + a
            for k in range(dynamics.first[pair], dynamics.first[pair + 1]):
                chance = chances[i] * dynamics.prob[k]
                reward += chance * dynamics.reward[k]
                reached = _add(prediction.predicted, prediction.reached, reached, dynamics.next[k], chance)

    # The signals that those can give
    for s_next in prediction.reached[:reached]:
        begin, end = readings(signals, a, s_next)
        for e in range(begin, end):
            chance = prediction.predicted[s_next] * signals.prob[e]
            possible = _add(prediction.evidence, prediction.possible, possible, signals.signal[e], chance)
    prediction.counts[0] = reached
    prediction.counts[1] = possible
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
def condition(signals: Signals, prediction: Forecast, a: int, z: int, chances: Floats) -> None:
    """Writes the belief that follows signal `z` into `chances`, by place within the signal's group."""
    for i, s_next in enumerate(signals.members[span(signals, signals.group_of_signal[z])]):
        chance = prediction.predicted[s_next]
        chances[i] = chance * likelihood(signals, a, s_next, z) / prediction.evidence[z] if chance else 0.0


def posterior(signals: Signals, prediction: Forecast, a: int, z: int) -> Belief:
    slots = members(signals, signals.group_of_signal[z])
    belief = Belief(slots, np.zeros(len(slots)))
    condition(signals, prediction, a, z, belief.chances)
    return belief


def forecast(dynamics: Dynamics, signals: Signals, belief: Belief | None = None, a: int = START) -> Forecast:
    prediction = Forecast.blank(signals)
    predict(dynamics, signals, *(belief or (prediction.reached, prediction.predicted)), a, prediction)
    return prediction
