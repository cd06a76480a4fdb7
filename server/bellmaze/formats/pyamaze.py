"""pyamaze's CSV: a line for each cell, counted from 1, with 1 for each side that is open.

As in an edge-wall maze, n cells a side turn into 2n + 1.
"""

import re
from typing import Any

import numpy as np

from bellmaze.errors import InputError
from bellmaze.formats.lines import READING, fault, too_large
from bellmaze.progress import report
from bellmaze.world.limits import MAX_SIDE

_GAP = r"""[ \t\xa0,;|"'()\[\]]"""
_HEADER = re.compile(rf"^{_GAP}*+cell{f'{_GAP}++([EWNS])' * 4}{_GAP}*+$", re.I | re.M)
_PLACE = rf"{_GAP}*+(?:\d++{_GAP}+?(?=[(\[]))?[(\[]? *+(\d{{1,9}}){_GAP}++(\d{{1,9}})"  # after any row number
_ROW = re.compile(_PLACE + rf"{_GAP}++([01]|true|false)(?:\.0++)?" * 4 + rf"{_GAP}*+", re.I)
_LIKE_A_ROW = re.compile(r"\W*+\d")
_STEPS = {"E": (0, 1), "W": (0, -1), "N": (-1, 0), "S": (1, 0)}

Cell = tuple[int, int]


def recognises(text: str) -> bool:
    return _HEADER.search(text[:2000]) is not None


def read(text: str) -> dict[str, Any]:
    header = _HEADER.search(text[:2000])
    if header is None or {side.upper() for side in header.groups()} != _STEPS.keys():
        raise InputError("a pyamaze file begins with the line cell,E,W,N,S")
    cells = _cells(text[header.end() :], text.count("\n", 0, header.end()) + 1)
    height, width = map(max, zip(*cells, strict=True))
    if len(cells) < height * width:
        missing = next((r + 1, c + 1) for r, c in np.ndindex(height, width) if (r + 1, c + 1) not in cells)
        raise InputError(f"the maze has {height}×{width} cells, but no line for the cell {missing}")
    open_sides = np.array([cells[cell][1] for cell in sorted(cells)]).reshape(height, width, 4)
    opened = np.zeros((2 * height + 1, 2 * width + 1), bool)
    opened[1::2, 1::2] = True
    closed = np.zeros_like(opened)
    for index, side in enumerate(header.groups()):
        down, right = _STEPS[side.upper()]
        sides = np.s_[1 + down : 2 * height + down : 2, 1 + right : 2 * width + right : 2]
        opened[sides] |= open_sides[..., index]
        closed[sides] |= ~open_sides[..., index]
    for row, column in np.argwhere(opened & closed)[:1].tolist():
        first = ((row + 1) // 2, (column + 1) // 2)
        second = (row // 2 + 1, column // 2 + 1)
        cause = f"the cells {first} and {second} disagree on whether there is a wall between them"
        raise fault(cells[first][0], cause)
    return {"rows": ["".join(row) for row in np.where(opened, ".", "#").tolist()]}


def _cells(body: str, first: int) -> dict[Cell, tuple[int, list[bool]]]:
    """Each cell's line, and whether its sides are open."""
    cells: dict[Cell, tuple[int, list[bool]]] = {}
    for number, line in enumerate(body.split("\n"), first):
        report(READING)
        row = _ROW.fullmatch(line)
        if row is None:
            if _LIKE_A_ROW.match(line):
                raise fault(number, f"expected a cell and four of 0 or 1, but found {line!r:.40}")
            continue
        cell = int(row[1]), int(row[2])
        if min(cell) < 1:
            raise fault(number, f"this is the cell {cell}, but pyamaze counts from 1")
        if 2 * max(cell) + 1 > MAX_SIDE:
            raise too_large(number, f"{2 * max(cell) + 1:,} cells a side with its walls")
        if cell in cells:
            raise fault(number, f"line {cells[cell][0]} has already given the cell {cell}")
        cells[cell] = number, [side[0] in "1tT" for side in row.groups()[2:]]
    if not cells:
        raise fault(first, "no cells follow this heading")
    return cells
