"""Seeded mazes of any size, with a start at the top left and a goal that can be reached.

Every choice comes from `random.Random.random`, the one stream that Python promises to keep.
"""

from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import Annotated

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field

from bellmaze.errors import Document, unknown
from bellmaze.jit import compiled, inline
from bellmaze.world.document import Count, Numeric, Probability
from bellmaze.world.limits import MAX_SIDE
from bellmaze.world.model import Flags, Ints
from bellmaze.world.world import World

Draw = Callable[[], float]
Side = Annotated[int, Field(ge=2, le=MAX_SIDE), Numeric]
Junction = tuple[int, int]

_TITLES = {"perfect": "Perfect maze", "braided": "Braided maze", "rooms": "Rooms", "obstacles": "Obstacles"}
KINDS = tuple(_TITLES)
_FLOOR = -1
_STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))


class _Request(Document):
    height: Side
    width: Side
    seed: Count
    density: Probability


def generate(kind: str, height: int, width: int, seed: int = 0, density: float = 0.2) -> World:
    """A maze of one of the `KINDS`. `density` is the share of walls among "obstacles"."""
    if kind not in KINDS:
        raise unknown("kind of maze", kind, KINDS)
    asked = _Request.read({"height": height, "width": width, "seed": seed, "density": density})
    shape = (asked.height, asked.width)
    draw = Random(asked.seed).random
    if kind == "obstacles":
        floor = _obstacles(*shape, draw, asked.density)
    elif kind == "rooms":
        floor = _rooms(*shape, draw)
    elif min(shape) == 2:
        floor = _slalom(asked.width, draw) if asked.height == 2 else _slalom(asked.height, draw).T
    else:
        floor = _corridors(*shape, draw, braided=kind == "braided")
    cells = np.where(floor, ".", "#")
    cells[0, 0] = "S"
    cells[-1, -1] = "G"
    name = f"{_TITLES[kind]} {asked.height}×{asked.width}, seed {asked.seed}"
    return World({"name": name, "rows": list(map("".join, cells.tolist()))})


def _pick(draw: Draw, count: int) -> int:
    return int(draw() * count)


