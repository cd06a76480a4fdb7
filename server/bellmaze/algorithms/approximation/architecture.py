"""A network's shape: how its weights lie in one array, how they start, and which are kept through an edit."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.approximation.features import Features
from bellmaze.algorithms.approximation.network import Net, evaluate_layer
from bellmaze.algorithms.core.agent import STATUS
from bellmaze.algorithms.core.arrays import Counts, Records
from bellmaze.errors import InputError
from bellmaze.world.model import Floats, Ints

MAX_WEIGHTS = 4_000_000
EVALUATION_BATCH = 64


class Weights(NamedTuple):
    """All that one function has learned."""

    current: Floats  # the later layers, and then the first layer's row for each feature
    previous: Floats  # each part as it was before the last step that changed it
    changed_at: Counts  # see `Net`


def largest_change(changes: Floats) -> Floats:
    """[N] Of the changes to each state's outputs, the one that is farthest from 0."""
    return np.take_along_axis(changes, np.abs(changes).argmax(axis=1, keepdims=True), axis=1)[:, 0]


def count_weights(n_features: int, widths: Sequence[int]) -> int:
    return n_features * widths[0] + sum((ins + 1) * outs for ins, outs in pairwise(widths))


class Architecture:
    def __init__(
        self, features: Features, hidden: Sequence[int], outputs: Sequence[str], bound: float
    ) -> None:
        self.features = features
        self.outputs = tuple(outputs)
        self.bound = bound
        self.widths = np.array([*hidden, len(outputs)], np.int32)
        self.deep = bool(hidden)
        self._widest = int(self.widths.max())
        self._dense = count_weights(0, self.widths.tolist())  # the weights after the first layer
        self.size = count_weights(features.size, self.widths.tolist())
        if self.size > MAX_WEIGHTS:
            raise InputError(
                f"features: with {features.size:,} {features.kind} features the model has {self.size:,} "
                f"weights, and the limit is {MAX_WEIGHTS:,}. Choose wider tiles, or a narrower first layer"
            )

    def split(self, w: Floats) -> tuple[Floats, Floats]:
        """The first layer's rows, and the rest."""
        return w[self._dense :].reshape(self.features.size, -1), w[: self._dense]

    def initial_weights(self, level: float, rng: np.random.Generator) -> Weights:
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

    def bind(self, weights: Weights, status: Records, batch_size: int = 1) -> Net:
        """A net that works on these weights in place."""
        rows, dense = self.split(weights.current)
        previous_rows, previous_dense = self.split(weights.previous)
        activations, deltas = np.empty((2, len(self.widths), batch_size * self._widest))
        n_outputs = batch_size * len(self.outputs)
        return Net(
            x=self.features.inputs,
            widths=self.widths,
            rows=rows,
            dense=dense,
            previous_rows=previous_rows,
            previous_dense=previous_dense,
            changed_at=weights.changed_at,
            status=status,
            bound=self.bound,
            states=np.zeros(batch_size, np.int32),
            activations=activations,
            deltas=deltas,
            out=activations[-1, :n_outputs].reshape(batch_size, -1),
            error=deltas[-1, :n_outputs].reshape(batch_size, -1),
            gradient=np.empty(self._dense),
            weights_read=np.zeros(1, np.int64),
        )

    def detached(self, w: Floats) -> Net:
        """A net on `w` that is part of no run."""
        weights = Weights(w, np.empty(self.size), np.zeros(1 + self.features.size, np.int64))
        return self.bind(weights, np.zeros(1, STATUS), EVALUATION_BATCH)

    def evaluate(
        self, w: Floats, states: Ints | None = None, layer: int = -1, unit: int | None = None
    ) -> Floats:
        """[states, units] By default, all outputs in all agent states; or else a hidden layer or unit."""
        if states is None:
            states = np.arange(self.features.n_states, dtype=np.int32)
        units = np.arange(self.widths[layer], dtype=np.int32) if unit is None else np.array([unit], np.int32)
        table = np.empty((len(states), len(units)))
        evaluate_layer(self.detached(w), states, layer % len(self.widths), units, table)
        return table

    def locate(self, unit: int) -> tuple[int, int]:
        """The layer of a hidden unit, counted over all of them, and its place there."""
        ends = np.cumsum(self.widths)
        layer = int(np.searchsorted(ends, unit, "right"))
        return layer, unit - int(ends[layer] - self.widths[layer])

    def previous(self, weights: Weights) -> Floats:
        """The weights as they stood before the last step that changed them."""
        w = weights.current.copy()
        written = weights.changed_at == weights.changed_at.max(initial=0)
        rows, dense = self.split(w)
        previous_rows, previous_dense = self.split(weights.previous)
        rows[written[1:]] = previous_rows[written[1:]]
        if written[0]:
            dense[:] = previous_dense
        return w

    def carry(
        self, w: Floats, feature_sources: Ints, output_sources: Ints, new: "Architecture", into: Floats
    ) -> None:
        """Copies weights, given where each feature and each output of `new` comes from, or −1."""
        rows, dense = self.split(w)
        new_rows, new_dense = new.split(into)
        features = feature_sources[feature_sources >= 0]
        new_features = feature_sources >= 0
        outputs = output_sources[output_sources >= 0]
        new_outputs = output_sources >= 0
        if not self.deep:
            new_rows[np.ix_(new_features, new_outputs)] = rows[np.ix_(features, outputs)]
            return
        new_rows[new_features] = rows[features]
        n_inputs = self.widths[-2] + 1  # of the last layer, whose biases are one more row
        inner = len(dense) - n_inputs * len(self.outputs)
        new_dense[:inner] = dense[:inner]
        new_dense[inner:].reshape(n_inputs, -1)[:, new_outputs] = dense[inner:].reshape(n_inputs, -1)[
            :, outputs
        ]
