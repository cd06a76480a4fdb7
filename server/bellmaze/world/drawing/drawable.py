"""What worlds, solutions, runs and studies offer to notebooks. matplotlib is imported only to draw."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from bellmaze.world.drawing.sketch import Sketch

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Plottable(ABC):
    """Shows its `plot` in a notebook's cell."""

    @abstractmethod
    def plot(self) -> "Figure":
        """A matplotlib figure."""

    def _repr_html_(self) -> str:
        from bellmaze.world.drawing.figures import html_image

        return html_image(self.plot(), repr(self))


class Drawable(Plottable):
    """Is drawn as a maze or a graph, which it describes in a `Sketch`."""

    @abstractmethod
    def _sketch(self) -> Sketch: ...

    def plot(self) -> "Figure":
        """A matplotlib figure."""
        from bellmaze.world.drawing.figures import figure_of

        return figure_of(self._sketch())
