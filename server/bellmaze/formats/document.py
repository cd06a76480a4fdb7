"""World documents in JSON, alone or inside an experiment, and JSON objects that hold a grid."""

import json
import re
from collections.abc import Mapping
from typing import Any

from bellmaze.errors import InputError
from bellmaze.formats.header import KEYS, Header
from bellmaze.formats.lines import READING, Line, fault
from bellmaze.formats.literal import rows_of
from bellmaze.progress import report

_OPENING = re.compile(r"""\n[ \t]*+\{\s*+["']""")
_GRID_KEYS = ("maze", "grid", "matrix", "map")
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[{}]')


class _RepeatedKeyError(Exception):
    pass


def recognises(text: str) -> bool:
    """Whether the text holds a JSON object. One below a title counts too, so the error can name that."""
    top = text.lstrip()[:10_000]
    return (top.startswith("{") and not top[1:].lstrip().startswith("{")) or bool(_OPENING.search(top))


def read(text: str) -> object:
    try:
        return world_of(json.loads(text, object_pairs_hook=_unique))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise fault(error.lineno, f"this is not valid JSON. {cause} at column {error.colno}") from None
    except ValueError:
        raise InputError("a number in this JSON has too many digits") from None
    except _RepeatedKeyError:
        raise _first_repeat(text) from None


def world_of(document: object) -> object:
    """An experiment's world, or else the document itself."""
    return document["world"] if isinstance(document, Mapping) and "world" in document else document


def grid_of(document: object, text: str) -> list[Line] | None:
    """An object like `{"maze": [[0, 1]], "start": [0, 0]}` as lines, each numbered by its key in `text`."""
    if not isinstance(document, dict) or "states" in document or isinstance(document.get("rows"), list):
        return None
    grid = next((key for key in _GRID_KEYS if isinstance(document.get(key), list)), None)
    if grid is None:
        return None
    lines: list[Line] = []
    for key in [grid, *(key for key in KEYS if key in document)]:
        number = text.count("\n", 0, max(text.find(f'"{key}"'), 0)) + 1
        if key == grid:
            lines += [Line(number, row.text, listed=True) for row in rows_of(document[key])]
        else:
            lines.append(Line(number, f"{key} {document[key]!s:.80}"))
            if Header().take_named(lines[-1:]):
                raise fault(number, f"cannot read {key!r}: it should be a number or [row, column]")
    return lines


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    report(READING)
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise _RepeatedKeyError
    return fields


def _first_repeat(text: str) -> InputError:
    """The error for the first repeated key. It scans the text, since `json` does not give the line."""
    objects: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            report(READING)
            objects.append(set())
        elif token[0] == "}":
            objects.pop()
        elif token[2]:
            key = json.loads(token[1])
            if key in objects[-1]:
                break
            objects[-1].add(key)
    return fault(text.count("\n", 0, token.start()) + 1, f"the key {key!r:.60} is given twice")
