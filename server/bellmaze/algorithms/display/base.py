"""What the page and `Run.explain` can ask about any algorithm."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import singledispatch
from typing import Any, ClassVar, NamedTuple, TypeVar

from numpy.typing import NDArray

from bellmaze.algorithms.core.algorithm import Algorithm, Setting
from bellmaze.algorithms.display.exhibits import Exhibit, Focus
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.world.model import Flags, Ints


class Layer(NamedTuple):
    """A heat map that the board can show in place of the values."""

    title: str
    help: str
    signed: bool
    compute: Callable[[], NDArray[Any]]  # by agent state; NaN where there is nothing to show
    # For a layer that is slow to compute: copies what it needs, and gives work that any thread can do later.
    detach: Callable[[], Callable[[], NDArray[Any]]] | None = None


class Display(ABC):
    """Reads one algorithm, and leaves it as it was."""

    categorical: ClassVar[frozenset[str]] = frozenset()  # the layers whose numbers are only labels

    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm = algorithm

    @property
    def last_setting(self) -> Setting:
        """The world and the parameters of the last step, which are those that explain it."""
        return self.algorithm.last_setting

    @contextmanager
    def at_update(self, update: int) -> Iterator[None]:
        """Within the block, the tables and this display stand as just after that update of the last step."""
        yield

    @abstractmethod
    def explain(self, update: int) -> Explanation:
        """The given update of the last step. Call it within `at_update`."""

    def explain_idle(self) -> Explanation:
        """For a moment before the first step, or after a step that held no update."""
        return Explanation(heading="No update yet", text=self.algorithm.summary)

    def why_diverged(self) -> str:
        return "Each update overshot by more than the last. Rewind, and lower the step size."

    def counted(self) -> Flags | None:
        """For a learner that passes over some visits: which steps of its `episode()` it learns from."""
        return None

    def layers(self) -> dict[str, Layer]:
        return {}

    def focused_layers(self, focus: Focus) -> dict[str, Layer]:
        """Layers that depend on the selected cell, or on a chosen feature or hidden unit."""
        return {}

    @property
    def focus_range(self) -> dict[str, int]:
        """How many values of `Focus.index` each of `focused_layers` can show."""
        return {}

    @property
    def has_exhibits(self) -> bool:
        return type(self).exhibits is not Display.exhibits

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        """The figures, curves and maps of the Inside tab."""
        return []

    def model_edges(self) -> Ints | None:
        """[n, 3] The agent state, action and next agent state of each move that a learned model holds."""
        return None


D = TypeVar("D", bound=type[Display])


@singledispatch
def display_of(algorithm: Algorithm) -> Display:
    raise TypeError(f"{algorithm.name} needs a Display, marked with @shows({type(algorithm).__name__})")


def shows(algorithm: type) -> Callable[[D], D]:
    """Makes a class the display of an algorithm, and of its subclasses unless they have their own."""

    def register(display: D) -> D:
        display_of.register(algorithm, display)
        return display

    return register
