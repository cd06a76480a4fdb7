"""What the planners over beliefs share: the value of the first belief, and what they show of it."""

from abc import abstractmethod
from typing import Any

import numpy as np

from bellmaze.algorithms.core.planner import Planner
from bellmaze.algorithms.display.exhibits import Exhibit, Facts, Focus, Plot, Series, float32s
from bellmaze.algorithms.hidden_state.beliefs import Belief
from bellmaze.algorithms.hidden_state.signals import Signals, signals_of, widest
from bellmaze.notation import number
from bellmaze.world.model import Floats
from bellmaze.world.tables import plain_number


class BeliefPlanner(Planner):
    """Its values and arrows are those of an agent that is sure of its state, for the moment."""

    has_behaviour = False

    @property
    def signals(self) -> Signals:
        return signals_of(self.setting.model)

    @property
    def in_fog(self) -> bool:
        """Whether any two states can be mistaken for each other."""
        return widest(self.signals) > 1

    @property
    @abstractmethod
    def start_value(self) -> float:
        """The value of the belief with which an episode begins, averaged over what is seen first."""

    @abstractmethod
    def q_of_belief(self, belief: Belief) -> Floats:
        """[A] Q(b, a). It means nothing for an action that is not on offer."""

    def facts(self) -> list[tuple[str, str]]:
        return [("Value of the starting belief", number(self.start_value))]

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        caption = "The board shows each state's value to an agent that is sure of being there."
        facts = Facts(title="The plan", caption=caption, facts=self.facts())
        return [self._between_two(), facts] if np.array_equal(self.signals.bounds, [0, 2]) else [facts]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"start_value": plain_number(self.start_value)}

    def _between_two(self) -> Plot:
        """With two states, all beliefs lie on a line."""
        model, slots, x = self.setting.model, self.signals.members, np.linspace(0, 1, 101)
        q = np.array([self.q_of_belief(Belief(slots, np.array([1 - p, p]))) for p in x])
        return Plot(
            title="Each action's value, by belief",
            caption="The agent takes whichever action is on top.",
            x_label=f"belief in {model.name(slots[1])}",
            y_label="Q(b, a)",
            series=[
                Series(name=model.actions[a], x=float32s(x), y=float32s(q[:, a]))
                for a in np.flatnonzero(model.allowed[slots[0]])
            ],
        )
