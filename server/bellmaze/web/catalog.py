"""What the page builds its menus and sliders from."""

import json
from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel

from bellmaze.algorithms.descriptions import Description, descriptions
from bellmaze.runs.experiment import MAX_BYTES, Json
from bellmaze.runs.view import View
from bellmaze.world.document import BUILT_IN_TILES, Maze
from bellmaze.world.generators import KINDS
from bellmaze.world.limits import MAX_NAME, MAX_SIDE
from bellmaze.world.presets import presets


class PresetCard(BaseModel):
    name: str
    about: str
    source: str
    algorithm: str
    parameters: Json
    view: Json
    group: str
    world: str  # the document, as JSON


class Catalog(BaseModel):
    version: str
    algorithms: list[Description]
    presets: list[PresetCard]
    generators: list[str]
    tiles: dict[str, Json]
    maze_defaults: dict[str, Any]
    view: View
    max_side: int
    max_bytes: int
    max_name: int  # characters in the name of a world


@cache
def catalog() -> Catalog:
    return Catalog(
        version=version("bellmaze"),
        algorithms=descriptions(),
        presets=[
            PresetCard(**preset._asdict() | {"world": json.dumps(preset.world)})
            for preset in presets().values()
        ],
        generators=list(KINDS),
        tiles=BUILT_IN_TILES,
        maze_defaults={name: field.default for name, field in Maze.model_fields.items() if name != "rows"},
        view=View(),
        max_side=MAX_SIDE,
        max_bytes=MAX_BYTES,
        max_name=MAX_NAME,
    )
