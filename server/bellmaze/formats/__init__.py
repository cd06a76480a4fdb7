"""Reading a world from wherever it is."""

import json
from pathlib import Path

from bellmaze.world.presets import presets
from bellmaze.world.world import World


def load(source: object) -> World:
    if isinstance(source, World):
        return source
    if isinstance(source, str) and source in presets():
        return World(presets()[source].world)
    if isinstance(source, str | Path):
        return World(json.loads(Path(source).read_bytes()))
    return World(source)
