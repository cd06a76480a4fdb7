"""Sheets whose walls are filled cells, or borders between the cells."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmaze.errors import InputError
from bellmaze.formats import exits
from bellmaze.formats.drawing import WALLS
from bellmaze.formats.grid import GOALS, STARTS
from bellmaze.formats.lines import Line
from bellmaze.formats.marks import MARK_ADVICE, choose_marks, hue_of, unexplained
from bellmaze.formats.options import HUES, Hue, Options
from bellmaze.formats.workbooks.sheets import WHITE, Colour, Place, Sheet, address, bounds

_MARKS = dict.fromkeys([*STARTS, "START", "ENTRANCE"], "S")
_MARKS |= dict.fromkeys([*GOALS, "GOAL", "END", "FINISH", "EXIT"], "G")
_TYPED_WALLS = set("".join(WALLS))
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_GREY = 20  # a colour whose channels differ by less has no hue
_DARK = 150  # the greatest brightness of a dark colour


def recognises(sheet: Sheet) -> bool:
    """Whether the walls are in the sheet's looks. Where they are typed, its looks are only decoration."""
    symbols = {place: text.strip().upper() for place, text in sheet.texts.items() if len(text.strip()) == 1}
    typed = [place for place, symbol in symbols.items() if symbol in _TYPED_WALLS or symbol in "01FH."]
    painted = sheet.fills.keys() - sheet.texts.keys()
    if len(typed) < 2 and not any(symbols[place] in _TYPED_WALLS for place in typed):
        is_table = len(sheet.texts) - len(symbols) > len(painted) + len(sheet.borders) / 2
        return not is_table and bool(painted or _border_walls(sheet))
    if len({sheet.fills.get(place) for place in typed}) == 1 and len(painted) > len(typed) > 0:
        return _has_painted_walls(sheet, painted)
    rows, columns = bounds(symbols)
    inside = {(row, column) for row, column in painted if row in rows and column in columns}
    return _has_painted_walls(sheet, inside)


def _has_painted_walls(sheet: Sheet, painted: set[Place]) -> bool:
    return any(_brightness(sheet.fills[place]) < _DARK for place in painted)


def read(sheet: Sheet, options: Options) -> dict[str, Any]:
    fills = _without_titles(sheet)
    lines = _border_walls(sheet)
    drawn = fills.keys() | sheet.borders.keys()
    rows, columns = bounds(drawn | _belonging(sheet, drawn) | sheet.blanks)
    typed = {
        place: tile
        for place, text in sheet.texts.items()
        if place[0] in rows and place[1] in columns and (tile := _typed_tile(place, text))
    }
    if sum(tile == "1" for tile in typed.values()) > 2:
        raise InputError("some walls seem to be typed as 1, and others only painted. Keep to one way")
    tiles = _painted_tiles(fills, typed, len(rows) * len(columns), lines, options) | typed
    grid = [[tiles.get((row, column), ".") for column in columns] for row in rows]
    numbered = [place for place, tile in typed.items() if _NUMBER.fullmatch(tile)]
    if numbered and (lines or "G" in tiles.values() or len(numbered) > len(rows) * len(columns) / 2):
        raise InputError(
            f"cell {address(numbered[0])} holds a number, which may be an exit or a note. Delete it"
        )
    if numbered:
        return exits.read(
            [Line(r, ",".join(cells), listed=True) for r, cells in zip(rows, grid, strict=True)]
        )
    if lines:
        grid = _between_lines(np.array(grid), lines, (rows[0], columns[0])).tolist()
    return {"rows": ["".join(cells) for cells in grid]}


def _typed_tile(place: Place, text: str) -> str | None:
    """The tile or the number that a cell's text stands for. None leaves it to the fill."""
    symbol = text.strip().upper()
    if symbol in _MARKS:
        return _MARKS[symbol]
    if symbol in _TYPED_WALLS:
        return "#"
    if symbol in ("0", "."):
        return None
    if _NUMBER.fullmatch(symbol):
        return symbol
    raise InputError(
        f"cell {address(place)} holds {text!r:.30}, but a painted maze holds only S, G and numbers"
    )


def _without_titles(sheet: Sheet) -> dict[Place, Colour]:
    """The fills, apart from a banner behind a title and the samples of a legend."""
    fills = dict(sheet.fills)
    prose = [
        place for place, text in sheet.texts.items() if len(text.strip()) > 1 and not _NUMBER.fullmatch(text)
    ]
    for row, column in prose:
        is_mark = sheet.texts[row, column].strip().upper() in _MARKS
        sample = (row, column - 1)
        if (row, column) not in fills and (row, column - 2) not in fills and _is_apart(sample, sheet):
            fills.pop(sample, None)
        elif not is_mark and (banner := fills.get((row, column))):
            while fills.get((row, column)) == banner and sheet.fills.get((row + 1, column)) != banner:
                del fills[row, column]
                column += 1
    return fills


def _is_apart(sample: Place, sheet: Sheet) -> bool:
    """Whether a filled cell is a sample in a legend, whose entries have a word each."""
    row, column = sample
    words = sum(len(sheet.texts.get((row + step, column + 1), "")) > 1 for step in (-2, -1, 1, 2))
    return sample in sheet.fills and (words > 0 or sheet.texts[row, column + 1].strip().upper() not in _MARKS)


