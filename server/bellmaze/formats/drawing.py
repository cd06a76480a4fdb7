"""ASCII mazes: one character a cell, with spaces, dots or the letter O for floor."""

from typing import Any

from bellmaze.formats.grid import GOALS, STARTS, Alphabet, checked, mark_tiles, translate
from bellmaze.formats.lines import Line, fault

WALLS = ("#", "X", "%", "@T", "*", "█", "■", "W")
_FLOORS = (". ", "O")  # never mixed, since an O among dots or spaces may be a start or a pit
ALPHABETS = [
    Alphabet("an ASCII maze", walls + floor, STARTS + GOALS + "R", spaces_are_cells=" " in floor)
    for floor in _FLOORS
    for walls in WALLS
]
_TILES = dict.fromkeys("".join(WALLS), "#") | dict.fromkeys("".join(_FLOORS), ".")


def read(lines: list[Line]) -> dict[str, Any]:
    alphabet = max(ALPHABETS, key=lambda alphabet: alphabet.score(lines))
    found = alphabet.find(lines)
    if len(found) == 1 and any(line.worded for line in lines) and "S" not in found[0].drawing:
        raise fault(found[0].number, "this is the only line that could belong to a maze")
    if alphabet.spaces_are_cells:
        found, rows = _drawn_rows(alphabet, lines, found)
    else:
        rows = alphabet.rectangle(found)
    return {"rows": translate(rows, mark_tiles(found, rows) | _TILES)}


def _drawn_rows(alphabet: Alphabet, lines: list[Line], found: list[Line]) -> tuple[list[Line], list[str]]:
    """The lines of a maze whose floor is dots or spaces, and their cells."""
    _refuse_stray_separators(found)
    walls = alphabet.bulk.removesuffix(". ")
    rows = _without_margin([line.drawing for line in found], walls)
    dotted = any("." in row for row in rows)
    framed = len(rows) > 2 and len(rows[0]) == len(rows[-1]) and " " not in rows[0][::2] + rows[-1][::2]
    if (dotted or framed) and not any(row[1::2].strip() for row in rows):
        rows = [row[::2] for row in rows]  # a space after every cell
    if dotted and not any(" " in row for row in rows):
        alphabet.rectangle([Line(line.number, row) for line, row in zip(found, rows, strict=True)])
        return found, rows
    rows = _with_quoted_spaces(found, rows, walls)
    found, rows = _with_open_rows(lines, found, rows, walls)
    return found, pad(found, rows, walls)


def _refuse_stray_separators(found: list[Line]) -> None:
    """A tab inside a drawing may stand for any number of spaces."""
    separated = [line for line in found if len(line.symbols) > 1]
    if separated and any(line.fields is None and len(line.drawing) > 1 for line in found):
        raise fault(separated[0].number, "this row has tabs or commas in it, but other rows have none")


def pad(lines: list[Line], rows: list[str], walls: str) -> list[str]:
    """Fills short rows with floor, since editors strip the spaces at the end of a line."""
    width = max(map(len, rows))
    for line, row in ((lines[0], rows[0]), (lines[-1], rows[-1])):
        if 2 * len(row) < width and not row.strip(walls):
            raise fault(line.number, f"this row has {len(row)} cells, but the maze is {width} wide")
    return checked(lines, [row.ljust(width) for row in rows])


def dedent(rows: list[str]) -> list[str]:
    indent = min(len(row) - len(row.lstrip()) for row in rows)
    return [row[indent:] for row in rows]


def _without_margin(rows: list[str], walls: str) -> list[str]:
    """Leading spaces are floor, unless they lie outside a solid left wall or a dotted floor."""
    inner = dedent(rows)
    walled = all(row[0] in walls + STARTS + GOALS for row in inner)
    dotted = any("." in row for row in inner) and not any(row[0] == " " for row in inner)
    return inner if walled or dotted else rows


def _with_quoted_spaces(found: list[Line], rows: list[str], walls: str) -> list[str]:
    """In a list of strings, the spaces before the closing quotes are floor, unless outside a solid wall."""
    width = max(map(len, rows))
    strings = [line.fields[0] for line in found if line.listed and line.fields]
    if not strings or all(len(row) == width and row[-1] in walls for row in rows):
        return rows
    spaces = min(len(string) - len(string.rstrip()) for string in strings)
    return [row.ljust(width + spaces) for row in rows]


def _with_open_rows(
    lines: list[Line], found: list[Line], rows: list[str], walls: str
) -> tuple[list[Line], list[str]]:
    """In a maze with no outer wall, a line of exactly its width in spaces is a row of floor."""
    if all(row[0] in walls for row in rows):
        return found, rows
    width = max(map(len, rows))
    drawn = dict(zip(found, rows, strict=True))
    near = range(found[0].number - 1, found[-1].number + 2)
    kept = [
        line
        for line in lines
        if line in drawn or (line.number in near and line.text.strip("\"'") == " " * width)
    ]
    return kept, [drawn.get(line, " " * width) for line in kept]
