"""The bowl that gradient descent goes down, for a model with two weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation.features import Features
from bellmaze.algorithms.display.exhibits import Axis, Surface, float32s
from bellmaze.world.model import Floats

SIDE = 48
MARGIN = 0.25


def error_surface(x: Features, states: NDArray[Any], exact: Floats, weights: Floats, path: Floats) -> Surface:
    """J(w) = Σ μ(s) [v_π(s) − w · x(s)]², around `path` and the minimum. `weights` give μ."""
    rows = x.matrix(states).toarray()
    mu = weights / weights.sum()
    curvature = rows.T @ (mu[:, None] * rows)
    pull = rows.T @ (mu * exact)
    minimum = np.linalg.lstsq(curvature, pull)[0]
    points = np.vstack([path, minimum])
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    # The axes have one scale, so that the way down is at right angles to the contours.
    half = (0.5 + MARGIN) * (np.ptp(points, axis=0).max() or 1.0)
    ticks = np.linspace(centre - half, centre + half, SIDE)
    offsets = np.stack(np.meshgrid(*ticks.T), axis=-1) - minimum
    heights = mu @ (exact - rows @ minimum) ** 2 + (offsets @ curvature * offsets).sum(axis=-1)
    across, up = (Axis(label=f"w: {x.name(f)}", low=ticks[0, f], high=ticks[-1, f]) for f in range(2))
    return Surface(
        title="J(w)",
        caption="The squared error against the exact values, over the states as visited, and SGD's path.",
        x=across,
        y=up,
        side=SIDE,
        heights=float32s(heights.clip(0, 1e38)),
        path=float32s(path),
        minimum=tuple(minimum),
    )
