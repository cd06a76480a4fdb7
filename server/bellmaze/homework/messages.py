"""What a watched script and the server say to each other, as MessagePack. It is all plain data."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from bellmaze.errors import Document
from bellmaze.homework.tables import Kind
from bellmaze.world.document import Count

TRAIL = 30
POINTS = 1000  # of the learning curve, at most
MAX_TEXT = 1000  # characters of a message for the page
HEARTBEAT = 0.5  # seconds between orders, at most
Speed = Annotated[float, Field(ge=0, allow_inf_nan=False)]  # steps a second; 0 is full speed


class Hello(Document):
    """The script's first message."""

    world: str  # the document, as JSON
    following: bytes | None = None  # [S, A] the policy whose values are sought
    speed: Speed = 0


class Snapshot(Document):
    """Where the script stands. Tables are little-endian doubles, by slot and then by action of the model."""

    model_config = ConfigDict(allow_inf_nan=True)

    steps: Count = 0
    episodes: Count = 0
    layout: Count = 0
    tables: dict[Kind, bytes] = {}
    # Action, reward and the slot reached. An episode's start has no action.
    trail: Annotated[list[tuple[Count | None, float, Count]], Field(max_length=TRAIL)] = []
    length: Count = 0  # of the latest episode that has a step
    total: float = 0  # its total reward
    ending: Literal["going-on", "terminal", "cut"] = "going-on"
    curve: Annotated[list[tuple[Count, float]], Field(max_length=POINTS)] = []  # episode, mean total reward
    trouble: Annotated[str, Field(max_length=MAX_TEXT)] = ""
    ended: bool = False
    crash: Annotated[str, Field(max_length=MAX_TEXT)] = ""  # the exception that ended it, if one did


class Orders(Document):
    """From the server. `steps` and `episodes` are how many more the script may make although paused."""

    watched: bool = False
    paused: bool = False
    speed: Speed = 0
    steps: Count = 0
    episodes: Count = 0
