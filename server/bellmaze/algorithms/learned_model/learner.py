"""What Dyna-Q and prioritized sweeping share on the Python side: parameters, tables and live edits."""

from typing import Annotated

import numpy as np
from pydantic import Field

from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.arrays import NONE, Tables, grown
from bellmaze.algorithms.core.parameters import Alpha, Epsilon, Exploring, InitialValue, Knob
from bellmaze.algorithms.core.space import Space, carry
from bellmaze.algorithms.core.tabular import ActionValueLearner, QTable, initial_q
from bellmaze.algorithms.learned_model.model import LearnedModel, empty_model, known_outcomes, relink
from bellmaze.world.document import Count, Reward
from bellmaze.world.model import Ints

PlanningSteps = Annotated[
    Count,
    Field(le=10_000),
    Knob("n", "planning steps", "Imagined updates after each real step.", (0, 100, 1), main=True),
]


class Planning(Exploring):
    alpha: Alpha = 0.25
    epsilon: Epsilon = 0.2  # planning soon settles on one route, so it needs more exploration
    planning_steps: PlanningSteps = 10
    kappa: Annotated[
        Reward,
        Field(ge=0),
        Knob(
            "κ",
            "Dyna-Q+ bonus",
            "Planning adds κ√(steps since a move was tried) to its reward.",
            (0, 0.01, 0.0001),
            main=True,
        ),
    ] = 0
    initial_value: InitialValue = 0


class ModelTables(QTable):
    model: LearnedModel


class ModelLearner(ActionValueLearner):
    """A learner with the parameters of `Planning`."""

    off_policy = True
    tables: ModelTables

    def allocate(self) -> ModelTables:
        Q = initial_q(self.setting)
        return ModelTables(Q=Q, model=empty_model(*Q.shape))

    def most_updates(self) -> int:
        return 1 + int(self.setting.parameters.planning_steps)

    def grow_buffers(self) -> None:
        model = self.tables.model
        if len(known_outcomes(model)) + 1 == len(model.outcomes):
            self.tables.model = model._replace(outcomes=grown(model.outcomes, 2 * len(model.outcomes)))
        super().grow_buffers()

    def regroup_actions(self, old: Setting, new: Setting, columns: Ints) -> None:
        """Planning draws its states by their order, which therefore stays."""
        model = self.tables.model
        met = model.states[: model.sizes[0]["states"]]
        super().regroup_actions(old, new, columns)
        if new.space.observations is None:
            self.tables.model.states[: len(met)] = met

    def transfer(self, old_tables: Tables, old_space: Space) -> None:
        """A pair is forgotten if a state that it led to is gone."""
        super().transfer(old_tables, old_space)
        assert isinstance(old_tables, ModelTables)
        old = old_tables.model
        model = self.tables.model._replace(outcomes=np.zeros_like(old.outcomes))
        self.tables.model = model
        for name in "pairs", "legal", "planned":
            carry(getattr(old, name), old_space, getattr(model, name), self.space)

        rows = old_space.places_in(self.space)
        columns = old_space.actions_in(self.space)
        outcomes = known_outcomes(old).copy()
        outcomes["a"] = columns[outcomes["s"], outcomes["a"]]
        outcomes["s"] = rows[outcomes["s"]]
        outcomes["s_next"] = rows[outcomes["s_next"]]
        outcomes = outcomes[(outcomes["s"] != NONE) & (outcomes["a"] != NONE) & (outcomes["prob"] > 0)]

        lost = outcomes[outcomes["s_next"] == NONE]
        model.pairs[lost["s"], lost["a"]] = 0
        model.pairs["first"] = 0
        relink(model, self.tables.Q, outcomes[model.pairs["tries"][outcomes["s"], outcomes["a"]] > 0])
        tried = np.flatnonzero(model.pairs["tries"].any(axis=1))
        model.states[: len(tried)] = tried
        model.sizes["states"] = len(tried)
