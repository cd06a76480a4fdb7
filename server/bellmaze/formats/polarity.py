"""Whether 1 or 0 is the wall of a matrix. None means that the file does not show it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def evident_wall(rows: list[str]) -> int | None:
    """The wall according to the grid: which reading joins start and goal, and whether 1 forms a border.

    A border of 0 is no evidence, since most files write 0 for floor and a free path may run round a maze.
    """
    grid = _array(rows)
    absent = [wall for wall in (1, 0) if str(wall) not in grid]
    if absent:
        return absent[0]
    joining = [wall for wall in (1, 0) if joins(rows, wall)]
    border = next((wall for wall in (1, 0) if _has_border(grid, wall)), None)
    if len(joining) == 1:
        wall = joining[0]
        return wall if border == wall or (border is None and _start_reaches_far(grid, wall)) else None
    # If both readings join start and goal, a 0 in the border may be a door or the end of a wall.
    if border != 1 or (joining and "0" in _rim(grid)):
        return None
    # A border round little floor is as likely a path round some obstacles.
    inside = grid[1:-1, 1:-1]
    large = min(grid.shape) >= 5 or ("S" in inside and "G" in inside)
    mostly_floor = (inside != "1").mean() > 0.5
    return 1 if large and mostly_floor and _is_connected(_regions(grid, 1)) else None


def joins(rows: list[str], wall: int) -> bool:
    """Whether a path leads from the start to a goal when `wall` is the wall."""
    grid = _array(rows)
    regions = _regions(grid, wall)
    return bool(np.isin(regions[grid == "S"], regions[grid == "G"]).any())


def _array(rows: list[str]) -> NDArray[np.str_]:
    return np.array(rows).view("U1").reshape(len(rows), -1)


def _regions(grid: NDArray[np.str_], wall: int) -> NDArray[np.signedinteger]:
    """The connected regions of floor, numbered from 1. Walls get 0."""
    from scipy.ndimage import label  # slow to import, and few files need it

    return label(grid != str(wall))[0]


def _start_reaches_far(grid: NDArray[np.str_], wall: int) -> bool:
    """Where a goal is cut off, the walls may happen to join it to the start, but they seldom reach far."""
    regions = _regions(grid, wall)
    reached = np.isin(regions, regions[grid == "S"])
    runs_along_border = len(set(_rim(grid).tolist())) == 1 and _rim(reached).all()
    return bool(reached.mean() >= 0.5 and not runs_along_border)


def _rim(grid: NDArray[Any]) -> NDArray[Any]:
    """The outermost cells, clockwise."""
    return np.concatenate([grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]])


def _is_connected(regions: NDArray[np.signedinteger]) -> bool:
    """Whether most of the floor is one region. If the border has doors, at least two must lead into it.

    An open field, and a maze with no outer wall, seem to have a border too when read the wrong way
    round. But their walls fall into pieces, each of which meets the border once at most.
    """
    sizes = np.bincount(regions.ravel())[1:]
    rim = _rim(regions)
    doors = rim[(rim > 0) & (np.roll(rim, 1) == 0)]
    if (doors != sizes.argmax() + 1).any() or len(doors) == 1:
        return False
    return bool(sizes.max() >= 0.8 * sizes.sum())


def _has_border(grid: NDArray[np.str_], wall: int) -> bool:
    """Whether `wall` runs round the grid, but for a few doors, and leaves room inside."""
    if min(grid.shape) < (3 if wall else 5):
        return False
    inside = grid[1:-1, 1:-1] != str(wall)
    rim = _rim(grid)
    doors = len(rim) // 8 if min(grid.shape) >= (5 if wall else 9) else 0
    marked_corner = np.isin(grid[[0, 0, -1, -1], [0, -1, 0, -1]], ["S", "G"]).any()
    # A solid block of 1 amid 0 is as likely one obstacle as an empty room.
    block = not wall and (grid[1:-1, 1:-1] == "1").all()
    return bool(
        (rim == str(1 - wall)).sum() <= doors and inside.mean() >= 0.4 and not (marked_corner or block)
    )
