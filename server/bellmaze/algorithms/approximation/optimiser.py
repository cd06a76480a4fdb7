"""One step of SGD or Adam on a minibatch.

The caller runs `forward_batch`, adds the negative gradient of its loss by each output to `net.error`, and
then calls `optimiser_step`.
"""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.approximation.architecture import Architecture
from bellmaze.algorithms.approximation.inputs import feature, n_active
from bellmaze.algorithms.approximation.network import Net, add, backward, forward, keep_previous
from bellmaze.algorithms.core.arrays import Records, unsigned
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Floats, Ints

# Adam's constants, from Kingma and Ba (2015).
BETA_1 = 0.9
BETA_2 = 0.999
EPSILON = 1e-8
NEGLIGIBLE = 1e-60  # keeps the moments of an idle weight from decaying into denormal numbers, which are slow
SGD = 0  # in place of the number of Adam's step


class Optimiser(NamedTuple):
    # Adam's running means of the gradient and of its square, laid out as the weights are.
    mean_rows: Floats
    mean_dense: Floats
    square_rows: Floats
    square_dense: Floats
    # Scratch for one step. Between steps, `gradient` and `line_of` are 0.
    gradient: Floats  # by the first layer's weights, with a line for each feature in the batch
    feature_of: Ints  # the feature of each line
    line_of: Ints  # [F] each feature's line, counted from 1
    row_of: Ints  # [N] each state's row of `net.out`, if it is in the batch

    @classmethod
    def of(cls, net: Net, architecture: Architecture, moments: Floats) -> "Optimiser":
        """`moments` is [2, weights]."""
        features = architecture.features
        most_active = net.x.histories.shape[1] * (net.x.index.shape[1] + 1)
        lines = min(features.size, len(net.states) * most_active)
        return cls(
            *architecture.split(moments[0]),
            *architecture.split(moments[1]),
            gradient=np.zeros((lines, architecture.widths[0])),
            feature_of=np.zeros(lines, np.int32),
            line_of=np.zeros(features.size, np.int32),
            row_of=np.zeros(features.n_states, np.int32),
        )


@inline
def add_to_batch(net: Net, row_of: Ints, s: int, n: int) -> int:
    """Adds a state to the first `n` of `net.states`, unless it is there. Returns how many there are now."""
    if row_of[s] < n and net.states[row_of[s]] == s:
        return n
    row_of[s] = n
    net.states[n] = s
    return n + 1


@kernel
def forward_batch(net: Net, optimiser: Optimiser, batch: Records) -> int:
    """Evaluates each distinct `s` of the batch and clears its `error`. Returns how many there are."""
    n = unsigned(0)
    for sample in batch:
        n = add_to_batch(net, optimiser.row_of, sample.s, n)
    forward(net, n)
    for i in range(n):
        for j in range(net.error.shape[1]):
            net.error[i, j] = 0.0
    return n


@kernel
def optimiser_step(net: Net, optimiser: Optimiser, n: int, alpha: float, adam_step: int) -> None:
    """Backpropagates the `error` of `n` states and moves the weights. `adam_step` counts from 1, or is SGD.

    Like sparse versions of Adam, it passes over the rows of features that are not in the batch. So its cost
    does not grow with the maze.
    """
    backward(net, n)
    adam = adam_step != SGD
    if adam:
        alpha *= np.sqrt(1 - BETA_2 ** float(adam_step)) / (1 - BETA_1 ** float(adam_step))
    for line in range(_first_layer_gradient(net, optimiser, n)):
        f = optimiser.feature_of[line]
        optimiser.line_of[f] = 0
        keep_previous(net, 1 + f, net.rows[f], net.previous_rows[f])
        _move(
            net.rows[f],
            optimiser.gradient[line],
            optimiser.mean_rows[f],
            optimiser.square_rows[f],
            alpha,
            adam,
        )
        for j in range(net.rows.shape[1]):
            optimiser.gradient[line, j] = 0.0
    keep_previous(net, 0, net.dense, net.previous_dense)
    _move(net.dense, net.gradient, optimiser.mean_dense, optimiser.square_dense, alpha, adam)


@inline
def _first_layer_gradient(net: Net, optimiser: Optimiser, n: int) -> int:
    """Sums `optimiser.gradient` over the batch. Returns how many lines it has."""
    width = net.rows.shape[1]
    lines = 0
    for i in range(n):
        for k in range(n_active(net.x)):
            f, x = feature(net.x, net.states[i], k)
            if not optimiser.line_of[f]:
                optimiser.feature_of[lines] = f
                lines += 1
                optimiser.line_of[f] = lines
            add(optimiser.gradient[optimiser.line_of[f] - 1], x, net.deltas[0, i * width : (i + 1) * width])
    return lines


@kernel
def _move(w: Floats, gradient: Floats, mean: Floats, square: Floats, alpha: float, adam: bool) -> None:
    """`gradient` points downhill."""
    if adam:
        for j in range(len(w)):
            g = gradient[j]
            m = BETA_1 * mean[j] + (1 - BETA_1) * g
            v = BETA_2 * square[j] + (1 - BETA_2) * g * g + NEGLIGIBLE
            mean[j] = m if abs(m) > NEGLIGIBLE else 0.0
            square[j] = v
            w[j] += alpha * m / (np.sqrt(v) + EPSILON)
    else:
        add(w, alpha, gradient)
