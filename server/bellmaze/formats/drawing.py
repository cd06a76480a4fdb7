"""ASCII mazes: one character a cell, with spaces, dots or the letter O for floor."""

from typing import Any

from bellmaze.formats.grid import GOALS, STARTS, Alphabet, mark_tiles, translate
from bellmaze.formats.lines import Line, fault
from bellmaze.formats.spaces import dedent, is_walled, pad, with_floor

WALLS = ("#", "X", "%", "@T", "*", "█", "■", "W")
_FLOORS = (". ", "O")  # never mixed, since an O among dots or spaces may be a start or a pit
_BULKS = [*(walls + floor for floor in _FLOORS for walls in WALLS), "O. "]  # in the last, O is the wall
ALPHABETS = [
    Alphabet("an ASCII maze", bulk, STARTS + GOALS + "R", spaces_are_cells=" " in bulk) for bulk in _BULKS
]


def read(lines: list[Line]) -> dict[str, Any]:
    alphabet = max(ALPHABETS, key=lambda alphabet: alphabet.score(lines))
    floor = _FLOORS[0] if alphabet.spaces_are_cells else _FLOORS[1]
    walls = alphabet.bulk.removesuffix(floor)
    found = alphabet.find(lines)
    if len(found) == 1 and any(line.worded for line in lines) and "S" not in found[0].drawing:
        raise fault(found[0].number, "this is the only line that could belong to a maze")
    if alphabet.spaces_are_cells:
        found, rows = _drawn_rows(alphabet, walls, lines, found)
    else:
        rows = alphabet.rectangle(found)
    if walls == "O" and not is_walled(rows, walls):
        raise fault(
            next((line for line in found if "O" in line.drawing), found[0]).number,
            "the letter O may be a wall or floor here, since it does not run all round the maze. "
            "Write # for a wall and a dot for floor",
        )
    tiles = dict.fromkeys(walls, "#") | dict.fromkeys(floor, ".")
    return {"rows": translate(rows, mark_tiles(found, rows) | tiles)}


def _drawn_rows(
    alphabet: Alphabet, walls: str, lines: list[Line], found: list[Line]
) -> tuple[list[Line], list[str]]:
    """The lines of a maze whose floor is dots or spaces, and their cells."""
    _refuse_stray_separators(found)
    rows = dedent([line.drawing for line in found])
    dotted = any("." in row for row in rows)
    spaced_out = (dotted or _is_framed(rows, walls)) and not any(row[1::2].strip() for row in rows)
    if spaced_out:
        rows = [row[::2] for row in rows]  # a space after every cell
    if dotted and not any(" " in row for row in rows):
        alphabet.rectangle([Line(line.number, row) for line, row in zip(found, rows, strict=True)])
        return found, rows
    return (found, pad(found, rows, walls)) if spaced_out else with_floor(lines, found, walls)


def _is_framed(rows: list[str], walls: str) -> bool:
    """Whether the first and the last row are walls, if every other character is a cell."""
    ends = (rows[0][::2], rows[-1][::2])
    solid = all(" " not in end and sum(map(end.count, walls)) > 2 for end in ends)
    return solid and len(rows) > 2 and len(rows[0]) == len(rows[-1])


def _refuse_stray_separators(found: list[Line]) -> None:
    """A tab inside a drawing may stand for any number of spaces."""
    separated = [line for line in found if len(line.symbols) > 1]
    if separated and any(line.fields is None and len(line.drawing) > 1 for line in found):
        raise fault(separated[0].number, "this row has tabs or commas in it, but other rows have none")
