"""Learners that keep a table: of action values, or of state values."""

from typing import ClassVar

import numpy as np

from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.arrays import Tables
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.lookahead import LookingAhead
from bellmaze.world.model import Floats


class QTable(Tables):
    Q: Floats  # [N, A]


class VTable(Tables):
    V: Floats  # [N]


def initial_q(setting: Setting) -> Floats:
    """[N, A] The parameter `initial_value` throughout."""
    return np.full((setting.space.size, len(setting.space.actions)), setting.packed["initial_value"])


def initial_v(setting: Setting) -> Floats:
    """[N] The parameter `initial_value` throughout."""
    return np.full(setting.space.size, setting.packed["initial_value"])


class ActionValueLearner(Learner):
    learned: ClassVar[tuple[str, ...]] = ("Q",)
    tables: QTable

    def allocate(self) -> QTable:
        return QTable(Q=initial_q(self.setting))

    def q(self) -> Floats:
        return np.where(self.space.allowed, self.tables.Q, 0.0)


class StateValueLearner(LookingAhead):
    learned: ClassVar[tuple[str, ...]] = ("V",)
    tables: VTable

    def allocate(self) -> VTable:
        return VTable(V=initial_v(self.setting))

    def values(self) -> Floats:
        return np.where(self.space.acting, self.tables.V, 0.0)

    def next_values(self) -> Floats:
        """With `memory`, a history that was never met reads the blank row, which has the initial value."""
        return self.tables.V
