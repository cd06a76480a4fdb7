"""Weights inside a kernel: a network of rectified units, which with no hidden layer is a linear model.

The first layer has one row of weights for each feature, and only the rows of a state's active features
are read or written. So the cost of a step does not depend on how many states there are.
"""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.approximation.inputs import Inputs, feature, n_active
from bellmaze.algorithms.approximation.products import product, transposed_product
from bellmaze.algorithms.core.arrays import Counts, Records, unsigned
from bellmaze.jit import compiled, inline, kernel, view
from bellmaze.progress import report
from bellmaze.world.model import Floats, Ints

WEIGHTS_PER_REPORT = 2**24  # which take some milliseconds to read


class Net(NamedTuple):
    """Views of one function's weights, and scratch space for a batch of B states. F counts the features."""

    x: Inputs
    widths: Ints  # of the hidden layers, then of the output
    rows: Floats  # [F, widths[0]] the first layer's weights
    dense: Floats  # each later layer's matrix, and then its biases
    # A step keeps a copy of the weights that it changes, so that its updates can be shown one by one.
    previous_rows: Floats
    previous_dense: Floats
    changed_at: Counts  # [1 + F] the step that last changed `dense`, and each row
    status: Records  # the agent's
    bound: float  # an output beyond this has diverged
    states: Ints  # [B]
    activations: Floats  # [layers, B × width]
    deltas: Floats  # [layers, B × width] the derivatives by each unit's input
    out: Floats  # [B, outputs] a view of the last layer of `activations`
    error: Floats  # [B, outputs] a view of the last layer of `deltas`
    gradient: Floats  # by the weights in `dense`
    weights_read: Counts  # [1] since the last report of progress


@view
def outputs(net: Net, s: int) -> Floats:
    """The forward pass for one state. The result is a view, which the next pass overwrites."""
    net.states[0] = s
    forward(net, 1)
    row: Floats = net.out[0]
    return row


@inline
def state_value(net: Net, s: int) -> float:
    """v̂(s), of a net with one output."""
    return float(outputs(net, s)[0])


@inline
def ascend_output(net: Net, column: int, step: float) -> None:
    """w ← w + step × ∇(one output), in the state of the last forward pass."""
    for j in range(net.error.shape[1]):
        net.error[0, j] = j == column
    gradient_step(net, step)


@inline
def _count_work(net: Net, n: int) -> None:
    """Reports now and then, so that any long loop of passes through a net can be interrupted."""
    net.weights_read[0] += n * (len(net.dense) + n_active(net.x) * net.rows.shape[1])
    if net.weights_read[0] > WEIGHTS_PER_REPORT:
        net.weights_read[0] = 0
        report("Going through the weights")


@inline
def forward(net: Net, n: int) -> None:
    """Fills `out` for the first `n` of `states`. An output past the bound is held there and stops the run."""
    _count_work(net, n)
    width = net.rows.shape[1]
    for i in range(n):
        s = unsigned(net.states[i])
        first = net.activations[0, i * width : (i + 1) * width]
        for j in range(width):
            first[j] = 0.0
        for k in range(n_active(net.x)):
            f, x = feature(net.x, s, k)
            add(first, x, net.rows[f])
    if len(net.widths) > 1:
        _forward(net.widths, net.dense, net.activations, unsigned(n))
    for i in range(n):
        for j in range(net.out.shape[1]):
            if not abs(net.out[i, j]) < net.bound:
                net.out[i, j] = -net.bound if net.out[i, j] < 0 else net.bound
                net.status[0].diverged = 1
                net.status[0].stop_step = 0


@compiled
def _forward(widths: Ints, dense: Floats, activations: Floats, n: int) -> None:
    at = 0
    for layer in range(len(widths) - 1):
        ins = widths[layer]
        outs = widths[layer + 1]
        h = activations[layer, : n * ins]
        z = activations[layer + 1, : n * outs].reshape(n, outs)
        for j in range(len(h)):
            h[j] = h[j] if h[j] > 0 else 0.0
        product(h.reshape(n, ins), dense[at : at + ins * outs].reshape(ins, outs), z)
        at += ins * outs
        bias = dense[at : at + outs]
        for i in range(n):
            for j in range(outs):
                z[i, j] += bias[j]
        at += outs


