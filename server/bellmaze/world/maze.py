"""The rules of a maze, compiled to the array model."""

from functools import partial
from typing import NamedTuple

import numpy as np

from bellmaze import memory
from bellmaze.errors import InputError
from bellmaze.jit import inline, kernel
from bellmaze.world import limits
from bellmaze.world.document import Maze, Tile
from bellmaze.world.model import Flags, Floats, Ints, Model, assemble
from bellmaze.world.sight import maze_sight

OFFSETS = {
    "up": (-1, 0),
    "down": (1, 0),
    "left": (0, -1),
    "right": (0, 1),
    "up-left": (-1, -1),
    "up-right": (-1, 1),
    "down-left": (1, -1),
    "down-right": (1, 1),
    "stay": (0, 0),
}
FLOOR, WALL, TERMINAL, SEND, JUMP, EXIT = range(6)


class Layout(NamedTuple):
    """A maze as arrays. T is the number of tiles."""

    height: int
    width: int
    n_actions: int
    slip: float
    gusts: bool
    step_reward: float
    bump_reward: float
    wind: Ints  # [width]
    tile: Ints  # [cells]
    role: Ints  # [T]
    offset: Ints  # [T, moves, 2] what each move does from this tile
    leave_reward: Floats  # [T] of a jump or an exit
    target: Ints  # [T] the tile that a send_to or a jump leads to
    cells_first: Ints  # [T + 1] into `cells`
    cells: Ints  # all cells, grouped by tile
    rewards_first: Ints  # [T + 1] into `rewards`
    rewards: Floats  # [n, 2] chance and reward of entering


def compile_maze(maze: Maze, rows: list[str]) -> Model:
    palette = dict(sorted(maze.palette.items()))
    tiles = list(palette.values())
    codes = np.frombuffer("".join(rows).encode("utf-32-le"), np.uint32)
    tile = np.searchsorted([ord(character) for character in palette], codes).astype(np.int32)
    role = np.array([_role(t) for t in tiles], np.int32)
    actions = (*maze.moves, "exit") if _has_exit(maze) else tuple(maze.moves)
    entry_rewards = [_entry_rewards(t, maze.step_reward) for t in tiles]
    layout = Layout(
        *maze.shape,
        len(actions),
        float(maze.slip),
        maze.gusts,
        float(maze.step_reward),
        float(maze.step_reward if maze.bump_reward is None else maze.bump_reward),
        np.array(maze.wind or [0] * maze.shape[1], np.int32),
        tile,
        role,
        np.array([[OFFSETS[t.swap.get(move, move)] for move in maze.moves] for t in tiles], np.int32),
        np.array([t.jump.reward if t.jump else t.exit_reward or 0 for t in tiles], np.float64),
        np.array([list(palette).index(t.target) if t.target in palette else 0 for t in tiles], np.int32),
        np.cumsum([0, *np.bincount(tile, minlength=len(tiles))], dtype=np.int32),
        np.argsort(tile, kind="stable").astype(np.int32),
        np.cumsum([0, *map(len, entry_rewards)], dtype=np.int32),
        np.concatenate(entry_rewards),
    )

    def per_slot(flags: list[bool]) -> Flags:
        return np.append(np.array(flags)[tile], False)

    start = per_slot([t.start for t in tiles])
    if not start.any():
        start = per_slot([t.is_state and not t.terminal for t in tiles])
    dynamics = assemble(maze.gamma, maze.step_limit, _outcomes(layout), start.astype(np.float64))
    compile_sight = partial(
        maze_sight, maze, codes.reshape(maze.shape), (role[tile] == WALL).reshape(maze.shape)
    )
    return Model(
        dynamics, actions, per_slot([t.is_state for t in tiles]), maze.shape, None, compile_sight, tile
    )


def _has_exit(maze: Maze) -> bool:
    """In any layout: all share one list of actions, so that tables outlive a change."""
    exits = [character for character, tile in maze.tiles.items() if tile.exit_reward is not None]
    layouts = ["".join(rows) for rows in (maze.rows, *(change.rows for change in maze.changes))]
    return any(character in cells for character in exits for cells in layouts)


def _role(tile: Tile) -> int:
    exits = tile.exit_reward is not None
    sends = tile.send_to is not None
    roles = {WALL: tile.wall, TERMINAL: tile.terminal, SEND: sends, JUMP: tile.jump, EXIT: exits}
    return next((role for role, held in roles.items() if held), FLOOR)


def _entry_rewards(tile: Tile, step_reward: float) -> Floats:
    reward = step_reward if tile.reward is None else tile.reward
    rewards = np.array(
        [row for row in reward if row[0]] if isinstance(reward, list) else [(1, reward)], float
    )
    rewards[:, 0] /= rewards[:, 0].sum()
    return rewards


