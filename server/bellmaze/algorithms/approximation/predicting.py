"""What the methods share that estimate a fixed policy's state values with weights."""

from weakref import WeakKeyDictionary

import numpy as np

from bellmaze.algorithms.approximation import pictures
from bellmaze.algorithms.approximation.approximating import ValueApproximating
from bellmaze.algorithms.approximation.display import LossDisplay
from bellmaze.algorithms.approximation.parameters import Layered, Step
from bellmaze.algorithms.approximation.surface import error_surface
from bellmaze.algorithms.core.lookahead import LookingAhead
from bellmaze.algorithms.core.parameters import InitialValue, Policy
from bellmaze.algorithms.display.exhibits import Exhibit
from bellmaze.exact import evaluate_model
from bellmaze.world.model import Floats, Model


class Prediction(Layered):
    policy: Policy = "random"
    alpha: Step = 0.05
    initial_value: InitialValue = 0


class Predicting(ValueApproximating, LookingAhead):
    predicts = True

    def values(self) -> Floats:
        return self.state_values()

    def q(self) -> Floats:
        return LookingAhead.q(self)


class PredictionDisplay(LossDisplay):
    def details(self) -> list[Exhibit]:
        """With two weights, the error surface."""
        if self.architectures["w"].size != 2:
            return []
        learner = self.algorithm
        model = learner.setting.model
        exact = _exact_values(model, learner.pi)
        slots = np.flatnonzero(model.acting & np.isfinite(exact))
        if not len(slots):
            return []
        slots = slots[:: 1 + len(slots) // pictures.SMALL]
        states = learner.space.of_slot[slots]
        # States that look alike share their visits. Before the first step, all count equally.
        visits = (learner.state.visits[states] + 1e-3) / np.bincount(states)[states]
        points = learner.tables.log.points
        points = points[points["count"] > 0]
        logged = np.column_stack([points["first"], points["last"]])
        path = np.vstack([learner.initial_weights().current, logged, learner.tables.w.current])
        return [error_surface(learner.approximator.features, states, exact[slots], visits, path)]


_evaluated: WeakKeyDictionary[Model, tuple[Floats, Floats]] = WeakKeyDictionary()


def _exact_values(model: Model, policy: Floats) -> Floats:
    """v_π. The latest of each model is kept, since every frame asks."""
    known = _evaluated.get(model)
    if known is None or not np.array_equal(known[0], policy):
        known = policy, evaluate_model(model, policy).values
        _evaluated[model] = known
    return known[1]
