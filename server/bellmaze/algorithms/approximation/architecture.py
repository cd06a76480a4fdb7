"""A model's shape: how its weights lie in one array, how they start, and how they outlive an edit."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation.features import Features
from bellmaze.algorithms.approximation.network import Net, survey_layer
from bellmaze.algorithms.core.agent import STATUS, Records
from bellmaze.algorithms.core.space import renumbering
from bellmaze.errors import InputError
from bellmaze.world.model import Floats, Ints

MAX_WEIGHTS = 4_000_000
SURVEY_BATCH = 64


class Weights(NamedTuple):
    """All that a model has learned. `now` holds the later layers, and then a row for each feature."""

    now: Floats
    old: Floats
    stamps: NDArray[np.int64]  # see `Net`


def count_weights(n_features: int, widths: Sequence[int]) -> int:
    return n_features * widths[0] + sum((ins + 1) * outs for ins, outs in pairwise(widths))


class Architecture:
    def __init__(
        self, features: Features, hidden: Sequence[int], outputs: Sequence[str], bound: float
    ) -> None:
        self.features, self.outputs, self.bound = features, tuple(outputs), bound
        self.widths = np.array([*hidden, len(outputs)], np.int32)
        self.deep, self._widest = bool(hidden), int(self.widths.max())
        self._dense, self.size = (count_weights(n, self.widths.tolist()) for n in (0, features.size))
        if self.size > MAX_WEIGHTS:
            raise InputError(
                f"features: with {features.size:,} {features.kind} features the model has {self.size:,} "
                f"weights, and the limit is {MAX_WEIGHTS:,}. Choose wider tiles, or a narrower first layer"
            )

    def split(self, w: Floats) -> tuple[Floats, Floats]:
        """The first layer's rows, and the rest."""
        return w[self._dense :].reshape(self.features.size, -1), w[: self._dense]

    def fresh(self, level: float, rng: np.random.Generator) -> Weights:
        """Weights whose outputs are all `level`. Hidden layers are random, and keep a vector's length."""
        w = np.zeros(self.size)
        rows, dense = self.split(w)
        if self.deep:
            at = 0
            for ins, outs in pairwise(self.widths[:-1].tolist()):
                dense[at : at + ins * outs] = rng.normal(0, np.sqrt(2 / outs), ins * outs)
                at += (ins + 1) * outs
            dense[-len(self.outputs) :] = level
            rows[:] = rng.normal(0, np.sqrt(2 / self.widths[0]), rows.shape)
        else:
            rows[:] = level * self.features.level[:, None]
        return Weights(w, np.zeros(self.size), np.full(self.features.size + 1, -1))

    def bind(self, weights: Weights, status: Records, batch: int = 1) -> Net:
        units, slopes = np.empty((2, len(self.widths), batch * self._widest))
        out, error = (
            layers[-1, : batch * len(self.outputs)].reshape(batch, -1) for layers in (units, slopes)
        )
        room = np.zeros(batch, np.int32), units, slopes, out, error, np.empty(self._dense)
        arrays = *self.split(weights.now), *self.split(weights.old), weights.stamps
        return Net._make((self.features.inputs, self.widths, *arrays, status, self.bound, *room))

    def aside(self, w: Floats) -> Net:
        """A net on `w` that is part of no run."""
        spare = Weights(w, np.empty(self.size), np.zeros(1 + self.features.size, np.int64))
        return self.bind(spare, np.zeros(1, STATUS), SURVEY_BATCH)

    def survey(self, w: Floats, states: Ints, layer: int = -1, unit: int | None = None) -> Floats:
        """[states, width] A layer's units, or one of them."""
        columns = (
            np.arange(self.widths[layer], dtype=np.int32) if unit is None else np.array([unit], np.int32)
        )
        table = np.empty((len(states), len(columns)))
        survey_layer(self.aside(w), states, layer % len(self.widths), columns, table)
        return table

    def locate(self, unit: int) -> tuple[int, int]:
        """The layer of a hidden unit, counted over all of them, and its place there."""
        ends = np.cumsum(self.widths)
        layer = int(np.searchsorted(ends, unit, "right"))
        return layer, unit - int(ends[layer] - self.widths[layer])

    def before(self, weights: Weights) -> Floats:
        """The weights as they stood before the last step that changed them."""
        w, written = weights.now.copy(), weights.stamps == weights.stamps.max(initial=0)
        (rows, dense), (old_rows, old_dense) = self.split(w), self.split(weights.old)
        rows[written[1:]] = old_rows[written[1:]]
        if written[0]:
            dense[:] = old_dense
        return w

    def carry(self, w: Floats, places: Ints, new: "Architecture", into: Floats) -> None:
        """Copies the weights whose output the new architecture has too, and whose feature has a place."""
        (rows, dense), (new_rows, new_dense) = self.split(w), new.split(into)
        columns = renumbering(self.outputs, new.outputs)
        features, new_features = places >= 0, places[places >= 0]
        outputs, new_outputs = columns >= 0, columns[columns >= 0]
        if not self.deep:
            new_rows[np.ix_(new_features, new_outputs)] = rows[np.ix_(features, outputs)]
            return
        new_rows[new_features] = rows[features]
        high = self.widths[-2] + 1  # the last matrix, with its biases as one more row
        inner = len(dense) - high * len(self.outputs)
        new_dense[:inner] = dense[:inner]
        new_dense[inner:].reshape(high, -1)[:, new_outputs] = dense[inner:].reshape(high, -1)[:, outputs]
