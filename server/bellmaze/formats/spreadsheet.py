"""Grids that come from a spreadsheet: their separator, their margins, and empty cells for floor."""

from collections import Counter
from dataclasses import replace

from bellmaze.formats.drawing import WALLS
from bellmaze.formats.grid import GOALS, STARTS
from bellmaze.formats.lines import GAP_ADVICE, UNKNOWN, Line, doubtful_gap, fault, skipped
from bellmaze.formats.text import guess_separator

_MARKS = set(STARTS + GOALS + "R23")
_TILE_WORDS = {"start", "goal", "end", "finish", "exit", "wall"}


def separate(lines: list[Line]) -> list[Line]:
    """`lines`, each knowing the file's separator, if the file has a column for each cell."""
    # Titles and prose are left out, since their commas separate nothing.
    plain = [line for line in lines if not line.listed and not line.worded]
    # Tabs at the ends of a line may be indentation, so they count only if nothing else separates cells.
    separator = guess_separator((line.text.strip() for line in plain), ",;\t") or "\t"
    rows = [replace(line, separator=separator) for line in plain]
    # A maze that is typed into one column, or indented with tabs, has a whole row in one cell.
    one_column = all(len(row.filled_fields) < 2 for row in rows)
    if one_column and any(UNKNOWN in row.symbols for row in rows):
        return lines
    return [line if line.listed else replace(line, separator=separator) for line in lines]


def fill_floor(lines: list[Line]) -> list[Line]:
    """Where empty cells are the floor, writes a dot in each, so that no row or column of them is lost."""
    rows = [line for line in lines if line.is_sheet_row]
    if not _empty_cells_are_floor(rows):
        return lines
    others = [line for line in lines if line.text.strip() and not line.is_sheet_row]
    _refuse_rows_with_words(others)
    # Some editors strip the separators at the end of a line, which leaves rows of any length.
    usual_width = Counter(len(row.symbols) for row in rows).most_common(1)[0][0]
    width = max(usual_width, *(len(row.symbols.rstrip()) for row in rows))
    grid = {row: row.symbols[:width].ljust(width) for row in rows}
    if enclosed := _enclosed_part(grid):
        grid = enclosed
    else:
        refuse_doubtful_gaps(rows, others)
    floor = "F" if any("H" in cells for cells in grid.values()) else "."  # holes lie in ice
    filled = {
        row: replace(row, text=",".join(cells.replace(" ", floor)), separator=",")
        for row, cells in grid.items()
    }
    return [filled.get(line, line) for line in lines if line in filled or line in others]


def _empty_cells_are_floor(rows: list[Line]) -> bool:
    """Whether the sheet holds nothing but one kind of wall or holes, some marks and empty cells."""
    if all(len(row.symbols) == 1 for row in rows):
        return False  # the short lines of a drawing
    symbols = Counter("".join(row.symbols for row in rows))
    ragged = len({len(row.symbols) for row in rows}) > 1
    if not (" " in symbols or ragged) or symbols.keys() <= {" "}:
        return False
    # With dots for floor too, empty cells round the grid are only its margin.
    if "." in symbols and not any(" " in row.cells for row in rows):
        return False
    walls = symbols.keys() - _MARKS - {" ", "."}
    if not walls:
        return "F" not in symbols or (symbols["F"] == 1 and "G" not in symbols)  # F is a finish, not ice
    if walls == {"H"}:
        return "F" not in symbols
    return any(walls <= set(kind) for kind in (*WALLS, "1"))


def _enclosed_part(grid: dict[Line, str]) -> dict[Line, str] | None:
    """The maze without its margins, if a wall runs all round it. No agent could reach the cells outside."""
    used = [row for row, cells in grid.items() if cells.strip()]
    left = min(len(grid[row]) - len(grid[row].lstrip()) for row in used)
    right = max(len(grid[row].rstrip()) for row in used)
    part = {row: grid[row][left:right] for row in used}
    rows = list(part.values())
    border = rows[0] + rows[-1] + "".join(cells[0] + cells[-1] for cells in rows)
    corners = {rows[0][0], rows[0][-1], rows[-1][0], rows[-1][-1]}
    has_floor = any(" " in cells for cells in rows)
    return part if has_floor and " " not in border and not corners & _MARKS else None


def _refuse_rows_with_words(others: list[Line]) -> None:
    """A row such as `Start,,#` must not be passed over as a title."""
    for line in others:
        words = {field.strip().lower() for field in line.fields or []}
        has_wall = any(wall in line.symbols for wall in "".join(WALLS))
        if UNKNOWN in line.symbols and (has_wall or words & _TILE_WORDS):
            column = line.symbols.index(UNKNOWN)
            written = (line.fields or [])[column].strip()
            raise fault(
                line.number,
                f"cell {column + 1} holds {written!r:.30}, but a cell should be empty or hold one symbol, "
                "such as # for a wall, S for the start or G for the goal",
            )


def refuse_doubtful_gaps(rows: list[Line], others: list[Line]) -> None:
    """In a maze with an open edge, an empty row is floor. These two kinds may as well be mere spacing."""
    for row, text_beside in (
        (rows[0], any(line.worded and line.number < rows[0].number for line in others)),
        (rows[-1], any(line.worded and line.number > rows[-1].number for line in others)),
    ):
        if text_beside and not row.tokens:
            raise fault(row.number, f"this empty row may be floor, or a gap beside the text. {GAP_ADVICE}")
    between = [line for line in others if rows[0].number < line.number < rows[-1].number]
    gaps = skipped(sorted(rows + between, key=lambda line: line.number))
    # An editor that strips separators leaves a row of floor empty, even after every other row.
    ragged = len({len(row.symbols) for row in rows}) > 1
    if gaps and (ragged or len(gaps) < len(rows) - 1):
        raise doubtful_gap(gaps[0])
