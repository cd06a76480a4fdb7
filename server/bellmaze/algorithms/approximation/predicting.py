"""What the methods share that estimate a fixed policy's state values with weights."""

import numpy as np

from bellmaze.algorithms.approximation import displays
from bellmaze.algorithms.approximation.approximating import Approximating
from bellmaze.algorithms.approximation.parameters import Layered, Step
from bellmaze.algorithms.approximation.surface import error_surface
from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.parameters import InitialValue, Policy
from bellmaze.algorithms.core.state_values import StateValues
from bellmaze.algorithms.display.exhibits import Exhibit, Focus, Surface
from bellmaze.exact import evaluate_model
from bellmaze.world.model import Floats


class Prediction(Layered):
    policy: Policy = "random"
    alpha: Step = 0.05
    initial_value: InitialValue = 0


class Predicting(Approximating, StateValues):
    predicts = True
    _exact: tuple[Setting, Floats] | None = None

    def values(self) -> Floats:
        return self.state_values()

    def prospective_values(self) -> Floats:
        return self.values()

    def q(self) -> Floats:
        return StateValues.q(self)

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        surface = self._surface() if self.models["w"].size == 2 else []
        return [*super().exhibits(focus), *surface, displays.loss_plot(self.ledger)]

    def _surface(self) -> list[Surface]:
        setting = self.setting
        if self._exact is None or self._exact[0] is not setting:
            self._exact = setting, evaluate_model(setting.model, self.pi).values
        slots = np.flatnonzero(setting.model.acting & np.isfinite(self._exact[1]))
        if not len(slots):
            return []
        slots = slots[:: 1 + len(slots) // displays.SMALL]
        states = setting.space.of_slot[slots]
        # States that look alike share their visits. Before the first step, all count equally.
        weights = (self.state.visits[states] + 1e-3) / np.bincount(states)[states]
        log = self.tables.log[self.tables.log["count"] > 0]
        path = np.vstack([self.fresh().now, np.column_stack([log["first"], log["last"]]), self.tables.w])
        return [error_surface(self.features, states, self._exact[1][slots], weights, path)]
