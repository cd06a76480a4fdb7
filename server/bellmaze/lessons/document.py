"""The lesson document. The lessons that ship, a teacher's file and a lesson's link are all this."""

import json
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator
from pydantic_core import to_json

from bellmaze.errors import Document, InputError, unknown
from bellmaze.formats.registry import is_id, read_built_in
from bellmaze.lessons.card import Name
from bellmaze.runs.edits import Edit, Patch
from bellmaze.runs.experiment import Experiment, Json
from bellmaze.runs.patches import patched
from bellmaze.world.document import Count, reads_format
from bellmaze.world.presets import presets

FORMAT = 1
MAX_SCENES = 50
MAX_TITLE = 80
MAX_TEXT = 600
MAX_MOVES = 1000
MAX_BYTES = 4_000_000

Title = Annotated[str, Field(max_length=MAX_TITLE)]
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Moves = Annotated[list[Name], Field(max_length=MAX_MOVES)]  # actions, given by hand
Panel = Literal["none", "update", "chart", "episode", "inspector"]
DocumentT = TypeVar("DocumentT", bound=Document)


class Reveal(Document):
    """What the answer changes: the run goes on, or the view shows more."""

    moves: Moves = []
    steps: Count = 0  # after those moves
    rounds: Count = 0  # episodes or sweeps, after those steps
    update: Count | None = None  # within the last step; null is its last
    view: Json = {}
    panel: Panel | None = None


class Quiz(Document):
    """Its placeholders are read at the revealed moment. With no `reveal`, it is asked over a bare board."""

    text: Text
    answer: Text  # one placeholder
    why: Text = ""
    tolerance: Annotated[float, Field(ge=0)] | None = None
    reveal: Reveal | None = None


class Script(Document):
    """All of a scene but its experiment."""

    title: Title = ""
    text: Text = ""
    rules: Json = {}  # fields of the world to replace
    moves: Moves = []  # after the experiment's step
    rounds: Count = 0  # episodes or sweeps, after those moves
    play_from: Count | None = None  # the board runs from this step up to the scene's moment
    panel: Panel = "none"
    spotlight: Title = ""  # a state
    question: Quiz | None = None


class Scene(Script):
    experiment: Json  # its world may be a preset's name

    @model_validator(mode="after")
    def _has_a_recipe(self) -> Self:
        self.recipe()
        return self

    def recipe(self) -> Experiment:
        """The experiment, with the scene's rules and moves in it."""
        given = self.experiment
        if is_id(name := given.get("world")):
            given = given | {"world": read_built_in(name)}
        elif isinstance(name, str):
            if name not in presets():
                raise InputError(f"world: {unknown('preset', name, presets())}")
            given = given | {"world": presets()[name].world}
        recipe = Experiment.read(given)
        if not self.rules and not self.moves:
            return recipe
        driven = [Edit(at_step=step, move=move) for step, move in enumerate(self.moves, recipe.step)]
        changes = {
            "world": patched(recipe.world, Patch(fields=self.rules)),
            "edits": [*recipe.edits, *driven],
            "step": recipe.step + len(driven),
        }
        return Experiment.read(dict(recipe) | changes)


class Lesson(Document):
    format: Annotated[int, reads_format(FORMAT)] = FORMAT
    title: Title
    about: Text = ""
    scenes: Annotated[list[Scene], Field(min_length=1, max_length=MAX_SCENES)]


def parse(schema: type[DocumentT], text: str | bytes) -> DocumentT:
    """A lesson or a scene, from JSON."""
    if len(text) > MAX_BYTES:
        raise InputError(f"the lesson is larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        data = json.loads(text)
        to_json(data)  # refuses what could not be sent back: lone surrogates and very deep nesting
        json.dumps(data, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the lesson is not valid JSON: {error}") from None
    return schema.read(data)


@cache
def course() -> dict[str, Lesson]:
    """The lessons that ship, in order. `08-policy-iteration.json` is named policy-iteration."""
    files = sorted(Path(__file__).with_name("course").glob("*.json"))
    return {file.stem.partition("-")[2]: parse(Lesson, file.read_bytes()) for file in files}
