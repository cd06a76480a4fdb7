"""One step of SGD or Adam on the mean squared error of a batch of targets."""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.approximation.architecture import Architecture
from bellmaze.algorithms.approximation.inputs import feature, n_active
from bellmaze.algorithms.approximation.network import Net, add, backward, forward, set_aside
from bellmaze.algorithms.core.agent import Records
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats, Ints

# Adam's constants, from Kingma and Ba (2015).
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8
NEGLIGIBLE = 1e-60  # the moments of an idle weight decay into denormal numbers, which are slow


class Optimiser(NamedTuple):
    mean_rows: Floats  # Adam's running mean of the gradient, laid out as the weights are
    mean_dense: Floats
    square_rows: Floats  # and of its square
    square_dense: Floats
    gradient: Floats  # by the first layer's rows; 0 between steps
    waiting: Flags  # [F] the rows that have a gradient
    place: Ints  # [N] where a state is in the batch, if it is

    @classmethod
    def of(cls, model: Architecture, moments: Floats) -> "Optimiser":
        """`moments` is [2, weights]."""
        x, (mean, square) = model.features, moments
        room = np.zeros((x.size, model.widths[0])), np.zeros(x.size, np.bool_), np.zeros(x.n_states, np.int32)
        return cls(*model.split(mean), *model.split(square), *room)


@inline
def enlist(net: Net, place: Ints, s: int, n: int) -> int:
    """Adds a state to the `n` of the batch, unless it is there. Returns how many there are now."""
    if place[s] < n and net.states[place[s]] == s:
        return n
    place[s], net.states[n] = n, s
    return n + 1


@kernel
def descend(net: Net, optimiser: Optimiser, batch: Records, alpha: float, adam_step: int) -> float:
    """Moves each `s`, `a` of the batch toward its `target`, and fills in `before`. Returns the loss.

    `adam_step` counts from 1, and 0 asks for plain SGD. Adam passes over the rows of features that are
    not in the batch, as sparse versions of it do, so that its cost does not grow with the maze.
    """
    n = 0
    for sample in batch:
        n = enlist(net, optimiser.place, sample.s, n)
    forward(net, n)
    if net.status[0].diverged:
        return 0.0
    for i in range(n):
        for j in range(net.error.shape[1]):
            net.error[i, j] = 0.0
    loss = 0.0
    for sample in batch:
        i = optimiser.place[sample.s]
        sample.before = net.out[i, sample.a]
        delta = sample.target - sample.before
        net.error[i, sample.a] += delta / len(batch)
        loss += delta * delta / len(batch)
    backward(net, n)

    width = net.rows.shape[1]
    for i in range(n):
        for k in range(n_active(net.x)):
            f, x = feature(net.x, net.states[i], k)
            add(optimiser.gradient[f], x, net.slopes[0, i * width : (i + 1) * width])
            optimiser.waiting[f] = True
    if adam_step:
        alpha *= np.sqrt(1 - BETA_2 ** float(adam_step)) / (1 - BETA_1 ** float(adam_step))
    adam = adam_step > 0
    for i in range(n):
        for k in range(n_active(net.x)):
            f = feature(net.x, net.states[i], k)[0]
            if optimiser.waiting[f]:
                optimiser.waiting[f] = False
                set_aside(net, 1 + f, net.rows[f], net.old_rows[f])
                _move(
                    net.rows[f],
                    optimiser.gradient[f],
                    optimiser.mean_rows[f],
                    optimiser.square_rows[f],
                    alpha,
                    adam,
                )
    set_aside(net, 0, net.dense, net.old_dense)
    _move(net.dense, net.gradient, optimiser.mean_dense, optimiser.square_dense, alpha, adam)
    return loss


@kernel
def _move(w: Floats, gradient: Floats, mean: Floats, square: Floats, alpha: float, adam: bool) -> None:
    """Uses up `gradient`, which points downhill."""
    if adam:
        for j in range(len(w)):
            g = gradient[j]
            m = BETA_1 * mean[j] + (1 - BETA_1) * g
            v = BETA_2 * square[j] + (1 - BETA_2) * g * g + NEGLIGIBLE
            mean[j], square[j] = m if abs(m) > NEGLIGIBLE else 0.0, v
            w[j] += alpha * m / (np.sqrt(v) + EPSILON)
    else:
        add(w, alpha, gradient)
    for j in range(len(w)):
        gradient[j] = 0.0
