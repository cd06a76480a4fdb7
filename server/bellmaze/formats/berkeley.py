"""Berkeley's Pacman layouts. Pacman is the start and food the goal; ghosts and capsules are floor."""

from typing import Any

from bellmaze.formats.grid import Alphabet, translate
from bellmaze.formats.lines import Line
from bellmaze.formats.spaces import dedent, pad

ALPHABET = Alphabet("a Berkeley layout", "%. ", "PGO1234", spaces_are_cells=True)
TILES = {"%": "#", "P": "S", ".": "G"} | dict.fromkeys(" GO1234", ".")


def read(lines: list[Line]) -> dict[str, Any]:
    found = ALPHABET.find(lines)
    return {"rows": translate(pad(found, dedent([line.drawing for line in found]), "%"), TILES)}
