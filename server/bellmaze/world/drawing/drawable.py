"""What worlds, solutions, runs and studies offer to notebooks. matplotlib is imported only to draw."""

from abc import ABC, abstractmethod
from importlib.util import find_spec
from typing import TYPE_CHECKING

from bellmaze.world.drawing import markup
from bellmaze.world.drawing.sketch import Sketch

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Plottable(ABC):
    """Shows its `plot` in a notebook's cell."""

    @abstractmethod
    def plot(self) -> "Figure":
        """A matplotlib figure. It needs the extra `bellmaze[plot]`."""

    def _plain_html(self) -> str:
        """What the cell shows without matplotlib."""
        return markup.preformatted(repr(self))

    def _repr_html_(self) -> str:
        return markup.image(self.plot(), repr(self)) if find_spec("matplotlib") else self._plain_html()


class Drawable(Plottable):
    """Is drawn as a maze or a graph, which it describes in a `Sketch`."""

    @abstractmethod
    def _sketch(self) -> Sketch: ...

    def plot(self) -> "Figure":
        """A matplotlib figure. It needs the extra `bellmaze[plot]`."""
        from bellmaze.world.drawing.figures import figure_of

        return figure_of(self._sketch())

    def _plain_html(self) -> str:
        return markup.table(self._sketch()) or super()._plain_html()
