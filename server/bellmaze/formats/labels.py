"""The row and the column in which a spreadsheet or a data frame numbers its cells."""

import re
from dataclasses import replace
from itertools import product
from string import ascii_uppercase

from bellmaze.formats.lines import Line

_COLUMN_NAMES = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))]


def without_labels(lines: list[Line]) -> list[Line]:
    """Drops a header that counts the columns, and with it a first column that counts the rows."""
    table = [
        line
        for line in lines
        if line.tokens and len(_cells(line)) > 1 and (not line.worded or _is_numbering(line.tokens))
    ]
    if len(table) < 2 or len(table[0].tokens) < 2 or not _is_numbering(table[0].tokens):
        return lines
    top, *rows = table
    if _is_index(top, rows):
        stripped = {
            row: replace(row, text=";".join(_cells(row)[row.margin + 1 :]), separator=";") for row in rows
        }
        return [stripped.get(line, line) for line in lines if line is not top]
    # The row 0 1 2 may be floor, wall and start, and the row A B a start and a goal.
    is_header = len(top.tokens) > 3 or top.cells == "ABC"
    above_every_column = all(row.margin >= top.margin for row in rows)
    return [line for line in lines if line is not top] if is_header and above_every_column else lines


def _cells(line: Line) -> list[str]:
    return line.fields or line.tokens


def _is_index(top: Line, rows: list[Line]) -> bool:
    """Whether the first cells of `rows` count them, in a column for which `top` has no label."""
    column = rows[0].margin
    if any(row.margin != column for row in rows) or not _is_numbering([row.tokens[0] for row in rows]):
        return False
    # A lone row under `,1,2` may as well be part of a maze in which 1 is a wall and 2 the start.
    empty_corner = top.margin == column + 1 and (len(rows) > 1 or top.cells != "12")
    no_corner = len(_cells(rows[0])) == len(_cells(top)) + 1
    return empty_corner or no_corner


def _is_numbering(labels: list[str]) -> bool:
    """Whether `labels` run 0 1 2, 1 2 3, V1 V2 V3 or A B C."""
    labels = [re.sub(r"^\D{1,20}(?=\d)", "", label.strip()) for label in labels]
    n = len(labels)
    return labels in ([*map(str, range(n))], [*map(str, range(1, n + 1))], _COLUMN_NAMES[:n])
