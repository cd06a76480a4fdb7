"""The worlds that ship with bellmaze, in the order of the gallery."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple


class Preset(NamedTuple):
    name: str
    about: str
    source: str
    algorithm: str  # the one that the page opens it with
    world: dict[str, Any]


@cache
def presets() -> dict[str, Preset]:
    entries = json.loads(Path(__file__).with_name("presets.json").read_bytes())
    return {entry["name"]: Preset(**entry) for entry in entries}
