"""Tables in files: JSON, CSV and .npy. Nothing is ever unpickled."""

import json
import re
from collections.abc import Container, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from bellmaze.errors import InputError
from bellmaze.formats.text import decode, guess_separator, mask_quoted, split_row
from bellmaze.homework.tables import KINDS, SIGNS, Kind
from bellmaze.runs.spreadsheet import FORMULA_STARTS
from bellmaze.world.model import Model

MAX_BYTES = 100_000_000
# A file may hold this many words and separators for each state and action,
TOKENS_PER_ENTRY = 50
# and this many more, since an exported run also lists its returns.
EXTRA_TOKENS = 1_000_000
Rows = list[list[Any]]
_STATE_HEADINGS = {"state": "state", "row": "row", "col": "column", "column": "column"}
_NUMBER_HEADINGS = {
    "values": ("value", "values", "v"),
    "q": ("q", "value"),
    "policy": ("probability", "prob", "p"),
}
_TOKEN = re.compile(r"[^\s,;|]+|[,;|\t\n]")
# A number with thousands separators. A point or a comma counts as one only if another mark follows it.
_GROUPED = re.compile(r"[-−]?[1-9]\d{0,2}(['\s]|[.,](?=\d{3}[.,]))\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_FLOAT = re.compile(r"\d+\.\d*(?:[eE][-+]?\d+)?")
_BRACKETED = re.compile(r"[(\[]\s*\d+\s*,\s*\d+\s*[)\]]")
_COMMENT_MARK = re.compile(r"# ?(?=[A-Za-z]{2})")


def read_tables(path: Path, kind: Kind, model: Model) -> Iterator[object]:
    """Each table that the file may mean, the likeliest first. An empty row, say, may be walls or a margin."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
    content = path.read_bytes()
    if content.startswith(np.lib.format.MAGIC_PREFIX):
        yield _array(path)
        return
    text = decode(content, "Save the table as .npy, or as JSON or CSV in UTF-8")
    max_tokens = TOKENS_PER_ENTRY * model.allowed.size + EXTRA_TOKENS
    if any(islice(_TOKEN.finditer(text), max_tokens, None)):
        raise InputError(f"the file holds far more than a table of {int(model.is_state.sum()):,} states")
    if text.lstrip().startswith(("{", "[")):
        yield from _json_tables(text, kind, model)
    else:
        yield from _csv_tables(_rows(text, max_tokens), kind, model)


def _array(path: Path) -> object:
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError):
        raise InputError(
            "this .npy file is cut short or holds Python objects. Save an array of numbers, or JSON"
        ) from None


def _json_tables(text: str, kind: Kind, model: Model) -> Iterator[object]:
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


def _rows(text: str, max_tokens: int) -> Rows:
    lines = [line for line in text.splitlines() if line.strip(" ") and not line.startswith("sep=")]
    lines = [line[remark.end() :] if (remark := _COMMENT_MARK.match(line)) else line for line in lines]
    # Every row of a table has the separator. A mark on only a few lines belongs to a title or a decimal.
    masked = [mask_quoted(line) for line in lines]
    marks = [mark for mark in ",;\t|" if 2 * sum(mark in line for line in masked) >= len(lines)]
    if separator := guess_separator(lines, marks):
        rows = [[cell.strip() for cell in split_row(line, separator)] for line in lines]
    else:
        rows = [split_row(line.strip(), " ") for line in lines]
    width = max(map(len, rows), default=0)
    if width * len(rows) > max_tokens:
        raise InputError("the rows of this file are of very different lengths")
    return [[_unescape_formula(cell) for cell in row] + [""] * (width - len(row)) for row in rows]


def _unescape_formula(cell: str) -> str:
    """Removes the apostrophe that keeps a spreadsheet from running a name as a formula."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def _entry(cell: str) -> object:
    """The cell's number, or else its text. Decimal commas, thousands separators and − are understood."""
    if re.fullmatch(r"[-−]?[1-9]\d{0,2},\d{3}", cell):
        raise InputError(f"the comma in {cell!r} may mark decimals or thousands. Write a point, or nothing")
    if grouped := _GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    try:
        return float(cell.replace("−", "-").replace(",", ".").replace("∞", "inf"))
    except ValueError:
        return cell


def _actions_by_lower_case(model: Model) -> dict[str, str]:
    return {action.casefold(): action for action in model.actions}


def _csv_tables(rows: Rows, kind: Kind, model: Model) -> Iterator[object]:
    actions = _actions_by_lower_case(model)
    for i, row in enumerate(rows):
        header = [cell.casefold() for cell in row]
        places = {_STATE_HEADINGS[name]: c for c, name in enumerate(header) if name in _STATE_HEADINGS}
        if "state" in places or {"row", "column"} <= places.keys():
            lines = [line for line in rows[i + 1 :] if any(line) and line != row]
            if model.shape and "state" in places and not row[-1]:
                lines = [_rejoin_state(line, places["state"], header) for line in lines]
            yield _table_by_headings(header, lines, places, kind, model)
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
            for places in _state_columns(lines, names.index(named[0]), model):
                yield _table_by_headings(names, lines, places, kind, model)
            return
    trimmed = [list(row) for row in zip(*(c for c in zip(*filled, strict=True) if any(c)), strict=True)]
    if all(_is_name(row[0], model) for row in trimmed):
        yield {row[0]: _entry(row[1]) if len(row) == 2 else list(map(_entry, row[1:])) for row in trimmed}
        return
    sheets = [body, filled, trimmed, *_without_pandas_labels(trimmed)]
    for i, sheet in enumerate(sheets):
        if sheet not in sheets[:i]:
            yield [list(map(_entry, row)) for row in sheet]


def _is_name(cell: str, model: Model) -> bool:
    return (cell in model.index and not cell.isdecimal()) or bool(model.shape and _BRACKETED.fullmatch(cell))


def _state_columns(rows: Rows, labels: int, model: Model) -> Iterator[dict[str, int]]:
    """The ways in which the first `labels` columns may name each row's state, as {meaning: column}."""
    named = next((c for c in range(labels) if all(_is_name(row[c], model) for row in rows)), None)
    if named is not None:
        yield {"state": named}
        return
    for places in [{"row": labels - 2, "column": labels - 1}, *({"state": c} for c in range(labels))]:
        distinct = {tuple(row[c] for c in places.values()) for row in rows}
        if min(places.values()) >= 0 and len(distinct) == len(rows):
            yield places
    yield {}  # ignore the labels, which may count from 1 or mean something else


def _rejoin_state(row: list[str], column: int, header: list[str]) -> list[str]:
    """Rejoins a state such as `2,3` that was written without quotes, and so was split into two cells."""
    if not any(cell and not name for cell, name in zip(row[column:], header[column:], strict=True)):
        return row
    name = ",".join(row[column : column + 2])
    return [*row[:column], name, *row[column + 2 :], ""] if re.fullmatch(r"\(?\d+,\d+\)?", name) else row


def _without_pandas_labels(rows: Rows) -> Iterator[Rows]:
    """The table without the header of numbers that pandas adds, and then without its index too."""

    def counts(cells: list[str]) -> bool:
        return cells == list(map(str, range(len(cells))))

    if counts(rows[0]) or (not rows[0][0] and counts(rows[0][1:])):
        yield (rows := rows[1:])
    by_number = {_label(row[0]): row[1:] for row in rows}
    if by_number.keys() == set(map(str, range(len(rows)))):
        yield [by_number[str(number)] for number in range(len(rows))]


def _label(cell: str, names: Container[str] = ()) -> str:
    """The cell as a name. numpy writes the state or action 3 as 3.0e+00, which becomes `3` again."""
    whole = cell not in names and _FLOAT.fullmatch(cell) and float(cell).is_integer()
    return str(int(float(cell))) if whole else cell


def _table_by_headings(
    header: list[str], rows: Rows, places: dict[str, int], kind: Kind, model: Model
) -> dict[str, Any]:
    """A table with named columns: a row for each state, or for each state and action."""
    actions = _actions_by_lower_case(model)
    by_action = {actions[name]: c for c, name in enumerate(header) if name in actions}
    by_action = by_action or {name: c for c, name in enumerate(header) if name.isdecimal()}
    action = next((c for c, name in enumerate(header) if name in ("action", "policy")), None)
    number = next((header.index(name) for name in _NUMBER_HEADINGS[kind] if name in header), None)
    needed = {"values": [number], "q": [action, number], "policy": [action]}[kind]
    if None in needed and (kind == "values" or not by_action):
        wanted = {"values": "value", "q": "action and q", "policy": "action"}[kind]
        raise InputError(f"{kind} needs the columns state and {wanted}, not {', '.join(header)[:200]}")
    labels = [places["state"]] if "state" in places else [places[p] for p in ("row", "column") if p in places]
    table: dict[str, Any] = {}
    for i, row in enumerate(rows):
        if sum(map(bool, row)) == 1 and sum(map(bool, header)) > 1:
            continue  # a note, or a state with no entries
        state = ",".join(_label(row[c], model.index) for c in labels) if labels else str(i)
        into = table
        key = state
        if None in needed:
            entry: object = {name: _entry(row[c]) for name, c in by_action.items()}
        elif kind == "values" or action is None:
            entry = _entry(row[number or 0])
        elif number is None:
            entry = _label(row[action], model.actions)
        else:
            into = table.setdefault(state, {})
            key = _label(row[action], model.actions)
            entry = _entry(row[number])
        is_nan = entry != entry
        if into.setdefault(key, entry) != entry and not is_nan:
            raise InputError(f"state {state!r} is listed twice, with different entries")
    return table
