"""An environment's present state, as text or as pixels."""

import math

import numpy as np

from bellmaze.world.document import Maze
from bellmaze.world.drawing import looks
from bellmaze.world.world import World

SIDE = 512  # pixels, about


def text(world: World, layout: int, slot: int | None) -> str:
    """A maze's rows with `@` for the agent, or the name of a graph's state."""
    if not isinstance(world.document, Maze):
        return "" if slot is None else f"@ {world.model.name(slot)}\n"
    cells = [list(row) for row in world.document.rows_of(layout)]
    if slot is not None and slot < world.model.n_slots - 1:
        row, column = divmod(slot, world.document.shape[1])
        cells[row][column] = "@"
    return "".join("".join(row) + "\n" for row in cells)


def pixels(world: World, layout: int, slot: int | None) -> looks.Colours:
    """A square for each cell, or for each state of a graph in reading order, and a disc for the agent."""
    model = world.model
    if isinstance(world.document, Maze):
        height, width = world.document.shape
        colours = looks.cell_colours(world.document, world.document.rows_of(layout))
    else:
        width = math.ceil(math.sqrt(model.n_slots))
        height = math.ceil(model.n_slots / width)
        colours = np.full((height * width, 3), looks.LINE, np.uint8)
        colours[: model.n_slots] = np.where(model.acting[:, None], looks.FLOOR, looks.GOAL)
    size = 2 * max(1, min(32, SIDE // 2 // max(height, width)))  # video encoders want even sides
    squares = np.broadcast_to(colours[:, None, None], (len(colours), size, size, 3)).copy()
    if size >= 8:
        squares[:, [0, -1]] = squares[:, :, [0, -1]] = looks.LINE
    if slot is not None and slot < len(squares):
        y, x = np.indices((size, size)) - (size - 1) / 2
        squares[slot, np.hypot(x, y) <= max(1, 0.3 * size)] = looks.INK
    return squares.reshape(height, width, size, size, 3).swapaxes(1, 2).reshape(height * size, -1, 3)
