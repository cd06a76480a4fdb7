"""The design of a study, and what the study page shows."""

from typing import Annotated, Any, Literal

from pydantic import Field

from bellmaze.errors import Document
from bellmaze.world.document import Count, Many
from bellmaze.world.limits import MAX_NAME

Unit = Literal["episode", "step", "sweep"]
Name = Annotated[str, Field(max_length=MAX_NAME)]


class Entrant(Document):
    algorithm: str
    parameters: dict[str, Any] = {}
    label: Name | None = None


class Design(Document):
    """What to run and what to measure. Null stands for whatever suits the methods."""

    methods: Many[Entrant] = []
    seeds: Count | None = None  # how many
    seed: Count = 0  # the first of them
    unit: Unit | None = None
    length: Count | None = None  # of each run, in that unit
    measure: Name | None = None
    action: Name | None = None  # the one that the measure "first-action" counts
    vary: Name | None = None  # a parameter, or "gamma"
    values: list[Any] = []  # that it takes in turn
    points: Count | None = None  # the most on a curve
    smooth: Count = 1  # each point becomes the mean of this many, up to itself


class StudyView(Design):
    """The user's own design, on the world of the experiment. It is kept while something else is shown."""

    shown: Literal["gallery", "figure", "own"] = "gallery"
    figure: Name = ""
