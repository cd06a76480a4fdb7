"""What the fog page shows."""

from typing import Annotated, Literal

from pydantic import Field

from bellmaze.errors import Document
from bellmaze.world.document import Count, Name

MAX_MOVES = 1000
FogTab = Literal["walk", "state", "compare"]


class FogView(Document):
    tab: FogTab = "walk"
    seed: Count = 0  # of the walk
    moves: Annotated[list[Name], Field(max_length=MAX_MOVES)] = []  # made until one does not fit
    hidden: bool = False  # the world's view is covered, so the user is in the fog too
