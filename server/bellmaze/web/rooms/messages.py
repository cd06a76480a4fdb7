"""What goes to and from a room, and how much of it may."""

from enum import IntEnum
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StrictFloat, StrictStr

from bellmaze.algorithms.display.exhibits import Bytes
from bellmaze.errors import Document
from bellmaze.lessons.card import Card, Name

MAX_ROOMS = 100  # in one process
MAX_FOLLOWERS = 5000  # in one process
MAX_IN_ROOM = 2000  # followers of one room, in one process
MAX_VOTERS = 10_000  # browsers that ever answer in one room
MAX_POST = 4_000_000  # bytes of a presenter's message
MAX_NOTE = 2000  # characters of any other message
# A follower is waited for after this many messages or bytes. Hearing from it costs as much as sending to it.
IN_FLIGHT, BYTES_IN_FLIGHT = 4, 50_000
TOPICS = ("setting", "moment", "card", "tally", "status")


class Closing(IntEnum):
    """Why the server closes a room's socket."""

    BAD_MESSAGE = 4400
    FORBIDDEN = 4403
    UNKNOWN = 4404
    REPLACED = 4409
    ENDED = 4410
    FULL = 4429


class Hello(Document):
    """A presenter's first message, as JSON. Addresses end up in logs, so the secret is not in one."""

    secret: Annotated[str, Field(max_length=100)]


class Post(Document):
    """A presenter's later messages, as MessagePack. What is left out stays as it was.

    The presenter's page has encoded `setting` and `moment`, and the room passes them on unread.
    """

    setting: bytes = b""  # the world, the methods and the recipe
    moment: bytes = b""  # the frame and the view
    card: Card | None = None
    end: bool = False


class Answer(Document):
    """From a follower, as JSON. Its only other message is an empty one, which asks for more news."""

    key: Name  # of the card
    guess: StrictFloat | StrictStr


class Status(BaseModel):
    followers: int
    presenter: bool  # is connected


class Tally(BaseModel):
    key: str  # of the card
    counts: list[tuple[float | str, int]]


class News(BaseModel):
    """What a page lacks, as a run of MessagePack maps with one of these keys each."""

    setting: Bytes
    moment: Bytes
    card: Card | None
    tally: Tally | None
    status: Status
    waiting: Literal[True]  # no more comes until the follower asks


class Ticket(BaseModel):
    code: str
    secret: str
    max_post: int = MAX_POST


class Door(BaseModel):
    """One way into a room."""

    base: str  # the page's address
    link: str
    qr: str | None  # a picture of the link, as a data URL, unless no other machine could follow it


class Reach(BaseModel):
    doors: list[Door]  # the likeliest first
    obstacle: Literal["loopback", "forwarded", "no-network"] | None
    port: int
