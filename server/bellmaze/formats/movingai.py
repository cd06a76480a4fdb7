"""Moving AI benchmark maps. They hold no start or goal: G is ground and S is swamp."""

from typing import Any

from bellmaze.formats.grid import Alphabet, translate
from bellmaze.formats.header import Header
from bellmaze.formats.lines import Line

ALPHABET = Alphabet("a Moving AI map", ".@T", "GSOW")
TILES = dict.fromkeys("GS", ".") | dict.fromkeys("@TOW", "#")


def recognises(lines: list[Line]) -> bool:
    return {"height", "width", "map"} <= {line.tokens[0].strip().lower() for line in lines if line.tokens}


def read(lines: list[Line]) -> dict[str, Any]:
    header = Header()
    rows = ALPHABET.rectangle(ALPHABET.find(header.take_named(lines)))
    header.check_size(len(rows), len(rows[0]))
    return {"rows": translate(rows, TILES)}