def _outcomes(layout: Layout) -> tuple[Ints, Ints, Floats, Floats]:
    """Two passes: one counts the outcomes, so that too many are refused early, and one writes them."""
    first = np.zeros((len(layout.tile) + 1) * layout.n_actions + 1, np.int32)
    scratch = np.empty(9, np.int32), np.empty(9)

    def list_outcomes(capacity: int) -> tuple[int, tuple[Ints, Floats, Floats]]:
        arrays = np.empty(capacity, np.int32), np.empty(capacity), np.empty(capacity)
        memory.count(arrays)  # before they are filled
        return _list_outcomes(layout, first, arrays, *scratch), arrays

    count, _ = list_outcomes(0)
    if count > limits.MAX_OUTCOMES:
        raise InputError(
            f"this maze has more than {limits.MAX_OUTCOMES:,} outcomes, which is the limit. "
            "Use fewer cells that a send_to or a jump leads to, or fewer random rewards"
        )
    return first, *list_outcomes(count)[1]


@kernel
def _list_outcomes(
    m: Layout, first: Ints, out: tuple[Ints, Floats, Floats], landing: Ints, chance: Floats
) -> int:
    k = 0
    n_moves = m.offset.shape[1]
    end = len(m.tile)
    for cell in range(end):
        here = m.tile[cell]
        for a in range(m.n_actions):
            first[cell * m.n_actions + a] = k
            if m.role[here] == EXIT and a == n_moves:
                k = _put(out, k, end, 1.0, m.leave_reward[here])
            elif m.role[here] == JUMP and a < n_moves:
                k = _scatter(m, out, k, m.target[here], 1.0, m.leave_reward[here])
            elif m.role[here] == FLOOR and a < n_moves:
                down = m.offset[here, a, 0]
                across = m.offset[here, a, 1]
                for i in range(_land(m, cell, down, across, landing, chance)):
                    if landing[i] == cell:
                        k = _put(out, k, cell, chance[i], m.bump_reward if down or across else m.step_reward)
                    else:
                        k = _enter(m, out, k, landing[i], chance[i])
            if k > limits.MAX_OUTCOMES:
                return k
    for pair in range(end * m.n_actions, len(first)):
        first[pair] = k
    return k


@inline
def _land(m: Layout, cell: int, down: int, across: int, landing: Ints, chance: Floats) -> int:
    """Lists the distinct cells on which a move can end, with their chances, and returns how many."""
    row = cell // m.width
    column = cell % m.width
    slip = m.slip if down or across else 0.0
    gust = 1 if m.gusts and m.wind[column] else 0
    n = 0
    for turn in (0, 1, -1):
        p = (slip / 2 if turn else 1 - slip) / (2 * gust + 1)
        if p == 0:
            continue
        for push in range(m.wind[column] - gust, m.wind[column] + gust + 1):
            r = min(max(row + (-turn * across if turn else down) - push, 0), m.height - 1)
            c = min(max(column + (turn * down if turn else across), 0), m.width - 1)
            reached = cell if m.role[m.tile[r * m.width + c]] == WALL else r * m.width + c
            i = 0
            while i < n and landing[i] != reached:
                i += 1
            if i == n:
                landing[i] = reached
                chance[i] = 0.0
                n += 1
            chance[i] += p
    return n


@inline
def _enter(m: Layout, out: tuple[Ints, Floats, Floats], k: int, cell: int, p: float) -> int:
    tile = m.tile[cell]
    for i in range(m.rewards_first[tile], m.rewards_first[tile + 1]):
        if m.role[tile] == SEND:
            k = _scatter(m, out, k, m.target[tile], p * m.rewards[i, 0], m.rewards[i, 1])
        else:
            k = _put(out, k, cell, p * m.rewards[i, 0], m.rewards[i, 1])
    return k


@inline
def _scatter(m: Layout, out: tuple[Ints, Floats, Floats], k: int, tile: int, p: float, r: float) -> int:
    """One outcome for each cell that holds `tile`."""
    begin = m.cells_first[tile]
    count = m.cells_first[tile + 1] - m.cells_first[tile]
    if len(out[0]):
        for i in range(count):
            _put(out, k + i, m.cells[begin + i], p / count, r)
    return k + int(count)


@inline
def _put(out: tuple[Ints, Floats, Floats], k: int, s_next: int, p: float, r: float) -> int:
    if len(out[0]):
        out[0][k] = s_next
        out[1][k] = p
        out[2][k] = r
    return k + 1
