"""Features as a kernel reads them: a few active ones for each state."""

import math
from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.arrays import unsigned
from bellmaze.jit import compiled, inline
from bellmaze.world.model import Floats, Ints


class Inputs(NamedTuple):
    """The active features of each observation, by number and value. K are active at once.

    With `memory`, an agent state has the features of its latest observation first. A block follows for each
    remembered step, latest first: one feature for each action, and then those of that step's observation.
    """

    index: Ints  # type: ignore[assignment]  # [observations, K]
    value: Floats  # [observations, K]; 0 pads a row
    histories: Ints  # the agent's, or empty
    size: int  # the features of one observation
    n_actions: int


@inline
def n_active(x: Inputs) -> int:
    return int(x.histories.shape[1] * (x.index.shape[1] + 1) - 1)


@inline
def feature(x: Inputs, s: int, k: int) -> tuple[int, float]:
    """The number and the value of the k-th active feature of agent state `s`."""
    if len(x.histories) == 0:
        return unsigned(x.index[s, k]), x.value[s, k]
    memory = x.histories.shape[1] - 1
    lag, own = divmod(k + 1, x.index.shape[1] + 1)
    step = x.histories[s, memory - lag]
    if step < 0:
        return 0, 0.0
    o, a = (step // x.n_actions, step % x.n_actions) if lag else (step, 0)
    begin = lag * (x.size + x.n_actions)
    scale = 1 / math.sqrt(2 * memory + 1)
    if own == 0:
        return unsigned(begin - x.n_actions + a), scale
    return unsigned(begin + x.index[o, own - 1]), scale * x.value[o, own - 1]


@compiled
def active_features(x: Inputs, states: Ints) -> tuple[Ints, Floats]:
    """The numbers and the values of all active features of each state."""
    index = np.empty((len(states), n_active(x)), np.int32)
    value = np.empty((len(states), n_active(x)))
    for i in range(len(states)):
        for k in range(n_active(x)):
            index[i, k], value[i, k] = feature(x, states[i], k)
    return index, value
