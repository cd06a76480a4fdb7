"""FrozenLake maps: S start, F ice, H hole, G goal."""

from typing import Any

from bellmaze.formats.grid import Alphabet, translate
from bellmaze.formats.lines import Line
from bellmaze.world.presets import presets

ALPHABET = Alphabet("a FrozenLake map", "FH", "SG")


def read(lines: list[Line]) -> dict[str, Any]:
    rows = translate(ALPHABET.rectangle(ALPHABET.find(lines)), {"F": "."})
    # Gymnasium allows 100 steps on its 4×4 lake and 200 on its 8×8 one.
    step_limit = 25 * max(len(rows), len(rows[0]), 4)
    return presets()["frozenlake-4x4"].world | {"name": None, "rows": rows, "step_limit": step_limit}
