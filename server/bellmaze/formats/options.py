"""What a user may tell a reader, and how a reader asks for it."""

from typing import Annotated, Any, Literal, TypedDict, get_args

import numpy as np
from pydantic import BeforeValidator, Field

from bellmaze.errors import Document, InputError, unknown
from bellmaze.world.document import Numeric
from bellmaze.world.world import World

FORMATS = (
    "json", "matrix", "frozenlake", "ascii", "berkeley", "exits", "movingai", "edges", "pyamaze", "pomdp",
)  # fmt: skip
Shade = Literal["dark", "light"]
Hue = Literal["red", "orange", "yellow", "green", "blue", "purple"]
Mark = Literal[Hue, "none"]
Frame = Literal["first", "last"]
HUES: tuple[Hue, ...] = get_args(Hue)


def _known_wall(wall: Any) -> object:
    is_digit = isinstance(wall, int | np.integer) and not isinstance(wall, bool) and wall in (0, 1)
    if is_digit:
        return int(wall)
    if wall is not None and not (isinstance(wall, str) and wall in get_args(Shade)):
        raise InputError(f"should be 0 or 1, or for a picture 'dark' or 'light', not {wall!r:.60}")
    return wall


def _known_format(format: object) -> object:
    if format is not None and format not in FORMATS:
        raise unknown("format", format, FORMATS)
    return format


class Options(Document):
    """Each is found from the file unless it is given."""

    wall: Annotated[Literal[0, 1] | Shade | None, BeforeValidator(_known_wall)] = None
    format: Annotated[str | None, BeforeValidator(_known_format)] = None
    cell: Annotated[Annotated[float, Field(ge=1, le=100_000)] | None, Numeric] = None
    start: Mark | None = None
    goal: Mark | None = None
    sheet: str | None = None
    frame: Frame | None = None


class Keywords(TypedDict, total=False):
    """`Options` as the keyword arguments of `load` and `read`."""

    wall: int | str | None
    format: str | None
    cell: float | None
    start: str | None
    goal: str | None
    sheet: str | None
    frame: str | None


def wall_option(text: str | None) -> int | str | None:
    """`wall` as it is typed on a command line or in an address."""
    return int(text) if text in ("0", "1") else text


def advice(option: str, *values: object) -> str:
    """How to give one of `values` for an option."""
    keywords = " or ".join(f"{option}={value!r}" for value in values)
    words = (f'"{value}"' if " " in str(value) else value for value in values)
    flags = " or ".join(f"--{option} {word}" for word in words)
    return f"{keywords} in Python, and with {flags} on the command line"


class Ambiguous(InputError):
    """A file that makes sense in several ways. `readings` holds each world with a label."""

    def __init__(self, message: str, question: str, readings: list[tuple[str, World]]) -> None:
        super().__init__(message)
        self.question = question  # for the page, which shows the readings and has no options to name
        self.readings = readings
