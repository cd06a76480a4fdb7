"""What a method believes about a world, without how it came to believe it."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from bellmaze.algorithms.core.greedy import greedy
from bellmaze.algorithms.core.space import Space
from bellmaze.world.model import Flags, Floats
from bellmaze.world.tables import by_action, by_state


class Estimates(ABC):
    """A read-only view of values and policies, by agent state. N counts those, and A the actions."""

    has_behaviour: ClassVar[bool] = True  # `behaviour()` is another policy than `policy()`
    has_q: ClassVar[bool] = True  # otherwise `q()` is None
    generalises: ClassVar[bool] = False  # it has estimates for states that it never visited

    @property
    @abstractmethod
    def space(self) -> Space:
        """What the rows of its tables stand for."""

    @property
    def has_values(self) -> bool:
        """False for a method that learns a policy alone. Its `values` are 0 throughout."""
        return True

    @property
    @abstractmethod
    def learns_q(self) -> bool:
        """Whether it estimates action values. Otherwise `q` is a look ahead from its state values."""

    @abstractmethod
    def values(self) -> Floats:
        """[N]"""

    @abstractmethod
    def q(self) -> Floats | None:
        """[N, A]"""

    @abstractmethod
    def touched(self) -> Flags:
        """[N] The states that it has visited or backed up so far."""

    def policy(self) -> Floats:
        """[N, A] The greedy policy. Tied actions share equally."""
        q = self.q()
        assert q is not None
        return greedy(q, self.space.allowed)

    def behaviour(self) -> Floats:
        """[N, A] The policy that it follows or evaluates just now, unless it has a fixed one to predict."""
        return self.policy()

    def table(self, name: str) -> dict[str, Any]:
        """`values`, `q` or `policy`, keyed by names. It is empty if the method has no such table."""
        space = self.space
        if name == "values":
            return by_state(space.names, self.values(), space.real)
        numbers = self.q() if name == "q" else self.policy()
        if numbers is None:
            return {}
        shown = space.allowed if name == "q" else numbers > 0
        return by_action(space.names, space.actions, numbers, shown)
