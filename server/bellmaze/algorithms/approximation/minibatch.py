"""One step of SGD or Adam on the mean squared error of a batch of targets."""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.approximation.architecture import Architecture
from bellmaze.algorithms.approximation.inputs import feature, n_active
from bellmaze.algorithms.approximation.network import Net, add, backward, forward, set_aside
from bellmaze.algorithms.core.agent import Records
from bellmaze.algorithms.core.rng import natural
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Floats, Ints

# Adam's constants, from Kingma and Ba (2015).
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8
NEGLIGIBLE = 1e-60  # the moments of an idle weight decay into denormal numbers, which are slow


class Optimiser(NamedTuple):
    mean_rows: Floats  # Adam's running mean of the gradient, laid out as the weights are
    mean_dense: Floats
    square_rows: Floats  # and of its square
    square_dense: Floats
    # Room for one step. Between steps, `gradient` and `line` are 0.
    gradient: Floats  # by the rows of the features in the batch
    written: Ints  # the feature of each line of `gradient`
    line: Ints  # [F] a feature's line of `gradient`, counted from 1
    place: Ints  # [N] where a state is in the batch, if it is

    @classmethod
    def of(cls, net: Net, model: Architecture, moments: Floats) -> "Optimiser":
        """`moments` is [2, weights]."""
        x, (mean, square) = model.features, moments
        lines = min(x.size, len(net.states) * net.x.histories.shape[1] * (net.x.index.shape[1] + 1))
        written, line, place = (np.zeros(length, np.int32) for length in (lines, x.size, x.n_states))
        gradient = np.zeros((lines, model.widths[0]))
        return cls(*model.split(mean), *model.split(square), gradient, written, line, place)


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
    n = natural(0)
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
    if adam_step:
        alpha *= np.sqrt(1 - BETA_2 ** float(adam_step)) / (1 - BETA_1 ** float(adam_step))
    _apply(net, optimiser, _gather(net, optimiser, n), alpha, adam_step > 0)
    return loss


@inline
def _gather(net: Net, optimiser: Optimiser, n: int) -> int:
    """Sums the gradient by the first layer's rows. Returns how many have one."""
    width, lines = net.rows.shape[1], 0
    for i in range(n):
        for k in range(n_active(net.x)):
            f, x = feature(net.x, net.states[i], k)
            if not optimiser.line[f]:
                optimiser.written[lines] = f
                lines = optimiser.line[f] = lines + 1
            add(optimiser.gradient[optimiser.line[f] - 1], x, net.slopes[0, i * width : (i + 1) * width])
    return lines


@inline
def _apply(net: Net, optimiser: Optimiser, lines: int, alpha: float, adam: bool) -> None:
    for line in range(lines):
        f = optimiser.written[line]
        optimiser.line[f] = 0
        set_aside(net, 1 + f, net.rows[f], net.old_rows[f])
        mean, square = optimiser.mean_rows[f], optimiser.square_rows[f]
        _move(net.rows[f], optimiser.gradient[line], mean, square, alpha, adam)
    set_aside(net, 0, net.dense, net.old_dense)
    _move(net.dense, net.gradient, optimiser.mean_dense, optimiser.square_dense, alpha, adam)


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
