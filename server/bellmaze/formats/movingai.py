"""Moving AI benchmark maps. They hold no start or goal: G is ground and S is swamp."""

from typing import Any

from bellmaze.formats.grid import Alphabet, translate
from bellmaze.formats.header import Header
from bellmaze.formats.lines import Line, fault

ALPHABET = Alphabet("a Moving AI map", ".@T", "GSOW")
TILES = dict.fromkeys("GS", ".") | dict.fromkeys("@TOW", "#")


def recognises(lines: list[Line]) -> bool:
    return {"height", "width", "map"} <= set(map(_first_word, lines))


def read(lines: list[Line]) -> dict[str, Any]:
    header = Header()
    body = header.take_named(lines)
    for line in body:
        if _first_word(line) in ("height", "width"):
            raise fault(line.number, f"cannot read {line.text.strip()!r:.40}. Write a whole number")
    rows = ALPHABET.rectangle(ALPHABET.find(body))
    header.check_size(len(rows), len(rows[0]))
    return {"rows": translate(rows, TILES)}


def _first_word(line: Line) -> str:
    return line.tokens[0].strip().lower().rstrip(":=") if line.tokens else ""
