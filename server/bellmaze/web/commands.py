"""What the page sends over its socket, as JSON. `id` counts up, and frames say which id they follow."""

from typing import Annotated, Literal

from pydantic import Field, RootModel

from bellmaze.errors import Document
from bellmaze.runs.experiment import MAX_EDITS, MAX_STEP, Json, Method
from bellmaze.runs.exports import Table
from bellmaze.runs.monitor import Until
from bellmaze.runs.view import MAX_BOARDS, View
from bellmaze.world.document import Count, Many


class _Command(Document):
    id: Count = 0


class Open(_Command):
    """Documents travel as text: JavaScript would reorder a graph's states if their names are numbers."""

    type: Literal["open"]
    experiment: str


class Revise(_Command):
    """Keeps the start and the first `kept` edits, puts `edits` after them, and goes to a moment."""

    type: Literal["revise"]
    kept: Count
    edits: Annotated[Many[str], Field(max_length=MAX_EDITS)]  # each as JSON, as a document holds it
    step: Annotated[Count, Field(le=MAX_STEP)]
    update: Count | None = None
    reached: Count


class Step(_Command):
    """To the next update or the one before."""

    type: Literal["step"]
    back: bool = False


class Seek(_Command):
    type: Literal["seek"]
    step: Count
    update: Count | None = None


class Play(_Command):
    """At the view's speed, or with `until`, as fast as possible."""

    type: Literal["play"]
    until: Until | None = None


class Pause(_Command):
    type: Literal["pause"]


class EditWorld(_Command):
    """Sets some `fields` of the world in force, null removing one, or replaces it by `document`."""

    type: Literal["edit"]
    fields: Json = {}
    document: str | None = None


class Tune(_Command):
    type: Literal["tune"]
    board: Annotated[int, Field(ge=0, lt=MAX_BOARDS)] = 0
    parameters: Json


class Drive(_Command):
    type: Literal["drive"]
    action: str


class Restart(_Command):
    """Back to step 0 in the world as it is now. What is left out stays as it is."""

    type: Literal["restart"]
    methods: Annotated[list[Method], Field(min_length=1, max_length=MAX_BOARDS)] | None = None
    seed: Count | None = None


class Recast(_Command):
    """The same moment with other boards. A number stands for a present board."""

    type: Literal["recast"]
    cast: Annotated[list[Count | Method], Field(min_length=1, max_length=MAX_BOARDS)]
    same_episodes: bool = False


class Look(_Command):
    type: Literal["view"]
    view: View


class Export(_Command):
    type: Literal["export"]
    what: Table | Literal["python"]
    format: Literal["csv", "json"] = "json"


class Cancel(_Command):
    """Calls off an export that waits for a solve."""

    type: Literal["cancel"]


class Drawn(_Command):
    """The last frame is on screen, so another may come."""

    type: Literal["drawn"]


AnyCommand = (
    Open
    | Revise
    | Step
    | Seek
    | Play
    | Pause
    | EditWorld
    | Tune
    | Drive
    | Restart
    | Recast
    | Look
    | Export
    | Cancel
    | Drawn
)


class Command(RootModel[Annotated[AnyCommand, Field(discriminator="type")]]):
    pass
