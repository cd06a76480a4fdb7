"""The colours and signs of the board, for pictures that are made outside the page."""

import numpy as np
from numpy.typing import NDArray

from bellmaze.world.document import Maze, Tile
from bellmaze.world.model import Floats

Colours = NDArray[np.uint8]  # [..., 3]
INK = (27, 33, 48)
LINE = (221, 225, 233)
FLOOR = (255, 255, 255)
WALL = (43, 50, 70)
GOAL = (255, 213, 84)
PIT = (160, 168, 186)
BAD = (251, 220, 220)
START = (214, 240, 226)
SPECIAL = (233, 222, 252)
LOW = (235, 160, 94)
HIGH = (98, 163, 221)
ARROWS = {
    "left": "←",
    "up-left": "↖",
    "up": "↑",
    "up-right": "↗",
    "stay": "•",
    "down-left": "↙",
    "down": "↓",
    "down-right": "↘",
    "right": "→",
    "exit": "×",
}


def cell_colours(maze: Maze, rows: list[str]) -> Colours:
    """[cells, 3]"""
    colours = {character: _colour(character, tile) for character, tile in maze.palette.items()}
    return np.array([colours[character] for character in "".join(rows)], np.uint8)


def _colour(character: str, tile: Tile) -> tuple[int, int, int]:
    rewards = tile.reward if isinstance(tile.reward, list) else [(1, tile.exit_reward or tile.reward or 0)]
    pay = sum(chance * reward for chance, reward in rewards)
    if tile.wall:
        return WALL
    if tile.terminal or tile.exit_reward is not None:
        return GOAL if pay > 0 or character == "G" else PIT
    if tile.start:
        return START
    return BAD if pay < 0 else FLOOR if tile == Tile() else SPECIAL


def reach(values: Floats) -> float:
    """The size of the largest finite value, at which the colours are strongest."""
    return float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0


def heat(values: Floats) -> Colours:
    """[N, 3] Orange below 0 and blue above."""
    share = np.nan_to_num(values / reach(values)).clip(-1, 1)[:, None]
    colours = FLOOR + np.abs(share) * np.subtract(np.where(share < 0, LOW, HIGH), FLOOR)
    return np.asarray(colours, np.uint8)
