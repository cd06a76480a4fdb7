"""Mazes whose walls lie between the cells, drawn with `+--+` or `o---o` and `|`.

Every post and every wall becomes a cell, so n cells a side turn into 2n + 1.
"""

import re
from collections import Counter
from itertools import groupby
from typing import Any

from bellmaze.formats.grid import GOALS, STARTS, Alphabet, checked, mark_tiles, translate
from bellmaze.formats.lines import READING, Line, fault, too_large
from bellmaze.progress import report
from bellmaze.world.limits import MAX_SIDE

ALPHABET = Alphabet("an edge-wall maze", "+O-| ", STARTS + GOALS + ".*", spaces_are_cells=True)
_POST = re.compile("[+O]")
_CONTENTS = {mark: mark for mark in STARTS + GOALS} | {"": "."}


def read(lines: list[Line]) -> dict[str, Any]:
    found = ALPHABET.find(lines)
    for line in (found[0], found[-1]):
        if not _has_posts(line):
            raise fault(line.number, "an edge-wall maze begins and ends with a line of posts, like +--+--+")
    columns = _post_columns([line for line in found if _has_posts(line)])
    drawn: list[tuple[Line, str]] = []
    for posts, group in groupby(found, _has_posts):
        band = list(group)
        if not posts:
            drawn.append((band[0], _cell_row(band, columns)))
            continue
        for index, line in enumerate(band):
            if index and line.number == band[index - 1].number + 1:
                raise fault(line.number, "a row of cells is missing above this line of posts")
            if index:
                drawn.append((line, "." * (2 * len(columns) - 1)))
            drawn.append((line, _post_row(line, columns)))
    sources = [line for line, _ in drawn]
    rows = checked(sources, [row for _, row in drawn])
    return {"rows": translate(rows, mark_tiles(sources, rows))}


def _has_posts(line: Line) -> bool:
    return "|" not in line.drawing and _POST.search(line.drawing) is not None


def _post_columns(lines: list[Line]) -> range:
    """The columns in which most lines have their posts."""
    gaps = Counter(len(gap) + 1 for line in lines for gap in _POST.split(line.drawing)[1:-1] if gap)
    if not gaps:
        raise fault(lines[0].number, "the posts leave no room for cells between them")
    left = Counter(len(line.drawing) - len(line.drawing.lstrip()) for line in lines).most_common(1)[0][0]
    columns = range(left, max(ALPHABET.width(lines), left + 1), gaps.most_common(1)[0][0])
    if max(len(lines), len(columns)) * 2 - 1 > MAX_SIDE:
        raise too_large(lines[0].number, f"{2 * len(lines) - 1:,}×{2 * len(columns) - 1:,} cells")
    return columns


def _post_row(line: Line, columns: range) -> str:
    text = line.drawing
    if len(text) != columns[-1] + 1 or text[: columns[0]].strip():
        raise fault(line.number, "the posts of this line do not line up with the others")
    row = "#"
    for column in columns[1:]:
        begin = column - columns.step + 1
        if text[column] not in "+O- " or text[begin - 1] not in "+O- ":
            raise fault(line.number, f"a post is missing near column {column + 1}")
        gap = text[begin:column]
        row += ("#" if not gap.strip("-") else _content(line, gap, begin)) + "#"
    return row


def _cell_row(band: list[Line], columns: range) -> str:
    """One row of cells, which may be several lines tall."""
    rows = [_cell_line(line, columns) for line in band]
    for line, row in zip(band[1:], rows[1:], strict=True):
        if row[::2] != rows[0][::2]:
            raise fault(line.number, "a line of posts is missing above this row of cells")
    # Letters sort after the dot, so a mark on any line of the band is kept.
    return "".join(map(max, zip(*rows, strict=True)))


def _cell_line(line: Line, columns: range) -> str:
    report(READING)
    text = line.drawing.ljust(columns[-1] + 1)
    if text[: columns[0]].strip() or len(text) > columns[-1] + 1:
        raise fault(line.number, "this row reaches beyond the posts")
    row = ""
    for column in columns:
        row += "#" if text[column] == "|" else _content(line, text[column], column)
        if column != columns[-1]:
            row += _content(line, text[column + 1 : column + columns.step], column + 1)
    return row


def _content(line: Line, text: str, column: int) -> str:
    """The tile for the text between two posts. Dots and stars draw a solution, and are read as floor."""
    content = _CONTENTS.get(text.strip(" .*"))
    if content is None:
        raise fault(line.number, f"{text!r:.30} at column {column + 1} does not fit between the posts")
    return content
