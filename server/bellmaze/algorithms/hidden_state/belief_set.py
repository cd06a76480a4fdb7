"""The beliefs that point-based value iteration backs up, and the trial walks on which it finds more."""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.arrays import Records, record, unsigned
from bellmaze.algorithms.core.rng import PLANNING, Streams, randint, random
from bellmaze.algorithms.hidden_state.beliefs import Forecast, condition, predict, span
from bellmaze.algorithms.hidden_state.signals import START, Signals
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Dynamics, Floats, Ints

POINT = record(
    group=np.int32,  # −1 in a row that holds no belief
    column=np.int32,  # of its own vector
    action=np.int32,  # the best at its last backup
    value=np.float64,  # of this belief, by its own vector
)
SEARCH = record(
    used=np.int64,  # rows of `points`
    tried=np.int64,  # beliefs met on walks in this sweep
    rejected=np.int64,  # beliefs met in a row, since the values settled, that were not worth keeping
    acts_sure=np.int64,  # this walk acts as if its likeliest state were sure
    kept=np.int64,  # whether the last backup's vector was stored
)
NEGLIGIBLE = 1e-6  # a walk forgets states less likely than this, which keeps backups short
ALIKE = 1e-9  # beliefs that differ by less are the same
EXPLORING = 0.15  # the probability of a random action on a walk


class BeliefSet(NamedTuple):
    """Row `s` is the belief that is sure of slot `s`, and found ones follow. The last row is the walk's."""

    search: Records  # [1] SEARCH
    streams: Streams
    points: Records  # [N] POINT
    chances: Floats  # [N, the widest group] by place within the group


@kernel
def extend_walk(dynamics: Dynamics, signals: Signals, beliefs: BeliefSet, prediction: Forecast) -> None:
    """Moves the walk's belief one action and one signal on, or back to the start."""
    walk = beliefs.points[-1]
    chances = beliefs.chances[-1]
    streams = beliefs.streams
    slots = signals.members[span(signals, max(walk.group, 0))]
    z = -1
    # The probability that a walk stops here. A walk lasts about twice the horizon, or less in a small world.
    stopping = max(1 - dynamics.gamma, 1 / (20 + 2 * len(signals.members))) / 2
    start = int(np.int64(START))  # as a constant, it would have numba compile `predict` once more
    a = start
    if walk.group >= 0 and random(streams, PLANNING) >= stopping:
        a = unsigned(_choose(dynamics, beliefs, slots))
        predict(dynamics, signals, slots, chances, a, prediction)
        z = _sample_signal(prediction, streams)
    while z < 0:  # a new walk begins
        a = start
        beliefs.search[0].acts_sure = randint(streams, PLANNING, 3) == 0
        predict(dynamics, signals, slots, chances, a, prediction)
        z = _sample_signal(prediction, streams)

    walk.group = signals.group_of_signal[z]
    condition(signals, prediction, a, z, chances)
    size = len(signals.members[span(signals, walk.group)])
    total = 0.0
    for i in range(size):
        chances[i] *= chances[i] >= NEGLIGIBLE
        total += chances[i]
    for i in range(size):
        chances[i] /= total


@inline
def _choose(dynamics: Dynamics, beliefs: BeliefSet, slots: Ints) -> int:
    """The walk's action: a random one, or the best for its belief or for its likeliest state."""
    chances = beliefs.chances[-1]
    likeliest = 0
    for i in range(len(slots)):
        likeliest = i if chances[i] > chances[likeliest] else likeliest
    s = slots[likeliest]
    if random(beliefs.streams, PLANNING) < EXPLORING:
        return int(dynamics.legal[s, randint(beliefs.streams, PLANNING, dynamics.n_legal[s])])
    return int(beliefs.points[s if beliefs.search[0].acts_sure else -1].action)


@inline
def _sample_signal(prediction: Forecast, streams: Streams) -> int:
    """A signal, drawn with its chance, or −1 for the end of the episode."""
    u = random(streams, PLANNING)
    for z in prediction.possible[: prediction.counts[1]]:
        u -= prediction.evidence[z]
        if u < 0:
            return int(z)
    return -1


@kernel
def add_belief(signals: Signals, beliefs: BeliefSet, sizes: Ints) -> int:
    """The row of the walk's belief among the kept ones: a new row, unless it is there already."""
    search = beliefs.search[0]
    g = beliefs.points[-1].group
    size = len(signals.members[span(signals, g)])
    for row in range(search.used):
        if beliefs.points[row].group == g:
            i = 0
            while i < size and abs(beliefs.chances[row, i] - beliefs.chances[-1, i]) < ALIKE:
                i += 1
            if i == size:
                return row
    row = search.used
    beliefs.points[row].group = g
    beliefs.points[row].column = sizes[g]
    for i in range(size):
        beliefs.chances[row, i] = beliefs.chances[-1, i]
    search.used += 1
    sizes[g] += 1
    return int(row)