def _belonging(sheet: Sheet, drawn: set[Place]) -> set[Place]:
    """The marks and exits of the maze. A word beside it is a label, and numbers along it count its cells."""
    if not drawn:
        raise InputError("found no maze in this sheet")
    rows, columns = bounds(drawn)
    outside = {
        (row, column): text.strip().upper()
        for (row, column), text in sheet.texts.items()
        if row not in rows or column not in columns
    }
    for axis, span in enumerate((columns, rows)):
        counts = Counter(place[axis] for place in outside)
        outside = {place: text for place, text in outside.items() if counts[place[axis]] < max(len(span), 3)}
    words = {place for place, text in sheet.texts.items() if len(text) > 1 and not _NUMBER.fullmatch(text)}
    return {
        (row, column)
        for (row, column), text in outside.items()
        if (text in _MARKS or _NUMBER.fullmatch(text))
        and not {(row, column - 1), (row, column + 1)} & (words | (sheet.fills.keys() - drawn))
    }


def _painted_tiles(
    fills: dict[Place, Colour], typed: dict[Place, str], area: int, lines: set[Place], options: Options
) -> dict[Place, str]:
    """The walls and the marks among the filled cells."""
    fills = {place: colour for place, colour in fills.items() if place not in typed}
    counts = Counter(fills.values())
    walls = _wall_colours(counts, all_painted=len(fills) + len(typed) == area, has_lines=bool(lines))
    hues: dict[Colour, Hue] = {
        colour: HUES[int(hue_of(np.array(colour)))]
        for colour in counts
        if colour not in walls and _has_hue(colour)
    }
    if len(fills) + len(typed) == area:
        hues.pop(max(counts.keys() - walls, key=counts.__getitem__, default=WHITE), None)  # the floor
    places = {
        hue: {place for place, colour in fills.items() if hues.get(colour) == hue} for hue in hues.values()
    }
    ends = typed.keys() | {place for cells in places.values() if len(cells) == 1 for place in cells}
    spots = {hue: len(cells) for hue, cells in places.items() if not _is_path(cells, ends)}
    marks = choose_marks(spots, options, "".join(typed.values()))
    if marks.unexplained:
        example = address(min(places[marks.unexplained[0]]))
        raise InputError(f"{unexplained(marks.unexplained)} (see {example}). {MARK_ADVICE}")
    tiles = {place: "#" for place, colour in fills.items() if colour in walls}
    for hue, cells in places.items():
        tiles |= dict.fromkeys(cells, "S" if hue == marks.start else "G" if hue == marks.goal else ".")
    return tiles


def _wall_colours(counts: Counter[Colour], all_painted: bool, has_lines: bool) -> set[Colour]:
    """The greys, or else the commonest colour. Where the floor is painted too, it is the lighter one."""
    greys = {colour for colour in counts if not _has_hue(colour)}
    dark = {colour for colour in greys if _brightness(colour) < _DARK}
    common = [colour for colour, count in counts.most_common(2) if count > 1 or len(counts) == 1]
    if all_painted:
        return dark or {min(common, key=_brightness, default=WHITE)}
    if has_lines:
        return dark
    # Beside dark walls, a pale grey is the floor's. Walls are often painted in several dark shades.
    return dark or greys or set(common[:1])


def _is_path(cells: set[Place], ends: set[Place]) -> bool:
    """Whether the cells make a line without a break, as a solution does, or lie between two marks."""
    links = [len(_neighbours(place) & (cells | ends)) for place in cells]
    return (
        len(cells) > 1 and min(links) > 0 and links.count(1) <= (0 if len(ends) > 1 else 2) < len(cells) - 1
    )


def _neighbours(place: Place) -> set[Place]:
    row, column = place
    return {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}


def _border_walls(sheet: Sheet) -> set[Place]:
    """The borders that are walls, each at twice its cell's place plus one step towards its side.

    Borders on every side of every cell are only a ruling, and a mere frame holds no walls.
    """
    weights: dict[Place, int] = {}
    for (row, column), sides in sheet.borders.items():
        for (down, right), weight in zip(((-1, 0), (1, 0), (0, -1), (0, 1)), sides, strict=True):
            side = (2 * row + down, 2 * column + right)
            weights[side] = max(weight, weights.get(side, 0))
    drawn = {side for side, weight in weights.items() if weight}
    if all(all(sides) for sides in sheet.borders.values()):
        drawn = {side for side, weight in weights.items() if weight == 2 > min(weights.values())}
    if not drawn:
        return set()
    rows, columns = zip(*drawn, strict=True)
    frame = (min(rows), max(rows)), (min(columns), max(columns))
    inner = [side for side in drawn if side[0] not in frame[0] and side[1] not in frame[1]]
    is_ruling = len(inner) >= 0.9 * sum(
        row not in frame[0] and column not in frame[1] for row, column in weights
    )
    return set() if is_ruling else drawn


def _between_lines(cells: NDArray[np.str_], lines: set[Place], corner: Place) -> NDArray[np.str_]:
    """As in an edge-wall maze, n cells a side turn into 2n + 1."""
    grid = np.full((2 * cells.shape[0] + 1, 2 * cells.shape[1] + 1), ".")
    grid[::2, ::2] = "#"
    grid[1::2, 1::2] = cells
    rows, columns = (np.array(list(lines)) - 2 * np.array(corner) + 1).T
    grid[rows, columns] = "#"
    # A border may belong to the cell outside the maze, which is then no part of it.
    return grid[
        rows.min() // 2 * 2 : (rows.max() + 1) // 2 * 2 + 1,
        columns.min() // 2 * 2 : (columns.max() + 1) // 2 * 2 + 1,
    ]


def _has_hue(colour: Colour) -> bool:
    return max(colour) - min(colour) >= _GREY and max(colour) > 110


def _brightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]
