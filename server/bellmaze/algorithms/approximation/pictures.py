"""Layers and exhibits that several methods show."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation.features import Features
from bellmaze.algorithms.approximation.training_log import TrainingLog
from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.display import Layer
from bellmaze.algorithms.display.exhibits import Map, Plot, Series, chances, float32s
from bellmaze.world.model import Floats

SMALL = 2_600  # slots. A larger world gets no exhibit whose cost grows with its size


def is_small(space: Space) -> bool:
    return max(space.model.n_slots, space.size) <= SMALL


def nonzero(numbers: NDArray[Any]) -> Floats:
    """NaN, which is not drawn, in place of each 0."""
    return np.where(numbers != 0, numbers, np.nan)


def feature_layers(x: Features, s: int | None, index: int) -> dict[str, Layer]:
    f = index % x.size
    return {
        "feature": Layer(
            "Feature",
            f"The value of one feature, {x.name(f)}, in each state.",
            x.kind in ("coordinates", "two-weights", "fourier"),
            lambda: nonzero(x.matrix() @ np.eye(1, x.size, f)[0]),
        ),
        "shared": Layer(
            "Shared features",
            "x(s) · x(selected cell): how much of a linear update there reaches each state.",
            True,
            lambda: nonzero(np.zeros(x.n_states) if s is None else x.matrix() @ x.matrix([s]).toarray()[0]),
        ),
    }


def count_layer(title: str, about: str, states: NDArray[Any], size: int) -> Layer:
    return Layer(title, about, False, lambda: nonzero(np.bincount(states, minlength=size)))


def small_map(label: str, space: Space, values: NDArray[Any], policy: Floats | None = None) -> Map:
    """`values` and `policy` are by agent state."""
    model = space.model
    return Map(
        label=label,
        values=float32s(np.where(model.acting, values[space.of_slot], np.nan)),
        policy=None if policy is None else chances(policy[space.of_slot] * model.allowed),
    )


def loss_plot(log: TrainingLog) -> Plot:
    points = log.points[log.points["loss"] > 0]
    loss = np.clip(points["loss"] / points["count"], 1e-30, 1e30)  # what four bytes can hold
    return Plot(
        title="Loss",
        caption="The mean of (target − estimate)² at the updates.",
        x_label="step",
        y_label="squared error",
        series=[Series(name="loss", x=float32s(points["step"]), y=float32s(loss))],
        log=True,
    )
