"""What the planners over beliefs share."""

from abc import abstractmethod
from typing import Any

from bellmaze.algorithms.core.planner import Planner
from bellmaze.algorithms.hidden_state.beliefs import Belief
from bellmaze.algorithms.hidden_state.signals import Signals, signals_of, widest
from bellmaze.world.model import Floats
from bellmaze.world.tables import plain_number


class BeliefPlanner(Planner):
    """`values` and `policy` are those of the beliefs that are sure of one state."""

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

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"start_value": plain_number(self.start_value)}
