"""Matrices of 0 and 1, in which either digit may be the wall."""

import re
from string import ascii_uppercase
from typing import Any, NamedTuple

from bellmaze.formats.grid import GOALS, STARTS, Alphabet, mark_tiles, translate
from bellmaze.formats.header import Header
from bellmaze.formats.lines import Line, fault
from bellmaze.formats.polarity import evident_wall, joins, stated_wall

_MARKS = "23" + STARTS + GOALS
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
    body = _without_labels(header.take_named(lines))
    alphabet = max(ALPHABETS, key=lambda alphabet: alphabet.score(body))
    found = alphabet.find(header.take_bare(body, _width(body)))
    rows = alphabet.rectangle(found)
    header.check_size(len(rows), len(rows[0]))
    rows = translate(rows, mark_tiles(found, rows) | _digit_marks(found, rows) | dict.fromkeys(".O", "0"))
    floor = _place_marks(header, rows)
    wall = stated_wall(lines)
    if wall is not None:
        return Matrix(rows, wall, floor)
    if alphabet is not ALPHABET or 0 in floor:
        return Matrix(rows, 1, floor)
    if 1 in floor:
        # The header may as well count from 1, and so have missed its cells.
        return Matrix(rows, 0 if joins(rows, 0) else None, floor)
    return Matrix(rows, evident_wall(rows), floor)


def _width(lines: list[Line]) -> int:
    """The width of the grid. Header lines of two numbers do not count, since they may outnumber its rows."""
    rows = [line for line in lines if line.tokens and not line.worded and "X" not in line.cells]
    return ALPHABET.width([line for line in rows if len(line.cells) > 2] or rows)


def _is_numbering(labels: list[str]) -> bool:
    """Whether `labels` run 0 1 2, 1 2 3, V1 V2 V3 or A B C."""
    labels = [re.sub(r"^\D{1,20}(?=\d)", "", label.strip()) for label in labels]
    n = len(labels)
    return labels in ([*map(str, range(n))], [*map(str, range(1, n + 1))], [*ascii_uppercase[:n]])


def _without_labels(lines: list[Line]) -> list[Line]:
    """Drops the row and the column in which a data frame numbers its cells."""
    table = [
        line for line in lines if len(line.tokens) > 1 and (not line.worded or _is_numbering(line.tokens))
    ]
    if len(table) < 2 or not _is_numbering(table[0].tokens):
        return lines
    top, *rows = table
    indexed = len(rows[0].tokens) == len(top.tokens) + 1 and _is_numbering([row.tokens[0] for row in rows])
    if indexed:
        stripped = {row: Line(row.number, ";".join(row.tokens[1:]), separator=";") for row in rows}
        return [stripped.get(line, line) for line in lines if line is not top]
    # The row 0 1 2 may be floor, wall and start.
    return [line for line in lines if line is not top] if len(top.tokens) > 3 else lines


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
