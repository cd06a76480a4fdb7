"""The beliefs that point-based value iteration backs up, and the trial walks on which it finds more."""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.agent import Records, record
from bellmaze.algorithms.core.rng import PLANNING, Streams, below, natural, random
from bellmaze.algorithms.hidden_state.beliefs import Forecast, condition, foresee, span
from bellmaze.algorithms.hidden_state.signals import START, Signals
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Dynamics, Floats, Ints

POINT = record(
    group=np.int32,  # −1 in a row that holds no belief
    column=np.int32,  # of its own vector
    action=np.int32,  # the best at its last backup
    worth=np.float64,  # of its own vector, to it
)
SEARCH = record(
    used=np.int64,  # rows of `points`
    tried=np.int64,  # beliefs met on walks in this sweep
    quiet=np.int64,  # met since the values settled, none of them worth keeping
    hunch=np.int64,  # this walk acts as if its likeliest state were sure
    kept=np.int64,  # whether the last backup's vector was stored
)
FAINT = 1e-6  # a walk forgets states less likely than this, which keeps backups short
ALIKE = 1e-9
EXPLORING = 0.15


class Points(NamedTuple):
    """Row `s` is the belief that is sure of slot `s`, and found ones follow. The last row is the walk's."""

    search: Records  # [1] SEARCH
    streams: Streams
    points: Records  # [N] POINT
    chances: Floats  # [N, the widest group] by place within the group


@kernel
def walk_on(rules: Dynamics, signals: Signals, held: Points, then: Forecast) -> None:
    """Moves the walk's belief one action and one signal on, or back to the start."""
    walk, chances, streams = held.points[-1], held.chances[-1], held.streams
    slots, z = signals.members[span(signals, max(walk.group, 0))], -1
    stopping = max(1 - rules.gamma, 1 / (20 + 2 * len(signals.members))) / 2
    a = start = int(np.int64(START))  # a constant would have `foresee` compiled once more
    if walk.group >= 0 and random(streams, PLANNING) >= stopping:
        a = natural(_choose(rules, held, slots))
        foresee(rules, signals, slots, chances, a, then)
        z = _hear(then, streams)
    while z < 0:
        a, held.search[0].hunch = start, below(streams, PLANNING, 3) == 0
        foresee(rules, signals, slots, chances, a, then)
        z = _hear(then, streams)
    walk.group = signals.group_of_signal[z]
    condition(signals, then, a, z, chances)
    size, total = len(signals.members[span(signals, walk.group)]), 0.0
    for i in range(size):
        chances[i] *= chances[i] >= FAINT
        total += chances[i]
    for i in range(size):
        chances[i] /= total


@inline
def _choose(rules: Dynamics, held: Points, slots: Ints) -> int:
    chances, likeliest = held.chances[-1], 0
    for i in range(len(slots)):
        likeliest = i if chances[i] > chances[likeliest] else likeliest
    s = slots[likeliest]
    if random(held.streams, PLANNING) < EXPLORING:
        return int(rules.legal[s, below(held.streams, PLANNING, rules.n_legal[s])])
    return int(held.points[s if held.search[0].hunch else -1].action)


@inline
def _hear(then: Forecast, streams: Streams) -> int:
    """A signal, drawn with its chance, or −1 for the end of the episode."""
    u = random(streams, PLANNING)
    for z in then.heard[: then.counts[1]]:
        u -= then.evidence[z]
        if u < 0:
            return int(z)
    return -1


@kernel
def adopt(signals: Signals, held: Points, sizes: Ints) -> int:
    """The row of the walk's belief among the kept ones: a new row, unless it is there already."""
    search, g = held.search[0], held.points[-1].group
    size = len(signals.members[span(signals, g)])
    for row in range(search.used):
        if held.points[row].group == g:
            i = 0
            while i < size and abs(held.chances[row, i] - held.chances[-1, i]) < ALIKE:
                i += 1
            if i == size:
                return row
    row = search.used
    held.points[row].group, held.points[row].column = g, sizes[g]
    for i in range(size):
        held.chances[row, i] = held.chances[-1, i]
    search.used += 1
    sizes[g] += 1
    return int(row)
