"""A grid from a program: nested lists, a list of strings, or numpy's printed form.

Pasted text is only scanned, never evaluated.
"""

import re
from typing import Any

import numpy as np

from bellmaze.formats.lines import Line, add, fault, numbered, too_large
from bellmaze.world.limits import MAX_SIDE

_COMMENT = r"(?:\#|//)[^\n]*+"
_STRING = r"""b?"[^"\n]*+"|b?'[^'\n]*+'"""
_OPENING = re.compile(
    rf"""(?:^|[=(:])[ \t]*+(?P<bracket>
        \[ (?=\s*+(?:{_COMMENT}\s*+){{0,5}}+(?:[\[(]|b?["']))
      | [({{] (?=\s*+[({{]\s*+[\d"'])
      | \( (?=\s*+(?:{_STRING})\s*+,\s*+["'])
    )""",
    re.M | re.X,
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


def split(text: str) -> list[Line]:
    """The lines of `text`, in which each row of a literal counts as one."""
    opening = _OPENING.search(text)
    if opening is None:
        return numbered(text)
    lines = numbered(text[: text.rfind("\n", 0, opening.start("bracket")) + 1])
    position = opening.end()
    number = first = text.count("\n", 0, position) + 1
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
        cells = row["string"] or re.sub(r"\s{2,}|\n", " ", row["list"])
        if not cells.strip("\"'"):
            raise fault(number, "this row is empty")
        add(lines, Line(number, cells))
        number += text.count("\n", begin, position)
    ending = _ENDING.match(text, position)
    if ending is None:
        raise fault(number, "the list ends here, but the line goes on")
    if second := _OPENING.search(text, ending.end()):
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
        add(
            lines,
            Line(number, ",".join(str(part) if isinstance(part, bytes) else f'"{part}"' for part in parts)),
        )
    return lines
