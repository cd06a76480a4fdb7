"""Weights inside a kernel: a network of rectified units, which with no hidden layer is a linear model.

The first layer has one row of weights for each feature, and only the rows of a state's active features
are read or written. So the cost of a step does not depend on how many states there are.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation.inputs import Inputs, feature, n_active
from bellmaze.algorithms.core.agent import Agent, Env, Records
from bellmaze.algorithms.core.exploration import choose
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.core.rng import natural
from bellmaze.jit import compiled, inline, kernel
from bellmaze.world.model import Floats, Ints


class Net(NamedTuple):
    """Views of one model's weights, and room to work on a batch of B states."""

    x: Inputs
    widths: Ints  # of the hidden layers, then of the output
    rows: Floats  # [F, widths[0]]
    dense: Floats  # of each later layer, the matrix and then the biases
    # A step sets aside what it is about to overwrite, so that it can be shown and walked through.
    old_rows: Floats
    old_dense: Floats
    stamps: NDArray[np.int64]  # [1 + F] the step that last wrote to `dense`, and to each row
    status: Records  # the agent's
    bound: float  # an output beyond this has diverged
    states: Ints  # [B]
    units: Floats  # by layer, its [B, width] activations in a row
    slopes: Floats  # likewise, the derivatives by each unit's input
    out: Floats  # [B, outputs] the last layer of `units`
    error: Floats  # [B, outputs] the last layer of `slopes`
    gradient: Floats  # by `dense`


@inline
def forward(net: Net, n: int) -> None:
    """Fills `out` for the first `n` of `states`. An output past the bound is held there and stops the run."""
    width = net.rows.shape[1]
    for i in range(n):
        s, first = natural(net.states[i]), net.units[0, i * width : (i + 1) * width]
        for j in range(width):
            first[j] = 0.0
        for k in range(n_active(net.x)):
            f, x = feature(net.x, s, k)
            add(first, x, net.rows[f])
    if len(net.widths) > 1:
        _forward(net.widths, net.dense, net.units, natural(n))
    for i in range(n):
        for j in range(net.out.shape[1]):
            if not abs(net.out[i, j]) < net.bound:
                net.out[i, j] = -net.bound if net.out[i, j] < 0 else net.bound
                net.status[0].diverged, net.status[0].stop_step = 1, 0


@compiled
def _forward(widths: Ints, dense: Floats, units: Floats, n: int) -> None:
    at = 0
    for layer in range(len(widths) - 1):
        ins, outs = widths[layer], widths[layer + 1]
        h, z = units[layer, : n * ins], units[layer + 1, : n * outs].reshape(n, outs)
        for j in range(len(h)):
            h[j] = h[j] if h[j] > 0 else 0.0
        np.dot(h.reshape(n, ins), dense[at : at + ins * outs].reshape(ins, outs), z)
        at += ins * outs
        bias = dense[at : at + outs]
        for i in range(n):
            for j in range(outs):
                z[i, j] += bias[j]
        at += outs


@inline
def backward(net: Net, n: int) -> None:
    """After `forward`, differentiates Σ error × out: by `dense` into `gradient`, by units into `slopes`."""
    if len(net.widths) > 1:
        _backward(net.widths, net.dense, net.units, net.slopes, net.gradient, natural(n))


@compiled
def _backward(widths: Ints, dense: Floats, units: Floats, slopes: Floats, gradient: Floats, n: int) -> None:
    at = len(dense)
    for layer in range(len(widths) - 2, -1, -1):
        ins, outs = widths[layer], widths[layer + 1]
        h, below = units[layer, : n * ins], slopes[layer, : n * ins]
        above = slopes[layer + 1, : n * outs].reshape(n, outs)
        at -= outs
        by_bias = gradient[at : at + outs]
        for j in range(outs):
            by_bias[j] = 0.0
        for i in range(n):
            for j in range(outs):
                by_bias[j] += above[i, j]
        at -= ins * outs
        np.dot(h.reshape(n, ins).T, above, gradient[at : at + ins * outs].reshape(ins, outs))
        np.dot(above, dense[at : at + ins * outs].reshape(ins, outs).T, below.reshape(n, ins))
        for j in range(len(h)):
            below[j] = below[j] if h[j] > 0 else 0.0


@inline
def estimate(net: Net, s: int, column: int) -> float:
    """One output for one state. All its outputs stay in `out[0]` until the next call."""
    net.states[0] = s
    forward(net, 1)
    return float(net.out[0, column])


@inline
def explore(env: Env, agent: Agent, q: Net, p: Record) -> int:
    """`choose` by the action values of a net."""
    estimate(q, agent.status[0].s, 0)
    return choose(env, agent, q.out[0], p)


@inline
def set_aside(net: Net, stamp: int, weights: Floats, old: Floats) -> None:
    """Keeps a copy of weights that this step is about to change for the first time."""
    if net.stamps[stamp] != net.status[0].steps:
        net.stamps[stamp] = net.status[0].steps
        for j in range(len(weights)):
            old[j] = weights[j]


@inline
def climb(net: Net, step: float) -> None:
    """w ← w + step × ∇(error · out), for the state that was estimated last.

    A network's gradient grows as it learns, which no fixed step size suits. So there the step is divided by
    ‖∇‖², taking the features at their full length of 1, once that exceeds 1.
    """
    if net.status[0].diverged:
        return
    s, slopes = natural(net.states[0]), net.slopes[0, : net.rows.shape[1]]
    if len(net.widths) > 1:
        backward(net, 1)
        step /= max(1.0, _square(net.gradient) + _square(slopes))
        set_aside(net, 0, net.dense, net.old_dense)
        add(net.dense, step, net.gradient)
    for k in range(n_active(net.x)):
        f, x = feature(net.x, s, k)
        set_aside(net, 1 + f, net.rows[f], net.old_rows[f])
        add(net.rows[f], step * x, slopes)


@inline
def nudge(net: Net, s: int, column: int, target: float, alpha: float) -> float:
    """Moves one output toward `target`: w ← w + α [target − v̂] ∇v̂. Returns what v̂ was."""
    before = estimate(net, s, column)
    for j in range(net.error.shape[1]):
        net.error[0, j] = j == column
    climb(net, alpha * (target - before))
    return before


@kernel
def renudge(net: Net, journal: Records) -> None:
    """Makes the journal's updates again."""
    for update in journal:
        nudge(net, update.s, max(update.a, 0), update.target, update.alpha)


@inline
def add(total: Floats, factor: float, term: Floats) -> None:
    for j in range(len(total)):
        total[j] += factor * term[j]


@compiled
def _square(vector: Floats) -> float:
    return float(np.dot(vector, vector))


@kernel
def survey_layer(net: Net, states: Ints, layer: int, columns: Ints, into: Floats) -> None:
    """Writes the given units of a layer, for each of `states`, into a row of `into`."""
    for begin in range(0, len(states), len(net.states)):
        n = min(len(net.states), len(states) - begin)
        for i in range(n):
            net.states[i] = states[begin + i]
        forward(net, n)
        for i in range(n):
            for j in range(len(columns)):
                into[begin + i, j] = net.units[layer, i * net.widths[layer] + columns[j]]