@inline
def backward(net: Net, n: int) -> None:
    """Backpropagation after `forward`. It fills `gradient` and `deltas` with derivatives of Σ error × out."""
    if len(net.widths) > 1:
        _backward(net.widths, net.dense, net.activations, net.deltas, net.gradient, unsigned(n))


@compiled
def _backward(
    widths: Ints, dense: Floats, activations: Floats, deltas: Floats, gradient: Floats, n: int
) -> None:
    at = len(dense)
    for layer in range(len(widths) - 2, -1, -1):
        ins = widths[layer]
        outs = widths[layer + 1]
        h = activations[layer, : n * ins]
        below = deltas[layer, : n * ins]
        above = deltas[layer + 1, : n * outs].reshape(n, outs)
        at -= outs
        by_bias = gradient[at : at + outs]
        for j in range(outs):
            by_bias[j] = 0.0
        for i in range(n):
            for j in range(outs):
                by_bias[j] += above[i, j]
        at -= ins * outs
        transposed_product(h.reshape(n, ins), above, gradient[at : at + ins * outs].reshape(ins, outs))
        np.dot(above, dense[at : at + ins * outs].reshape(ins, outs).T, below.reshape(n, ins))
        for j in range(len(h)):
            below[j] = below[j] if h[j] > 0 else 0.0


@inline
def keep_previous(net: Net, part: int, weights: Floats, previous: Floats) -> None:
    """Copies some weights before this step's first change to them. `part` is their place in `changed_at`."""
    if net.changed_at[part] != net.status[0].steps:
        net.changed_at[part] = net.status[0].steps
        for j in range(len(weights)):
            previous[j] = weights[j]


@inline
def gradient_step(net: Net, step: float) -> None:
    """w ← w + step × ∇(error · out), in the state of the last forward pass.

    A network's gradient grows as it learns, so no fixed step size suits it. Its step is therefore divided by
    max(1, ‖∇‖²), where the features count at their full length of 1.
    """
    if net.status[0].diverged:
        return
    s = unsigned(net.states[0])
    deltas = net.deltas[0, : net.rows.shape[1]]
    if len(net.widths) > 1:
        backward(net, 1)
        step /= max(1.0, _squared_norm(net.gradient) + _squared_norm(deltas))
        keep_previous(net, 0, net.dense, net.previous_dense)
        add(net.dense, step, net.gradient)
    for k in range(n_active(net.x)):
        f, x = feature(net.x, s, k)
        keep_previous(net, 1 + f, net.rows[f], net.previous_rows[f])
        add(net.rows[f], step * x, deltas)


@kernel
def repeat_sgd_steps(net: Net, updates: Records) -> None:
    """Makes recorded updates again: w ← w + α [target − v̂] ∇v̂."""
    for update in updates:
        column = max(update.a, 0)
        delta = update.target - outputs(net, update.s)[column]
        ascend_output(net, column, update.alpha * delta)


@inline
def add(total: Floats, factor: float, term: Floats) -> None:
    for j in range(len(total)):
        total[j] += factor * term[j]


@compiled
def _squared_norm(vector: Floats) -> float:
    return float(np.dot(vector, vector))


@kernel
def evaluate_layer(net: Net, states: Ints, layer: int, columns: Ints, into: Floats) -> None:
    """Writes the given units of a layer, for each of `states`, into a row of `into`."""
    for begin in range(0, len(states), len(net.states)):
        n = min(len(net.states), len(states) - begin)
        for i in range(n):
            net.states[i] = states[begin + i]
        forward(net, n)
        for i in range(n):
            for j in range(len(columns)):
                into[begin + i, j] = net.activations[layer, i * net.widths[layer] + columns[j]]
