"""A grid from a program: nested lists, a list of strings, or numpy's printed form.

Pasted text is only scanned, never evaluated.
"""

import re
from itertools import islice
from typing import Any

import numpy as np

from bellmaze.formats.lines import MAX_LINES, Line, add, fault, numbered, too_large
from bellmaze.world.limits import MAX_SIDE

_COMMENT = r"(?:\#|//)[^\n]{0,300}+"
_STRING = r"""b?"[^"\n]{0,5000}+"|b?'[^'\n]{0,5000}+'"""
_BRACKET = re.compile(r"[\[({]")
_OPENING = re.compile(
    rf"""\[ (?=\s*+(?:{_COMMENT}\s*+){{0,5}}+(?:[\[(]|b?["']))
      | \( (?=\s*+(?:\(\s*+[\d"']|(?:{_STRING})\s*+,\s*+["']))
      | \{{ (?=\s*+\{{)""",
    re.X,
)
_ROW = re.compile(
    rf"""(?:[\s,]++|{_COMMENT})*+
    (?: (?P<string>{_STRING})
      | [\[({{] (?P<list>(?:{_STRING}|[^\[\](){{}}"']++)*+) [\])}}]
      | (?P<end>[\])}}])
    )?""",
    re.X,
)
_ENDING = re.compile(rf"[ \t,;)]*+(?:[\w.\"' =,]++\)[ ;]*+)?(?:{_COMMENT})?$", re.M)


def _opening(text: str, position: int) -> re.Match[str] | None:
    """The first bracket that opens a grid, at the start of a line or as a value."""
    for bracket in islice(_BRACKET.finditer(text, position), MAX_LINES):
        before = text[max(bracket.start() - 100, 0) : bracket.start()].rstrip(" \t")
        if before[-1:] in "\n=(:" and (opening := _OPENING.match(text, bracket.start())):
            return opening
    return None


def split(text: str) -> list[Line]:
    """The lines of `text`. Each row of a list literal becomes one line, however it is laid out."""
    opening = _opening(text, 0)
    if opening is None:
        return numbered(text)
    lines = numbered(text[: text.rfind("\n", 0, opening.start()) + 1])
    position = opening.end()
    first = text.count("\n", 0, position) + 1
    number = first
    while True:
        row = _ROW.match(text, position)
        assert row
        begin = row.start(row.lastgroup) if row.lastgroup else row.end()
        number += text.count("\n", position, begin)
        position = row.end()
        if row["end"]:
            break
        if begin == len(text):
            raise fault(first, "the bracket that opens here is never closed")
        if row.lastgroup is None:
            found = text[begin : begin + 30].partition("\n")[0]
            raise fault(number, f"expected a row, as a list of cells or a string, but found {found!r}")
        cells = row["string"] or row["list"].replace("\n", " ").strip()
        if not cells.strip("\"'"):
            raise fault(number, "this row is empty")
        add(lines, Line(number, cells, listed=True))
        number += text.count("\n", begin, position)
    ending = _ENDING.match(text, position)
    if ending is None:
        raise fault(number, "the list ends here, but the line goes on")
    if second := _opening(text, ending.end()):
        raise fault(text.count("\n", 0, second.end()) + 1, "a second list begins here; keep only the maze")
    return lines + numbered(text[ending.end() :], number)


def rows_of(grid: Any) -> list[Line]:
    """A list or an array as lines, one a row."""
    lines: list[Line] = []
    rows = np.atleast_1d(np.asarray(grid)) if isinstance(grid, np.ndarray) else grid
    for number, row in enumerate(rows, 1):
        cells = row.tolist() if isinstance(row, np.ndarray) else row
        if not isinstance(cells, str | list | tuple) or not cells:
            raise fault(number, f"a row should be a string or a list of cells, not {row!s:.40}")
        if len(rows) > MAX_SIDE or (len(cells) > MAX_SIDE and not isinstance(cells, str)):
            raise too_large(number, f"{len(rows):,}×{len(cells):,} cells")
        parts = [cells] if isinstance(cells, str) else cells
        quoted = (str(part) if isinstance(part, bytes) else f'"{part}"' for part in parts)
        add(lines, Line(number, ",".join(quoted), listed=True))
    return lines
