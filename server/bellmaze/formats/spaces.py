"""Which spaces and blank lines of a drawing are floor, and which are only its margin."""

from itertools import takewhile

from bellmaze.formats.grid import GOALS, STARTS, checked
from bellmaze.formats.lines import Line, doubtful_gap, fault, skipped

_INDENT = 4  # this many spaces before a solid left edge are indentation
_ADVICE = "Delete them, or write a dot in each cell that is floor"


def with_floor(lines: list[Line], found: list[Line], walls: str) -> tuple[list[Line], list[str]]:
    """The lines and cells of a maze in which spaces are floor. `found` are its lines that are not blank."""
    width = _width(found)
    kept = _with_blank_rows(lines, found, width)
    inner = kept[kept.index(found[0]) : kept.index(found[-1]) + 1]
    rows = dedent([line.drawing for line in inner])
    if is_walled(rows, walls):
        return inner, pad(inner, rows, walls)  # whatever lies outside is margin
    rows = [line.drawing for line in kept]
    # Quotes show where a row begins and ends, and so does a blank row of the full width.
    if not found[0].listed and kept == found:
        _refuse_doubtful_end(found, width)
        rows = _without_indentation(found)
    gaps = skipped(kept)
    if 0 < len(gaps) < len(kept) - 1:
        raise doubtful_gap(gaps[0])
    if found[0].listed or kept != found:
        return kept, checked(kept, [row.ljust(width) for row in rows])
    return kept, pad(kept, rows, walls)


def is_walled(rows: list[str], walls: str) -> bool:
    """Whether a wall runs round `rows`, apart from marks and a few doors. A marked corner is a door."""
    width = max(map(len, rows))
    if min(len(rows), width) < 3:
        return False
    top, *middle, bottom = (row.ljust(width) for row in rows)
    rim = top + bottom + "".join(row[0] + row[-1] for row in middle)
    corners = top[0] + top[-1] + bottom[0] + bottom[-1]
    doors = rim.count(" ") + rim.count(".") + sum(corner not in walls for corner in corners)
    return not corners.strip(walls + STARTS + GOALS) and doors <= len(rim) // 8


def pad(lines: list[Line], rows: list[str], walls: str) -> list[str]:
    """Fills short rows with floor, since editors strip the spaces at the end of a line."""
    width = max(map(len, rows))
    for line, row in ((lines[0], rows[0]), (lines[-1], rows[-1])):
        if 2 * len(row) < width and not row.strip(walls) and len(line.full_drawing) < width:
            raise fault(line.number, f"this row has {len(row)} cells, but the maze is {width} wide")
    return checked(lines, [row.ljust(width) for row in rows])


def dedent(rows: list[str]) -> list[str]:
    indent = min(len(row) - len(row.lstrip()) for row in rows if row)
    return [row[indent:] for row in rows]


def _width(found: list[Line]) -> int:
    """The spaces at the end of a line count if they are quoted, or if they make all lines equally long."""
    lengths = {len(line.full_drawing) for line in found}
    if found[0].listed or len(lengths) == 1:
        return max(lengths)
    return max(len(line.drawing) for line in found)


def _with_blank_rows(lines: list[Line], found: list[Line], width: int) -> list[Line]:
    """`found`, and the rows of nothing but spaces that lie among them or adjoin them."""

    def is_floor(line: Line) -> bool:
        return not line.drawing and (line.listed if found[0].listed else len(line.full_drawing) == width)

    def adjoining(edge: Line, beyond: list[Line]) -> list[Line]:
        return [
            line
            for distance, line in enumerate(takewhile(is_floor, beyond), 1)
            if line.listed or abs(line.number - edge.number) == distance
        ]

    first = lines.index(found[0])
    last = lines.index(found[-1])
    drawn = set(found)
    above = adjoining(found[0], lines[:first][::-1])
    among = [line for line in lines[first : last + 1] if line in drawn or is_floor(line)]
    below = adjoining(found[-1], lines[last + 1 :])
    return above[::-1] + among + below


def _refuse_doubtful_end(found: list[Line], width: int) -> None:
    if all(len(line.drawing) < width for line in found):
        raise fault(found[0].number, f"every line ends in spaces, which may be floor or a margin. {_ADVICE}")


def _without_indentation(found: list[Line]) -> list[str]:
    """Leading spaces are floor, unless they lie outside a solid left edge or a dotted floor."""
    rows = [line.drawing for line in found]
    inner = dedent(rows)
    indent = len(rows[0]) - len(inner[0])
    if not indent or any(row[0] == " " for row in inner):
        return rows
    if indent >= _INDENT or any("." in row for row in inner):
        return inner
    raise fault(found[0].number, f"every line begins with spaces, which may be floor or a margin. {_ADVICE}")
