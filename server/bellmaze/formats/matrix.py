"""Matrices of 0 and 1, in which either digit may be the wall."""

import re
from typing import Any, NamedTuple

from bellmaze.formats.grid import GOALS, STARTS, Alphabet, mark_tiles, translate
from bellmaze.formats.header import Header
from bellmaze.formats.legend import stated_wall
from bellmaze.formats.lines import Line, fault
from bellmaze.formats.polarity import evident_wall, joins

_RESET = "R"  # PointMaze's start
_MARKS = "23" + STARTS + GOALS + _RESET
ALPHABET = Alphabet("a 0/1 matrix", "01", _MARKS)
# In the others, 1 is the only digit. Floor is the letter O, or an empty cell that `fill_floor` has dotted.
ALPHABETS = (ALPHABET, *(Alphabet("a matrix of ones", "1" + floor, _MARKS) for floor in ".O"))


class Matrix(NamedTuple):
    rows: list[str]  # of 0, 1, S and G
    wall: int | None  # the digit that the file shows to be the wall, if it does
    floor: dict[int, int]  # each digit on which a header puts the start or goal, with that header's line

    def maze(self, wall: int) -> dict[str, Any]:
        return {"rows": translate(self.rows, {str(wall): "#", str(1 - wall): "."})}

    def check_wall(self, wall: int) -> None:
        if wall in self.floor:
            cause = f"this cell holds {wall}, which is a wall (rows and columns count from 0)"
            raise fault(self.floor[wall], cause)


def read(lines: list[Line]) -> Matrix:
    header = Header()
    body = header.take_named(lines)
    alphabet = max(ALPHABETS, key=lambda alphabet: alphabet.score(body))
    found = alphabet.find(header.take_bare(body, _width(body)))
    rows = alphabet.rectangle(found)
    header.check_size(len(rows), len(rows[0]))
    is_point_maze = any(_RESET in row for row in rows) and _is_walled_by_ones(rows)
    marks = mark_tiles(found, rows, STARTS + _RESET) | _digit_marks(found, rows)
    rows = translate(rows, marks | dict.fromkeys(".O", "0"))
    floor = _place_marks(header, rows)
    wall = stated_wall(lines)
    if wall is not None:
        contradicted = joins(rows, 1 - wall) and not joins(rows, wall)
        return Matrix(rows, None if contradicted else wall, floor)
    if alphabet is not ALPHABET or 0 in floor or is_point_maze:
        return Matrix(rows, 1, floor)
    if 1 in floor:
        # The header may as well count from 1, and so have missed its cells.
        return Matrix(rows, 0 if joins(rows, 0) else None, floor)
    return Matrix(rows, evident_wall(rows), floor)


def _is_walled_by_ones(rows: list[str]) -> bool:
    return set(rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)) == {"1"}


def _width(lines: list[Line]) -> int:
    """The width of the grid. Header lines of two numbers do not count, since they may outnumber its rows."""
    rows = [line for line in lines if line.tokens and not line.worded and "X" not in line.cells]
    return ALPHABET.width([line for line in rows if len(line.cells) > 2] or rows)


def refuse_spaces_for_floor(lines: list[Line]) -> None:
    """Among nothing but 1s and marks, spaces that do not part every cell from the next may be floor."""
    plain = [line for line in lines if not line.worded]
    symbols = set("".join(line.full_drawing for line in plain))
    if any(len(line.symbols) > 1 for line in plain) or not {"1", " "} <= symbols <= set(
        "1 " + STARTS + GOALS
    ):
        return
    drawn = [line for line in plain if line.drawing]
    layouts = {re.sub(r"\S", "1", line.drawing) for line in drawn}
    if len(layouts) > 1 or any("11" in layout or " " not in layout.strip() for layout in layouts):
        spaced = next(line for line in plain if " " in line.full_drawing)
        raise fault(spaced.number, "a space among 1s may be floor or mere spacing. Write 0 for floor")


def _digit_marks(lines: list[Line], rows: list[str]) -> dict[str, str]:
    """2 is the start and 3 the goal, but only as one pair: other files use them for walls or traps."""
    marks = "".join(translate(rows, dict.fromkeys("01.O", "")))
    if sorted(marks) != ["2", "3"]:
        for line, row in zip(lines, rows, strict=True):
            if digit := re.search("[23]", row):
                raise fault(
                    line.number,
                    f"cell {digit.end()} holds {digit[0]}, whose meaning is unclear. "
                    "Mark the start and goal with S and G, or with one 2 and one 3",
                )
    return {"2": "S", "3": "G"}


def _place_marks(header: Header, rows: list[str]) -> dict[int, int]:
    """Writes the header's start and goal into `rows`. Returns the digits under them, each with its line."""
    floor = {}
    for key, mark in (("start", "S"), ("goal", "G")):
        if key in header.entries:
            line = header.entries[key].line
            row, column = header.cell(key, len(rows), len(rows[0]))
            held = rows[row][column]
            if held == mark:
                continue
            if held not in "01" or any(mark in cells for cells in rows):
                raise fault(line, f"the {key} {row},{column} disagrees with the marks in the grid")
            floor[int(held)] = line
            rows[row] = rows[row][:column] + mark + rows[row][column + 1 :]
    return floor
