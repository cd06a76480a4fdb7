"""Berkeley CS188's gridworlds: # is a wall, S the start, and a number is an exit that pays so much."""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain
from string import ascii_lowercase
from typing import Any

from bellmaze.errors import InputError
from bellmaze.formats.grid import GOALS, checked
from bellmaze.formats.lines import READING, Line, fault
from bellmaze.formats.spreadsheet import refuse_doubtful_gaps
from bellmaze.progress import report
from bellmaze.world.limits import MAX_TILES

RULES = {"step_reward": 0, "slip": 0.2, "gamma": 0.9}  # the defaults of the course's gridworld.py
_TILES = {"": ".", "_": ".", ".": ".", "#": "#", "S": "S"}
# A comma before three digits may as well mark thousands, so that is no number here.
_NUMBER = re.compile(r"[+-]?(?:\d{1,13}(?:\.\d*+|,(?!\d{3}$)\d++)?|\.\d++)(?:E[+-]?\d\d?)?")
_CHARACTERS = ascii_lowercase + "".join(map(chr, range(0x100, 0x100 + MAX_TILES)))


def recognises(lines: list[Line]) -> bool:
    """Whether the text is such a grid, and no matrix in which 1 is a wall and 2 and 3 are marks."""
    rows = _rows(lines)
    written: Counter[str] = Counter()
    for text, count in Counter(chain.from_iterable(map(_fields, rows))).items():
        written[_cell(text)] += count
    numbers = set(filter(_NUMBER.fullmatch, written))
    has_floor = bool(written.keys() & {"", "_", "."})
    others = sum(count for cell, count in written.items() if cell not in _TILES and cell not in numbers)
    if not numbers or others > written.total() / 10 or written.keys() & set(GOALS + "AX"):
        return False
    if "0" in numbers and not has_floor:
        return False
    if written.keys() & {"#", "_"}:
        return has_floor or "S" in written
    if not set(map(_reward, numbers)) <= {0, 1, 2, 3}:
        return "S" in written and (has_floor or not {0, 1} <= set(map(_reward, numbers)))
    quoted_floor = "" in written and all(line.listed for line in rows)
    return quoted_floor and "S" in written and sum(written[number] for number in numbers) == 1


def read(lines: list[Line]) -> dict[str, Any]:
    found = _rows(lines)
    if not found:
        raise InputError("no line is a row of a gridworld with exits")
    for line in lines[lines.index(found[0]) : lines.index(found[-1])]:
        if line.tokens and line not in found:
            raise fault(line.number, f"{line.text.strip()!r:.40} stands between the rows of a gridworld")
    if not found[0].listed:
        refuse_doubtful_gaps(found, [line for line in lines if line.tokens and line not in found])
    grid = [list(map(_cell, _fields(line))) for line in found]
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
            rewards[cell] = _reward(cell)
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
    """In a sheet, a title has its row to itself, and begins it."""
    others = [field for field in (line.fields or [])[1:] if field.strip()]
    return line.worded and not (
        others and (line.margin or set(map(_cell, _fields(line))) & _TILES.keys() - {""})
    )


def _fields(line: Line) -> list[str]:
    report(READING)
    return line.fields or line.tokens


@lru_cache(maxsize=256)
def _cell(text: str) -> str:
    return text.strip(" '").upper().replace("−", "-")


def _reward(cell: str) -> float:
    return float(cell.replace(",", "."))


def _characters(rewards: list[float]) -> dict[float, str]:
    """A tile for each reward: + for the best and - for the worst, and letters for those between."""
    if len(rewards) > MAX_TILES:
        raise InputError(f"the grid has {len(rewards):,} different exits; the limit is {MAX_TILES}")
    signs = {reward: "+" for reward in rewards[-1:] if reward > 0}
    signs |= {reward: "-" for reward in rewards[:1] if reward < 0}
    return signs | dict(zip((reward for reward in rewards if reward not in signs), _CHARACTERS, strict=False))
