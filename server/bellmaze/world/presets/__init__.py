"""The worlds that ship with bellmaze, in the order of the gallery."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

GROUPS = {"mazes": "Mazes", "graphs": "Chains and small MDPs", "fog": "In the fog", "traps": "Traps"}


class Preset(NamedTuple):
    name: str
    group: str
    about: str
    source: str
    algorithm: str  # the one that the page opens it with
    world: dict[str, Any]
    parameters: dict[str, Any] = {}  # where the source sets other values than the defaults
    view: dict[str, Any] = {}  # what the page shows first


@cache
def presets() -> dict[str, Preset]:
    return {
        entry["name"]: Preset(group=title, **entry)
        for file, title in GROUPS.items()
        for entry in json.loads(Path(__file__).with_name(f"{file}.json").read_bytes())
    }
