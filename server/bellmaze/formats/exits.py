"""Berkeley CS188's gridworlds: # is a wall, S the start, and a number is an exit that pays so much."""

import re
from string import ascii_lowercase
from typing import Any

from bellmaze.errors import InputError
from bellmaze.formats.grid import checked
from bellmaze.formats.lines import READING, Line, fault
from bellmaze.progress import report
from bellmaze.world.limits import MAX_TILES

RULES = {"step_reward": 0, "slip": 0.2, "gamma": 0.9}  # the defaults of the course's gridworld.py
_TILES = {"": ".", "_": ".", ".": ".", "#": "#", "S": "S"}
# A comma before three digits may as well mark thousands, so that is no number here.
_NUMBER = re.compile(r"[+-]?(?:\d{1,13}(?:\.\d*+|,(?!\d{3}$)\d++)?|\.\d++)")
_CHARACTERS = ascii_lowercase + "".join(map(chr, range(0x100, 0x100 + MAX_TILES)))


def recognises(lines: list[Line]) -> bool:
    """Whether the text is such a grid, and no matrix in which 1 is a wall and 2 and 3 are marks."""
    cells: list[str] = []
    for line in _rows(lines):
        cells += _cells(line)
        if sum(cell not in _TILES for cell in cells[-100:]) == 100 and {"0", "1"} >= set(cells):
            return False  # a large matrix need not be read to its end
    written = set(cells)
    numbers = set(filter(_NUMBER.fullmatch, written))
    has_floor = bool(written & {"", "_", "."})
    others = sum(cell not in _TILES and cell not in numbers for cell in cells)
    if (
        not numbers
        or others > len(cells) / 10
        or written & set("GEFBAX")
        or ("0" in numbers and not has_floor)
    ):
        return False
    if written & {"#", "_"}:
        return has_floor or "S" in written
    if not {cell.removesuffix(".0") for cell in numbers} <= set("0123"):
        return "S" in written and (has_floor or not numbers & {"0.0", "1.0"})
    quoted_floor = "" in written and all(line.listed for line in _rows(lines))
    return quoted_floor and "S" in written and sum(map(cells.count, numbers)) == 1


def read(lines: list[Line]) -> dict[str, Any]:
    found = _rows(lines)
    if not found:
        raise InputError("no line is a row of a gridworld with exits")
    for line in lines[lines.index(found[0]) : lines.index(found[-1])]:
        if line.tokens and line not in found:
            raise fault(line.number, f"{line.text.strip()!r:.40} stands between the rows of a gridworld")
    grid = [_cells(line) for line in found]
    rewards: dict[str, float] = {}
    for line, cells in zip(found, grid, strict=True):
        if len(cells) != len(grid[0]):
            raise fault(line.number, f"this row has {len(cells)} cells, but the first has {len(grid[0])}")
        for column, cell in enumerate(cells, 1):
            if cell in _TILES or cell in rewards:
                continue
            if not _NUMBER.fullmatch(cell):
                cause = f"cell {column} holds {cell!r:.30}, but should be empty or hold #, S or a number"
                raise fault(line.number, cause)
            rewards[cell] = float(cell.replace(",", "."))
    characters = _characters(sorted(set(rewards.values())))
    tiles = _TILES | {cell: characters[reward] for cell, reward in rewards.items()}
    return RULES | {
        "rows": checked(found, ["".join(map(tiles.__getitem__, cells)) for cells in grid]),
        "tiles": {character: {"exit_reward": reward} for reward, character in characters.items()},
    }


def _rows(lines: list[Line]) -> list[Line]:
    """The lines that hold several cells, apart from titles."""
    return [
        line for line in lines if line.listed or (len(line.fields or line.tokens) > 1 and not _is_title(line))
    ]


def _is_title(line: Line) -> bool:
    return line.worded and not (len(line.fields or []) > 1 and {"#", "S"} & set(_cells(line)))


def _cells(line: Line) -> list[str]:
    report(READING)
    return [cell.strip(" '").upper().replace("−", "-") for cell in line.fields or line.tokens]


def _characters(rewards: list[float]) -> dict[float, str]:
    """A tile for each reward: + for the best and - for the worst, and letters for those between."""
    if len(rewards) > MAX_TILES:
        raise InputError(f"the grid has {len(rewards):,} different exits; the limit is {MAX_TILES}")
    signs = {reward: "+" for reward in rewards[-1:] if reward > 0}
    signs |= {reward: "-" for reward in rewards[:1] if reward < 0}
    return signs | dict(zip((reward for reward in rewards if reward not in signs), _CHARACTERS, strict=False))