def _corridors(height: int, width: int, draw: Draw, braided: bool) -> Flags:
    """A depth-first maze whose junctions lie on even rows and columns."""
    floor = np.zeros((height - 1 + height % 2, width - 1 + width % 2), np.bool_)
    floor[::2, ::2] = True
    passages = _depth_first((height + 1) // 2, (width + 1) // 2, draw)
    if braided:
        _braid(passages, draw)
    for (row, column), exits in passages.items():
        for other_row, other_column in exits:
            floor[row + other_row, column + other_column] = True
    # An even side needs one line more: an avenue where loops are welcome, or else a thicker wall.
    for axis, side in enumerate((height, width)):
        if side % 2 == 0:
            line = 2 * _pick(draw, side // 2 - 1) + (2 if braided else 1)
            floor = np.insert(floor, line, floor.take(line, axis), axis)
    return _notched(floor, draw)


def _depth_first(rows: int, columns: int, draw: Draw) -> dict[Junction, list[Junction]]:
    """A random spanning tree, as the junctions to which each one is joined."""
    passages: dict[Junction, list[Junction]] = {(0, 0): []}
    trail = [(0, 0)]
    while trail:
        here = trail[-1]
        row, column = here
        fresh = [
            (r, c)
            for down, across in _STEPS
            if 0 <= (r := row + down) < rows
            and 0 <= (c := column + across) < columns
            and (r, c) not in passages
        ]
        # Nothing may lie behind the goal, where the episode ends.
        if not fresh or here == (rows - 1, columns - 1):
            trail.pop()
            continue
        there = fresh[_pick(draw, len(fresh))]
        passages[here].append(there)
        passages[there] = [here]
        trail.append(there)
    return passages


def _braid(passages: dict[Junction, list[Junction]], draw: Draw) -> None:
    """Opens every dead end into a loop, towards another dead end where there is one."""
    for (row, column), exits in passages.items():
        around = [(row + down, column + across) for down, across in _STEPS]
        closed = [there for there in around if there in passages and there not in exits]
        if len(exits) == 1 and closed:
            choices = [there for there in closed if len(passages[there]) == 1] or closed
            there = choices[_pick(draw, len(choices))]
            exits.append(there)
            passages[there].append((row, column))


def _notched(floor: Flags, draw: Draw) -> Flags:
    """Cuts alcoves into walls that are two cells thick, until they look as thin as the rest."""
    wall = np.pad(~floor, 1, constant_values=True)
    thick = np.argwhere(sliding_window_view(~floor, (2, 2)).all(axis=(2, 3))) + 1
    cells = sorted({(row + i, column + j) for row, column in thick.tolist() for i in (0, 1) for j in (0, 1)})
    for row, column in sorted(cells, key=lambda _: draw()):
        around = wall[row - 1 : row + 2, column - 1 : column + 2]
        # Seen from any side: floor ahead, and wall everywhere beside and behind.
        if any(
            not view[0, 1] and view[1:].all() for view in (around, around[::-1], around.T, around.T[::-1])
        ):
            wall[row, column] = row + column == sum(floor.shape) - 1  # nothing lies behind the goal
    return ~wall[1:-1, 1:-1]


def _slalom(length: int, draw: Draw) -> Flags:
    """The only maze that fits in two rows: every other column is walled above or below."""
    floor = np.ones((2, length), np.bool_)
    for column in range(1, length, 2):
        floor[_pick(draw, 2) if column < length - 2 else length - 1 - column, column] = False
    return floor


def _rooms(height: int, width: int, draw: Draw) -> Flags:
    """Recursive division: a wall with a door parts each room until all are small."""
    floor = np.ones((height, width), np.bool_)
    largest = min(max(5, min(height, width) // 3), 14)
    rooms = [floor]
    while rooms:
        room = rooms.pop()
        if room.shape[1] > room.shape[0]:
            room = room.T
        length, breadth = room.shape
        if length <= largest:
            continue
        # Walls stand on odd lines and doors on even ones, so no wall can block a door.
        places = [at for at in range(1, length - 1, 2) if min(at, length - 1 - at) >= length // 3]
        at = places[_pick(draw, len(places))]
        room[at] = False
        spots = range(2, breadth - 1, 2) or range(0, breadth, 2)
        doors = 1 + breadth // (2 * largest)
        for begin, end in pairwise(len(spots) * door // doors for door in range(doors + 1)):
            room[at, spots[begin + _pick(draw, end - begin)]] = True
        rooms += [room[:at], room[at + 1 :]]
    return floor


def _obstacles(height: int, width: int, draw: Draw, density: float) -> Flags:
    """Walls on cells in random order, passing over any that would cut the floor in two."""
    group = np.pad(np.full((height, width), _FLOOR, np.int32), 1)
    # The goal counts as frame, so that nothing lies behind it, and one cell beside it stays open.
    group[-2, -2] = 0
    free = group == _FLOOR
    free[1, 1] = False
    free[(-2, -3) if draw() < 0.5 else (-3, -2)] = False
    cells = np.flatnonzero(free).astype(np.int32)
    order = np.argsort([draw() for _ in range(len(cells))], kind="stable")
    _build_walls(group.ravel(), width + 2, cells[order], round(density * height * width))
    return np.equal(group[1:-1, 1:-1], _FLOOR)


@compiled
def _build_walls(group: Ints, stride: int, cells: Ints, wanted: int) -> None:
    """`group` is a union-find forest of the walls that touch, if only by a corner; the frame is group 0.

    A new wall cuts the floor exactly when it closes a ring, by meeting one group on two sides.
    """
    ring = (-stride, 1 - stride, 1, stride + 1, stride, stride - 1, -1, -1 - stride)
    for cell in cells:
        if not wanted:
            return
        met = []
        for side in range(0, 8, 2):
            # Clockwise from an open side, the next corner or side may begin a stretch of wall.
            if group[cell + ring[side]] == _FLOOR:
                for near in (cell + ring[side + 1], cell + ring[(side + 2) % 8]):
                    if group[near] != _FLOOR:
                        met.append(_root(group, near))
                        break
        if len(set(met)) == len(met):
            group[cell] = cell
            for root in met:
                group[root] = cell
            wanted -= 1


@inline
def _root(group: Ints, cell: int) -> int:
    while group[cell] != cell:
        group[cell] = group[group[cell]]
        cell = group[cell]
    return cell
