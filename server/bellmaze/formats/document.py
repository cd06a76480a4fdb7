"""World documents in JSON, alone or inside an experiment."""

import json
import re
from collections.abc import Mapping
from typing import Any

from bellmaze.errors import InputError
from bellmaze.formats.lines import fault

_OPENING = re.compile(r"""\A\s*+\{(?!\s*+\{)|^[ \t]*+\{\s*+["']""", re.M)
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[{}]')


class _RepeatedKeyError(Exception):
    pass


def recognises(text: str) -> bool:
    return _OPENING.search(text) is not None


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


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise _RepeatedKeyError
    return fields


def _first_repeat(text: str) -> InputError:
    """Finds the place, which the parser does not tell."""
    objects: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            objects.append(set())
        elif token[0] == "}":
            objects.pop()
        elif token[2]:
            key = json.loads(token[1])
            if key in objects[-1]:
                break
            objects[-1].add(key)
    return fault(text.count("\n", 0, token.start()) + 1, f"the key {key!r:.60} is given twice")
