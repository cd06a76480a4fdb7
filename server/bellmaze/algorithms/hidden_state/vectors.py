"""The value of beliefs as the upper surface of α-vectors: V(b) = max Σ b(s) α(s).

A vector holds, for each state of one group, the value of following one plan from there.
"""

from itertools import chain
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from bellmaze.algorithms.hidden_state.beliefs import Forecast, foresee, readings
from bellmaze.algorithms.hidden_state.signals import Signals
from bellmaze.exact import evaluate_model
from bellmaze.jit import kernel
from bellmaze.progress import report
from bellmaze.world.model import Dynamics, Floats, Ints, Model
from bellmaze.world.tables import uniform

# Stands for an unbounded value, which only γ = 1 has. Unlike ∞, it fades once a plan finds a way out.
ENDLESS = 1e60


class Vectors(NamedTuple):
    alpha: Floats  # [S, M] column j of a group's states is that group's vector j
    sizes: Ints  # [G] vectors of each group


class Bench(NamedTuple):
    """Room for the working of one backup."""

    scores: Floats  # [Z, M] each vector's worth to the belief that follows a signal, times its chance
    pick: Ints  # [Z] the best of them
    vector: Floats  # [S]

    @classmethod
    def blank(cls, signals: Signals, vectors: Vectors) -> Self:
        (slots, columns), heard = vectors.alpha.shape, len(signals.observation)
        return cls(np.empty((heard, columns)), np.zeros(heard, np.int32), np.empty(slots))


_simple_plans: WeakKeyDictionary[Model, Floats] = WeakKeyDictionary()


def simple_plans(model: Model) -> Floats:
    """[1 + A, S] The values of plans that need no sight: to act at random, or to keep to one action."""
    if model not in _simple_plans:
        random, only = uniform(model.allowed), np.eye(len(model.actions))
        blind = (np.where(model.allowed[:, [a]], only[a], random) for a in range(len(only)))
        values: list[Floats] = []
        for policy in chain([random], blind):
            report("Valuing the first plans", len(values) / (1 + len(only)))
            values.append(evaluate_model(model, policy).values)
        _simple_plans[model] = np.nan_to_num(values, nan=-ENDLESS, neginf=-ENDLESS, posinf=ENDLESS)
    return _simple_plans[model]


def unbounded(values: Floats | float) -> Floats:
    """With ∞ in place of whatever holds a share of `ENDLESS`."""
    return np.where(np.abs(values) > ENDLESS**0.5, np.copysign(np.inf, values), values)


@kernel
def look_ahead(
    rules: Dynamics,
    signals: Signals,
    vectors: Vectors,
    slots: Ints,
    chances: Floats,
    a: int,
    then: Forecast,
    bench: Bench,
) -> tuple[float, float]:
    """The expected reward of `a`, and Σ P(z | b, a) V(b′). Picks the best vector for each signal."""
    for z in then.heard[: then.counts[1]]:
        bench.pick[z] = 0
    reward, ahead = foresee(rules, signals, slots, chances, a, then), 0.0
    for z in then.heard[: then.counts[1]]:
        bench.scores[z, : vectors.sizes[signals.group_of_signal[z]]] = 0
    for s_next in then.reached[: then.counts[0]]:
        begin, end = readings(signals, a, s_next)
        for e in range(begin, end):
            chance = then.predicted[s_next] * signals.prob[e]
            scores, alpha = bench.scores[signals.signal[e]], vectors.alpha[s_next]
            for j in range(vectors.sizes[signals.group[s_next]]):
                scores[j] += chance * alpha[j]
    for z in then.heard[: then.counts[1]]:
        scores, best = bench.scores[z], -np.inf
        for j in range(vectors.sizes[signals.group_of_signal[z]]):
            if scores[j] > best:
                best, bench.pick[z] = scores[j], j
        ahead += best
    return reward, ahead


@kernel
def write_plan(
    rules: Dynamics, signals: Signals, vectors: Vectors, slots: Ints, a: int, column: int, bench: Bench
) -> None:
    """Stores the vector of this plan: take `a`, then follow what `look_ahead` picked for the signal."""
    for s in slots:
        pair, total = s * rules.legal.shape[1] + a, 0.0
        for k in range(rules.first[pair], rules.first[pair + 1]):
            begin, end = readings(signals, a, rules.next[k])
            ahead = 0.0
            for e in range(begin, end):
                ahead += signals.prob[e] * vectors.alpha[rules.next[k], bench.pick[signals.signal[e]]]
            total += rules.prob[k] * (rules.reward[k] + rules.gamma * ahead)
        bench.vector[s] = total
    for s in slots:
        vectors.alpha[s, column] = bench.vector[s]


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
