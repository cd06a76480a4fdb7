"""What there is to draw of a world, a solution or a run."""

from dataclasses import dataclass, field

import numpy as np

from bellmaze.world.document import Maze
from bellmaze.world.drawing import looks
from bellmaze.world.model import Flags, Floats, Model


@dataclass
class Sketch:
    title: str
    model: Model
    maze: Maze | None
    layout: int = 0
    tables: dict[str, Floats] = field(default_factory=dict)  # `values`, `q` and `policy`, by slot
    touched: Flags | None = None  # [S] where there are arrows; by default everywhere
    returns: list[float] = field(default_factory=list)

    def colours(self) -> looks.Colours:
        """[S, 3]"""
        model = self.model
        colours = np.where(model.is_state[:, None], looks.GOAL, looks.WALL).astype(np.uint8)
        colours[model.acting] = looks.FLOOR
        if self.maze:
            colours[:-1] = looks.cell_colours(self.maze, self.maze.rows_of(self.layout))
        if self.tables:
            colours[model.acting] = looks.heat(self.tables["values"])[model.acting]
        return colours

    def letters(self) -> list[str]:
        """[S] A graph's names, or the characters of the tiles that are neither floor nor wall."""
        if not self.maze:
            return self.model.graph_names or [""] * self.model.n_slots
        plain = {"."} | {character for character, tile in self.maze.palette.items() if tile.wall}
        return [*("" if c in plain else c for c in "".join(self.maze.rows_of(self.layout))), ""]

    def arrows(self) -> Flags:
        """[S, A]"""
        taken = self.tables["policy"] > 0.05 if self.tables else np.zeros_like(self.model.allowed)
        return taken if self.touched is None else taken & self.touched[:, None]
