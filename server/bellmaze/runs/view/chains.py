"""What the Foundations page shows, and where a graph's states were dragged to."""

from typing import Annotated, Literal

from pydantic import Field

from bellmaze.chains.markov import MAX_STEPS
from bellmaze.chains.sequences import MAX_DEPTH
from bellmaze.errors import Document
from bellmaze.world.document import Count

MAX_TIME = 1000

Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]
Place = Annotated[list[Coordinate], Field(min_length=2, max_length=2)]


class ChainsView(Document):
    """Paths, distributions and trees begin in the selected state, or else at the start."""

    places: Annotated[dict[str, Place], Field(fail_fast=True)] = {}
    tab: Literal["matrix", "path", "distribution", "values", "tree"] = "matrix"
    policy: Literal["random", "optimal", "painted", "run"] = "random"
    action: str | None = None  # taken wherever it is legal, in place of the policy
    row: Count = 0  # the first row and column of the matrix's window
    column: Count = 0
    length: Annotated[int, Field(ge=0, le=MAX_STEPS)] = 0  # of the sampled path
    seed: Count = 0
    time: Annotated[int, Field(ge=0, le=MAX_TIME)] = 0  # steps that the distribution has made
    restart: bool = False  # an ending leads back to the start
    depth: Annotated[int, Field(ge=0, le=MAX_DEPTH)] = 2
