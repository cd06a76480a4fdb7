"""Gradients against finite differences, and optimisers against their formulas."""

import numpy as np
import pytest

from bellmaze import Run
from bellmaze.algorithms.approximation.dqn import reduce_loss
from bellmaze.algorithms.approximation.network import repeat_sgd_steps
from bellmaze.algorithms.approximation.optimiser import Optimiser
from bellmaze.algorithms.core.agent import UPDATE

WORLD = {"rows": ["S..#", ".R..", "...G"]}
MODELS = [
    {"approximator": "linear", "features": "radial"},
    {"features": "fourier", "hidden": [5]},
    {"features": "tiles", "hidden": [6, 4, 5], "memory": 2},
]


def scrambled(parameters):
    """A board whose weights are all random, and its model."""
    board = Run(WORLD, "dqn", **parameters).advance(steps=40).timeline.boards[0]
    board.tables.w.current[:] = np.random.default_rng(0).normal(0, 0.7, len(board.tables.w.current))
    return board, board.approximator.architectures["w"]


def differences(function, w):
    return np.array([function(w + h) - function(w - h) for h in 1e-6 * np.eye(len(w))]) / 2e-6


def samples():
    batch = np.zeros(5, UPDATE)
    batch["s"], batch["a"], batch["target"] = [1, 2, 1, 6, 1], [0, 3, 2, 1, 0], [1, -2, 0.5, 3, 4]
    return batch


def half_loss(model, batch):
    states, rows = np.array(batch["s"]), np.arange(len(batch))
    return lambda w: np.mean((batch["target"] - model.evaluate(w, states)[rows, batch["a"]]) ** 2) / 2


@pytest.mark.parametrize("parameters", MODELS)
def test_a_minibatch_steps_down_the_gradient_of_its_loss(parameters):
    (board, model), batch = scrambled(parameters), samples()
    w, net = board.tables.w.current.copy(), board.net(batch_size=len(batch))
    loss = reduce_loss(net, Optimiser.of(net, model, board.tables.moments), batch, 0.1, 0)
    assert loss == pytest.approx(2 * half_loss(model, batch)(w))
    assert board.tables.w.current - w == pytest.approx(
        -0.1 * differences(half_loss(model, batch), w), abs=1e-7
    )


@pytest.mark.parametrize("parameters", MODELS)
def test_one_update_follows_the_gradient_of_its_estimate(parameters):
    (board, model), update = scrambled(parameters), samples()[3:4]
    w, update["alpha"] = board.tables.w.current.copy(), 0.1

    def estimate(w):
        return model.evaluate(w, np.array([6], np.int32))[0, 1]

    repeat_sgd_steps(board.net(), update)
    gradient = differences(estimate, w)
    step = (board.tables.w.current - w) @ gradient / (gradient @ gradient) / (3 - estimate(w))
    assert board.tables.w.current - w == pytest.approx(step * (3 - estimate(w)) * gradient, abs=1e-7)
    assert 0 < step <= 0.1 / max(1, gradient @ gradient) + 1e-9
    assert model.deep or step == pytest.approx(0.1)


def test_adam_is_that_of_kingma_and_ba():
    (board, model), batch = scrambled(MODELS[1]), samples()
    w, net = board.tables.w.current.copy(), board.net(batch_size=len(batch))
    optimiser, m, v = Optimiser.of(net, model, np.zeros((2, len(w)))), 0, 0
    for t in 1, 2, 3:
        g = differences(half_loss(model, batch), w).round(8)
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        w -= 0.01 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        reduce_loss(net, optimiser, batch, 0.01, t)
    assert board.tables.w.current == pytest.approx(w, abs=1e-5)


def test_idle_moments_never_become_denormal():
    moments = (
        Run("lecture-maze", "dqn", hidden=[8, 8]).advance(steps=12_000).timeline.boards[0].tables.moments
    )
    assert np.abs(moments[moments != 0]).min() > 1e-300
