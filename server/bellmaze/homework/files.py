"""Tables in files: JSON, CSV and .npy. Nothing is ever unpickled."""

import json
import re
from collections.abc import Container, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from bellmaze.errors import InputError
from bellmaze.formats.text import decode, guess_separator, split_row
from bellmaze.homework.tables import KINDS, SIGNS, Kind
from bellmaze.runs.spreadsheet import FORMULA_STARTS
from bellmaze.world.model import Model

MAX_BYTES = 100_000_000
# Words and separators in a file: for each action of each state, and besides, as for a run's returns.
PIECES_EACH, PIECES_BESIDES = 50, 1_000_000
Rows = list[list[Any]]
_PLACES = {"state": "state", "row": "row", "col": "column", "column": "column"}
_NUMBERS = {"values": ("value", "values", "v"), "q": ("q", "value"), "policy": ("probability", "prob", "p")}
_PIECE = re.compile(r"[^\s,;|]+|[,;|\t\n]")
# Thousands set apart by a mark that is not the decimal one: it is no point or comma, or another mark follows.
_GROUPED = re.compile(r"[-−]?[1-9]\d{0,2}(['\s]|[.,](?=\d{3}[.,]))\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_FLOAT = re.compile(r"\d+\.\d*(?:[eE][-+]?\d+)?")
_DECIMAL = re.compile(r"[-−]?\d+(?:,\d+)?(?:[eE][-+]?\d+)?")
_BRACKETED = re.compile(r"[(\[]\s*\d+\s*,\s*\d+\s*[)\]]")
_REMARK = re.compile(r"# ?(?=[A-Za-z]{2})")


def read_tables(path: Path, kind: Kind, model: Model) -> Iterator[object]:
    """What the file may mean, the plainest first: a spreadsheet's margins can be walls, or mere margins."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
    content = path.read_bytes()
    if content.startswith(np.lib.format.MAGIC_PREFIX):
        yield _array(path)
        return
    text = decode(content, "Save the table as .npy, or as JSON or CSV in UTF-8")
    most = PIECES_EACH * model.allowed.size + PIECES_BESIDES
    if any(islice(_PIECE.finditer(text), most, None)):
        raise InputError(f"the file holds far more than a table of {int(model.is_state.sum()):,} states")
    if text.lstrip().startswith(("{", "[")):
        yield from _document(text, kind, model)
    else:
        yield from _sheets(_rows(text, most), kind, model)


def _array(path: Path) -> object:
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError):
        raise InputError(
            "this .npy file is cut short or holds Python objects. Save an array of numbers, or JSON"
        ) from None


def _document(text: str, kind: Kind, model: Model) -> Iterator[object]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid JSON: {error}") from None
    held = [name for name in KINDS if name in data] if isinstance(data, dict) else []
    if kind in held:
        yield data[kind]
    if set(held) <= model.index.keys():
        yield data
    elif kind not in held:
        raise InputError(f"the file holds {' and '.join(held)}, not {kind}")


def _rows(text: str, most: int) -> Rows:
    lines = [line for line in text.splitlines() if line.strip(" ") and not line.startswith("sep=")]
    lines = [line[remark.end() :] if (remark := _REMARK.match(line)) else line for line in lines]
    separator = guess_separator(lines, ",;\t| ")
    if separator in ("", " ") or _is_column_of_decimals(lines):
        rows = [split_row(line.strip(), " ") for line in lines]
    else:
        rows = [[cell.strip() for cell in split_row(line, separator)] for line in lines]
    width = max(map(len, rows), default=0)
    if width * len(rows) > most:
        raise InputError("the rows of this file are of very different lengths")
    return [[_unguarded(cell) for cell in row] + [""] * (width - len(row)) for row in rows]


def _is_column_of_decimals(lines: list[str]) -> bool:
    """Whether the lines are like `6,2`, `8` and `10`. If the commas were separators, all would have one."""
    numbers = [line.strip() for line in lines if not re.search(r"[^\W\d]{2}", line)]
    with_comma = sum("," in number for number in numbers)
    return 0 < with_comma < len(numbers) and all(map(_DECIMAL.fullmatch, numbers))


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a name as a formula."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def _entry(cell: str) -> object:
    """A number where the cell is one, also with a decimal comma, thousands set apart or a real minus sign."""
    if re.fullmatch(r"[-−]?[1-9]\d{0,2},\d{3}", cell):
        raise InputError(f"the comma in {cell!r} may mark decimals or thousands. Write a point, or nothing")
    if grouped := _GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    try:
        return float(cell.replace("−", "-").replace(",", ".").replace("∞", "inf"))
    except ValueError:
        return cell


def _by_folded_name(model: Model) -> dict[str, str]:
    return {action.casefold(): action for action in model.actions}


def _sheets(rows: Rows, kind: Kind, model: Model) -> Iterator[object]:
    actions = _by_folded_name(model)
    for i, row in enumerate(rows):
        header = [cell.casefold() for cell in row]
        places = {_PLACES[name]: c for c, name in enumerate(header) if name in _PLACES}
        if "state" in places or {"row", "column"} <= places.keys():
            lines = [line for line in rows[i + 1 :] if any(line) and line != row]
            if model.shape and "state" in places and not row[-1]:
                lines = [_rejoined(line, places["state"], header) for line in lines]
            yield _labelled(header, lines, places, kind, model)
            return

    def is_data(row: list[str]) -> bool:
        entries = [_entry(cell) for cell in row if cell not in model.index]
        moves = [str(e).casefold() for e in entries if kind == "policy" and e]
        return any(isinstance(e, float) for e in entries) or any(
            move in actions or set(move) <= SIGNS.keys() for move in moves
        )

    data = [i for i, row in enumerate(rows) if is_data(row)]
    if not data:
        raise InputError("the file holds no table")
    worded = [i for i, row in enumerate(rows) if any(len(cell) > 1 for cell in row)]
    remarks = {i for i in worded if not data[0] <= i <= data[-1]}
    titles = [rows[i] for i in sorted(remarks)]
    body = [row for i, row in enumerate(rows) if i not in remarks]
    filled = [row for row in body if any(row)]
    for header in (*titles, filled[0]):
        names = [cell.casefold() for cell in header]
        lines = [row for row in filled if row is not header]
        named = [name for name in names if name in actions and not name.isdecimal()]
        if len(named) > 1 and lines and isinstance(_entry(lines[0][names.index(named[0])]), float):
            for places in _possible_places(lines, names.index(named[0]), model):
                yield _labelled(names, lines, places, kind, model)
            return
    trimmed = [list(row) for row in zip(*(c for c in zip(*filled, strict=True) if any(c)), strict=True)]
    if all(_is_name(row[0], model) for row in trimmed):
        yield {row[0]: _entry(row[1]) if len(row) == 2 else list(map(_entry, row[1:])) for row in trimmed}
        return
    sheets = [body, filled, trimmed, *_unnumbered(trimmed)]
    for i, sheet in enumerate(sheets):
        if sheet not in sheets[:i]:
            yield [list(map(_entry, row)) for row in sheet]


def _is_name(cell: str, model: Model) -> bool:
    return (cell in model.index and not cell.isdecimal()) or bool(model.shape and _BRACKETED.fullmatch(cell))


def _possible_places(rows: Rows, labels: int, model: Model) -> Iterator[dict[str, int]]:
    """What the first `labels` columns, which come before the actions, may say of each row's state."""
    named = next((c for c in range(labels) if all(_is_name(row[c], model) for row in rows)), None)
    if named is not None:
        yield {"state": named}
        return
    for places in [{"row": labels - 2, "column": labels - 1}, *({"state": c} for c in range(labels))]:
        distinct = {tuple(row[c] for c in places.values()) for row in rows}
        if min(places.values()) >= 0 and len(distinct) == len(rows):
            yield places
    yield {}  # they may count from 1, or mean something else


def _rejoined(row: list[str], column: int, header: list[str]) -> list[str]:
    """A cell's name holds a comma. Written without quotes, it makes a row longer than the header."""
    if not any(cell and not name for cell, name in zip(row[column:], header[column:], strict=True)):
        return row
    name = ",".join(row[column : column + 2])
    return [*row[:column], name, *row[column + 2 :], ""] if re.fullmatch(r"\(?\d+,\d+\)?", name) else row


def _unnumbered(rows: Rows) -> Iterator[Rows]:
    """Without the numbers that pandas puts above the columns and before the rows."""

    def counts(cells: list[str]) -> bool:
        return cells == list(map(str, range(len(cells))))

    if counts(rows[0]) or (not rows[0][0] and counts(rows[0][1:])):
        yield (rows := rows[1:])
    by_number = {_label(row[0]): row[1:] for row in rows}
    if by_number.keys() == set(map(str, range(len(rows)))):
        yield [by_number[str(number)] for number in range(len(rows))]


def _label(cell: str, names: Container[str] = ()) -> str:
    """A whole number as it is in a name, where numpy has written 3.0e+00."""
    whole = cell not in names and _FLOAT.fullmatch(cell) and float(cell).is_integer()
    return str(int(float(cell))) if whole else cell


def _labelled(
    header: list[str], rows: Rows, places: dict[str, int], kind: Kind, model: Model
) -> dict[str, Any]:
    """A table with named columns: a row for each state, or for each state and action."""
    actions = _by_folded_name(model)
    by_action = {actions[name]: c for c, name in enumerate(header) if name in actions}
    by_action = by_action or {name: c for c, name in enumerate(header) if name.isdecimal()}
    action = next((c for c, name in enumerate(header) if name in ("action", "policy")), None)
    number = next((header.index(name) for name in _NUMBERS[kind] if name in header), None)
    needed = {"values": [number], "q": [action, number], "policy": [action]}[kind]
    if None in needed and (kind == "values" or not by_action):
        wanted = {"values": "value", "q": "action and q", "policy": "action"}[kind]
        raise InputError(f"{kind} needs the columns state and {wanted}, not {', '.join(header)[:200]}")
    labels = [places["state"]] if "state" in places else [places[p] for p in ("row", "column") if p in places]
    table: dict[str, Any] = {}
    for i, row in enumerate(rows):
        if sum(map(bool, row)) == 1 and sum(map(bool, header)) > 1:
            continue  # a note, or a state with nothing to say
        state = ",".join(_label(row[c], model.index) for c in labels) if labels else str(i)
        into, key = table, state
        if None in needed:
            entry: object = {name: _entry(row[c]) for name, c in by_action.items()}
        elif kind == "values" or action is None:
            entry = _entry(row[number or 0])
        elif number is None:
            entry = _label(row[action], model.actions)
        else:
            into, key, entry = (
                table.setdefault(state, {}),
                _label(row[action], model.actions),
                _entry(row[number]),
            )
        if into.setdefault(key, entry) != entry and entry == entry:
            raise InputError(f"state {state!r} is listed twice, with different entries")
    return table
