"""Learners of state values. Their action values, and so their arrows, come from looking ahead."""

from typing import ClassVar

import numpy as np

from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.lookahead import fill_prospects
from bellmaze.world.model import Flags, Floats


class StateValues(Learner):
    """A learner whose table is `V`."""

    learned: ClassVar[tuple[str, ...]] = ("V",)

    def values(self) -> Floats:
        return np.where(self.setting.space.acting, self.tables.V, 0.0)

    def prospective_values(self) -> Floats:
        """[N] The V(s′) of `q`."""
        return np.asarray(self.tables.V)

    def q(self) -> Floats:
        """The expected r + γ V(s′) under the model, from where each agent state was last met."""
        space = self.setting.space
        q = np.zeros((space.size, len(space.actions)))
        fill_prospects(self.env, self.state, self.prospective_values(), self.slots(), q)
        return q

    def options(self) -> Flags:
        """In fog, only those actions have a value that are legal where the agent state was last met."""
        allowed, slots = self.setting.space.allowed, self.slots()
        if self.setting.space.observations is None:
            return allowed
        legal = self.setting.model.allowed[slots] & allowed & (slots >= 0)[:, None]
        return np.where(legal.any(axis=1, keepdims=True), legal, allowed)
