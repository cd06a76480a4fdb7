"""What worlds, solutions, runs and studies offer to notebooks. Nothing is imported until it is used."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from numpy.typing import NDArray


class Drawable:
    def plot(self) -> "Figure":
        """A matplotlib figure. It needs the extra `bellmaze[plot]`."""
        from bellmaze.homework.figures import figure_of

        return figure_of(self)

    def _repr_html_(self) -> str:
        from bellmaze.homework import markup

        return markup.image(self.plot(), repr(self)) if find_spec("matplotlib") else markup.plain(self)


class Tabulated(Drawable):
    """Something that holds values and a policy."""

    def to_numpy(
        self, table: Literal["values", "q", "policy"] = "values", *, grid: bool = False
    ) -> "NDArray[Any]":
        """A table in the numbering of `make_env`, or with `grid`, by row and column with NaN for walls."""
        from bellmaze.homework.sketch import sketch

        return sketch(self).array(table, grid)
