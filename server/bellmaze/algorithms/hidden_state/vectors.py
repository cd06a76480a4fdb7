"""The value of beliefs as the upper surface of α-vectors: V(b) = max Σ b(s) α(s).

A vector holds, for each state of one group, the value of following one plan from there.
"""

from itertools import chain
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from bellmaze.algorithms.hidden_state.beliefs import Forecast, predict, readings
from bellmaze.algorithms.hidden_state.signals import Signals
from bellmaze.exact import evaluate_model
from bellmaze.jit import kernel
from bellmaze.progress import report
from bellmaze.world.model import Dynamics, Floats, Ints, Model
from bellmaze.world.tables import uniform

# Stands for an unbounded value, which only γ = 1 has. Unlike ∞, a small probability can shrink it.
ENDLESS = 1e60


class Vectors(NamedTuple):
    alpha: Floats  # [S, M] column j of a group's states is that group's vector j
    sizes: Ints  # [G] vectors of each group


class Workspace(NamedTuple):
    """Scratch space for one backup."""

    scores: Floats  # [Z, M] each vector's value for the belief that follows a signal, times its chance
    pick: Ints  # [Z] the best of them
    vector: Floats  # [S]

    @classmethod
    def blank(cls, signals: Signals, vectors: Vectors) -> Self:
        n_slots, n_vectors = vectors.alpha.shape
        n_signals = len(signals.observation)
        return cls(np.empty((n_signals, n_vectors)), np.zeros(n_signals, np.int32), np.empty(n_slots))


_blind_plans: WeakKeyDictionary[Model, Floats] = WeakKeyDictionary()


def blind_plans(model: Model) -> Floats:
    """[1 + A, S] The values of plans that ignore observations: to act at random, or to keep to one action."""
    if model not in _blind_plans:
        random = uniform(model.allowed)
        only = np.eye(len(model.actions))
        blind = (np.where(model.allowed[:, [a]], only[a], random) for a in range(len(only)))
        values: list[Floats] = []
        for policy in chain([random], blind):
            report("Valuing the first plans", len(values) / (1 + len(only)))
            values.append(evaluate_model(model, policy).values)
        _blind_plans[model] = np.nan_to_num(values, nan=-ENDLESS, neginf=-ENDLESS, posinf=ENDLESS)
    return _blind_plans[model]


def unbounded(values: Floats | float) -> Floats:
    """With ∞ in place of whatever holds a share of `ENDLESS`."""
    return np.where(np.abs(values) > ENDLESS**0.5, np.copysign(np.inf, values), values)


@kernel
def look_ahead(
    dynamics: Dynamics,
    signals: Signals,
    vectors: Vectors,
    slots: Ints,
    chances: Floats,
    a: int,
    prediction: Forecast,
    workspace: Workspace,
) -> tuple[float, float]:
    """The expected reward of `a`, and Σ P(z | b, a) V(b′). Picks the best vector for each signal."""
    for z in prediction.possible[: prediction.counts[1]]:
        workspace.pick[z] = 0
    reward = predict(dynamics, signals, slots, chances, a, prediction)
    v_next = 0.0
    for z in prediction.possible[: prediction.counts[1]]:
        workspace.scores[z, : vectors.sizes[signals.group_of_signal[z]]] = 0
    for s_next in prediction.reached[: prediction.counts[0]]:
        begin, end = readings(signals, a, s_next)
        for e in range(begin, end):
            chance = prediction.predicted[s_next] * signals.prob[e]
            scores = workspace.scores[signals.signal[e]]
            alpha = vectors.alpha[s_next]
            for j in range(vectors.sizes[signals.group[s_next]]):
                scores[j] += chance * alpha[j]
    for z in prediction.possible[: prediction.counts[1]]:
        scores = workspace.scores[z]
        best = -np.inf
        for j in range(vectors.sizes[signals.group_of_signal[z]]):
            if scores[j] > best:
                best = scores[j]
                workspace.pick[z] = j
        v_next += best
    return reward, v_next


@kernel
def write_plan(
    dynamics: Dynamics,
    signals: Signals,
    vectors: Vectors,
    slots: Ints,
    a: int,
    column: int,
    workspace: Workspace,
) -> None:
    """Stores the vector of this plan: take `a`, then follow what `look_ahead` picked for the signal."""
    for s in slots:
        pair = s * dynamics.legal.shape[1] + a
        total = 0.0
        for k in range(dynamics.first[pair], dynamics.first[pair + 1]):
            begin, end = readings(signals, a, dynamics.next[k])
            v_next = 0.0
            for e in range(begin, end):
                v_next += signals.prob[e] * vectors.alpha[dynamics.next[k], workspace.pick[signals.signal[e]]]
            total += dynamics.prob[k] * (dynamics.reward[k] + dynamics.gamma * v_next)
        workspace.vector[s] = total
    for s in slots:
        vectors.alpha[s, column] = workspace.vector[s]


@kernel
def value(vectors: Vectors, g: int, slots: Ints, chances: Floats) -> float:
    """V(b) of a belief in group `g`."""
    best = -np.inf
    for j in range(vectors.sizes[g]):
        total = 0.0
        for i, s in enumerate(slots):
            if chances[i]:
                total += chances[i] * vectors.alpha[s, j]
        best = max(best, total)
    return best
