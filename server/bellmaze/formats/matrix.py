"""Matrices of 0 and 1, in which either digit may be the wall."""

import re
from string import ascii_uppercase
from typing import Any

from bellmaze.formats.grid import GOALS, STARTS, Alphabet, mark_tiles, translate
from bellmaze.formats.header import Header
from bellmaze.formats.lines import Line, fault
from bellmaze.formats.polarity import evident_wall, stated_wall

ALPHABET = Alphabet("a 0/1 matrix", "01", "23" + STARTS + GOALS)


def readings(lines: list[Line], wall: int | None) -> dict[int, dict[str, Any]]:
    """The maze by the digit that is its wall: one reading, or both where nothing decides."""
    header = Header()
    body = _without_labels(header.take_named(lines))
    found = ALPHABET.find(header.take_bare(body, _width(body)))
    rows = ALPHABET.rectangle(found)
    header.check_size(len(rows), len(rows[0]))
    rows = translate(rows, mark_tiles(found, rows) | _digit_marks(found, rows))
    under = _place_marks(header, rows)
    if wall is None:
        wall = stated_wall(lines)
    if wall is None:
        wall = 1 - min(under) if under else evident_wall(rows)
    if wall in under:
        raise fault(under[wall], f"this cell holds {wall}, which is a wall (rows and columns count from 0)")
    walls = (1, 0) if wall is None else (wall,)
    return {digit: {"rows": translate(rows, {str(digit): "#", str(1 - digit): "."})} for digit in walls}


def _width(lines: list[Line]) -> int:
    """That of most rows, though header lines of two numbers may outnumber them."""
    rows = [line for line in lines if line.tokens and not line.worded and "X" not in line.cells]
    return ALPHABET.width([line for line in rows if len(line.cells) > 2] or rows)


def _counts(labels: list[str]) -> bool:
    """Whether `labels` run 0 1 2, 1 2 3, V1 V2 V3 or A B C."""
    labels = [re.sub(r"^\D{1,20}(?=\d)", "", label.strip()) for label in labels]
    n = len(labels)
    return labels in ([*map(str, range(n))], [*map(str, range(1, n + 1))], [*ascii_uppercase[:n]])


def _without_labels(lines: list[Line]) -> list[Line]:
    """Drops the row and the column in which a data frame numbers its cells."""
    table = [line for line in lines if len(line.tokens) > 1 and (not line.worded or _counts(line.tokens))]
    if len(table) < 2 or not _counts(table[0].tokens):
        return lines
    top, rows = table[0], table[1:]
    indexed = len(rows[0].tokens) == len(top.tokens) + 1 and _counts([row.tokens[0] for row in rows])
    if indexed:
        stripped = {row: Line(row.number, ";".join(row.tokens[1:])) for row in rows}
        return [stripped.get(line, line) for line in lines if line is not top]
    # The row 0 1 2 may be floor, wall and start.
    return [line for line in lines if line is not top] if len(top.tokens) > 3 else lines


def _digit_marks(lines: list[Line], rows: list[str]) -> dict[str, str]:
    """2 is the start and 3 the goal, but only as one pair: other files use them for walls or traps."""
    marks = "".join(translate(rows, {"0": "", "1": ""}))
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
    under = {}
    for key, mark in (("start", "S"), ("goal", "G")):
        if key in header.entries:
            line = header.entries[key].line
            row, column = header.cell(key, len(rows), len(rows[0]))
            held = rows[row][column]
            if held == mark:
                continue
            if held not in "01" or any(mark in cells for cells in rows):
                raise fault(line, f"the {key} {row},{column} disagrees with the marks in the grid")
            under[int(held)] = line
            rows[row] = rows[row][:column] + mark + rows[row][column + 1 :]
    return under
