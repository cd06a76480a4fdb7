"""Reading a world from a preset, a file, pasted text or Python data. docs/files.md lists the formats."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np

from bellmaze.errors import InputError, unknown
from bellmaze.formats import (
    berkeley,
    document,
    drawing,
    edges,
    frozenlake,
    literal,
    matrix,
    movingai,
    pomdp,
    spreadsheet,
)
from bellmaze.formats.labels import without_labels
from bellmaze.formats.lines import Line
from bellmaze.formats.matrix import Matrix
from bellmaze.formats.recognise import recognise
from bellmaze.formats.text import decode
from bellmaze.world.limits import MAX_NAME
from bellmaze.world.presets import presets
from bellmaze.world.world import World

MAX_BYTES = 16_000_000

_READERS: dict[str, Callable[[list[Line]], object]] = {
    "matrix": matrix.read,
    "frozenlake": frozenlake.read,
    "ascii": drawing.read,
    "berkeley": berkeley.read,
    "movingai": movingai.read,
    "edges": edges.read,
}
FORMATS = ("json", *_READERS, "pomdp")

# What chats and programs put round pasted text: code fences and triple quotes.
_FENCES = ("```", '"""', "'''")
_WRAPPING = re.compile(r"""^ *+```\w*+ *+$|^(?:\w++ *+= *+r?)?(?:"{3}|'{3})\\?|(?:"{3}|'{3})$""", re.M)


class Reading(NamedTuple):
    world: World
    wall: int | None  # the digit that was taken for the wall, if the file is a 0/1 matrix


class Ambiguous(InputError):
    """A matrix in which either digit may be the wall. `readings` holds both mazes, each with a label."""

    question = "Is 1 a wall or a free cell? This matrix makes sense either way."

    def __init__(self, readings: list[tuple[str, World]]) -> None:
        super().__init__(
            "this matrix does not show whether 1 is a wall or a free cell. Name the wall's digit with "
            "wall=1 or wall=0 in Python, and with --wall 1 or --wall 0 on the command line"
        )
        self.readings = readings


def load(source: object, *, wall: int | None = None, format: str | None = None) -> World:
    """The world in a file, a preset, a world document, a list of rows or a 2-D array.

    `wall` is the digit that stands for a wall in a 0/1 matrix. `format` is one of `FORMATS`, for
    the rare file that is not recognised rightly.
    """
    _check_options(wall, format)
    if isinstance(source, World):
        return source
    if isinstance(source, str) and source in presets():
        return World(presets()[source].world)
    if isinstance(source, str | os.PathLike):
        path = os.fsdecode(source)
        return read(_contents(path), path, wall=wall, format=format)
    if hasattr(source, "unwrapped"):
        from bellmaze.formats.environment import read_environment

        return World(read_environment(source))
    with _limited_nesting():
        if isinstance(source, list | tuple | np.ndarray):
            return _world(_parse_grid(literal.rows_of(source), "", format), "", wall)
        if isinstance(source, Mapping):
            return World(document.world_of(source))
    kind = type(source).__name__
    raise InputError(f"a world is a path, a preset's name, a dict, a list of rows or an array, not {kind}")


def read(
    content: bytes | str, name: str = "", *, wall: int | None = None, format: str | None = None
) -> World:
    """The world in the contents of a file, or in pasted text. `name` is the file's name, if it has one."""
    _check_options(wall, format)
    return _world(_parse(text_of(content), name, format), name, wall)


def readings(content: bytes | str, name: str = "") -> list[Reading]:
    """The world that `read` gives, followed by the one with 0 and 1 swapped if that is a maze too."""
    parsed = _parse(text_of(content), name, None)
    world = _world(parsed, name, None)
    if not isinstance(parsed, Matrix) or parsed.wall is None:
        return [Reading(world, None)]
    found = [Reading(world, parsed.wall)]
    with suppress(InputError):
        found.append(Reading(_world(parsed, name, 1 - parsed.wall), 1 - parsed.wall))
    return found


def text_of(content: bytes | str) -> str:
    """The text of a maze file, without the code fence or triple quotes round it."""
    if len(content) > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES // 10**6} MB, which is the limit")
    text = decode(content, "Save the maze as plain text or CSV, in UTF-8")
    return _WRAPPING.sub("", text) if any(fence in text for fence in _FENCES) else text


def _parse(text: str, name: str, format: str | None) -> object:
    """A world document, or a `Matrix` whose wall is still to be chosen."""
    if format == "json" or (format is None and document.recognises(text)):
        with _limited_nesting():
            world = document.read(text)
            lines = document.grid_of(world, text)
            return world if lines is None else _parse_grid(lines, name, format)
    if format == "pomdp" or (format is None and pomdp.recognises(text)):
        return pomdp.read(text)
    return _parse_grid(spreadsheet.separate(literal.split(text)), name, format)


def _parse_grid(lines: list[Line], name: str, format: str | None) -> object:
    lines = without_labels(lines)
    if format != "berkeley":  # in which a dot is food
        lines = spreadsheet.fill_floor(lines)
    if format is None or format == "json":
        format = recognise(lines, PureWindowsPath(name).suffix.lower())
    return _READERS[format](lines)


def _world(parsed: object, name: str, wall: int | None) -> World:
    if not isinstance(parsed, Matrix):
        return _named(parsed, name)
    if wall is None:
        wall = parsed.wall
    if wall is None:
        raise Ambiguous([(wall_label(digit), _named(parsed.maze(digit), name)) for digit in (1, 0)])
    parsed.check_wall(wall)
    return _named(parsed.maze(wall), name)


def wall_label(digit: int) -> str:
    return f"{digit} is a wall"


def _named(world: object, name: str) -> World:
    stem = "".join(filter(str.isprintable, PureWindowsPath(name).stem))[:MAX_NAME]
    if stem and isinstance(world, dict) and world.get("name") is None:
        world = world | {"name": stem}
    return World(world)


def _check_options(wall: int | None, format: str | None) -> None:
    if wall is not None and (
        isinstance(wall, bool) or not isinstance(wall, int | np.integer) or wall not in (0, 1)
    ):
        raise InputError(f"wall: should be 0 or 1, not {wall!r:.60}")
    if format is not None and format not in FORMATS:
        raise unknown("format", format, FORMATS)


def _contents(path: str) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        nearest = get_close_matches(path[:80].lower(), presets(), n=1)
        hint = (
            f"Did you mean the preset {nearest[0]!r}?" if nearest else "`bellmaze presets` lists the presets."
        )
        raise InputError(f"there is no file or preset named {path!r:.200}. {hint}") from None
    except OSError as error:
        raise InputError(f"cannot read {path!r:.200}: {error.strerror}") from None
    except (ValueError, RuntimeError):
        raise InputError(f"{path!r:.200} is not a valid path") from None


@contextmanager
def _limited_nesting() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError("this is nested too deeply to be a world") from None
