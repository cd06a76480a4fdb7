"""Reading a world from a preset, a file, pasted text or Python data. docs/files.md lists the formats."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, Unpack

import numpy as np

from bellmaze import memory
from bellmaze.errors import InputError
from bellmaze.formats import arrays, document, literal, plain, registry
from bellmaze.formats.kinds import MAX_BYTES as MAX_BYTES
from bellmaze.formats.kinds import kind_of
from bellmaze.formats.matrix import Matrix
from bellmaze.formats.options import FORMATS as FORMATS
from bellmaze.formats.options import Ambiguous as Ambiguous
from bellmaze.formats.options import Keywords, Options, advice
from bellmaze.formats.tables import read_table
from bellmaze.world.limits import MAX_NAME
from bellmaze.world.presets import presets
from bellmaze.world.world import World

MAX_SHEETS_OFFERED = 12
PARSED_SIZE = 20  # a text takes about this many times its size in memory while it is read


class Reading(NamedTuple):
    world: World
    wall: int | None  # the digit that was taken for the wall, if the file is a 0/1 matrix


def load(source: object, **keywords: Unpack[Keywords]) -> World:
    """The world in a file, a preset, a world document, a grid, a Gymnasium environment or id, or a table.

    The keywords settle what a file leaves open. `wall` is the digit that is a wall in a 0/1 matrix, or
    "dark" or "light" in a picture. `cell` is the size of a picture's cells in pixels, and `start` and
    `goal` are the colours of its marks. `sheet` names a workbook's sheet, and `frame` is the "first" or
    "last" of an animation. `format` is one of `FORMATS`, for the rare text that is not recognised rightly.
    """
    options = Options.read(keywords)
    if isinstance(source, World):
        return source
    if isinstance(source, str) and source in presets():
        return World(presets()[source].world)
    if isinstance(source, str) and registry.is_id(source) and not os.path.isfile(source):
        return World(registry.read_registered(source))
    if isinstance(source, str | os.PathLike):
        path = os.fsdecode(source)
        return read(_contents(path), path, **keywords)
    with _limited_nesting():
        return _world(_parse_data(source, options), "", options.wall)


def read(content: bytes | str, name: str = "", **keywords: Unpack[Keywords]) -> World:
    """The world in the contents of a file, or in pasted text. `name` is the file's name, if it has one."""
    options = Options.read(keywords)
    return _world(_parse(content, name, options), name, options.wall)


def readings(content: bytes | str, name: str = "") -> list[Reading]:
    """The world that `read` gives, followed by the one with 0 and 1 swapped if that is a maze too."""
    parsed = _parse(content, name, Options())
    world = _world(parsed, name, None)
    if not isinstance(parsed, Matrix) or parsed.wall is None:
        return [Reading(world, None)]
    found = [Reading(world, parsed.wall)]
    with suppress(InputError):
        found.append(Reading(_world(parsed, name, 1 - parsed.wall), 1 - parsed.wall))
    return found


def named(world: object, name: str) -> World:
    """The world of a document, which is named after its file unless it has a name."""
    stem = "".join(filter(str.isprintable, PureWindowsPath(name).stem))[:MAX_NAME]
    if stem and isinstance(world, dict) and world.get("name") is None:
        world = world | {"name": stem}
    return World(world)


def wall_label(digit: int) -> str:
    return f"{digit} is a wall"


def _parse(content: Any, name: str, options: Options) -> object:
    """A world document, or a `Matrix` whose wall is still to be chosen."""
    with _limited_nesting():
        match kind_of(content, name):
            case "text":
                with memory.working(PARSED_SIZE * len(content)):
                    return plain.parse(plain.text_of(content), name, options.format)
            case "npy":
                return _parse_data(arrays.read_npy(content), options)
            case "npz":
                return _parse_data(arrays.read_npz(content), options)
            case "workbook":
                return _parse_workbook(content, name, options)
            case "picture":
                from bellmaze.formats import pictures  # Pillow is slow to import

                return pictures.read(content, options)


def _parse_data(source: object, options: Options) -> object:
    if table := read_table(source):
        return table
    if isinstance(source, list | tuple | np.ndarray):
        return plain.parse_grid(literal.rows_of(source), "", options.format)
    if isinstance(source, Mapping):
        return document.world_of(source)
    raise InputError(
        "a world is a path, a preset's name, a dict, a list of rows, an array, a Gymnasium environment "
        f"or its id, a P table or a pair (P, R), not {type(source).__name__}"
    )


def _parse_workbook(content: bytes, name: str, options: Options) -> object:
    from bellmaze.formats import workbooks  # openpyxl is slow to import

    with memory.working(10 * PARSED_SIZE * len(content)):  # it is compressed
        mazes = workbooks.read(content, options)
    if len(mazes) == 1:
        return next(iter(mazes.values()))
    choices = []
    for sheet, parsed in list(mazes.items())[:MAX_SHEETS_OFFERED]:
        try:
            choices.append((sheet, _world(parsed, name, options.wall)))
        except Ambiguous as doubt:
            choices += [(f"{sheet}: {label}", world) for label, world in doubt.readings]
    raise Ambiguous(
        f"several sheets hold a maze: {', '.join(mazes):.300}. Name one with {advice('sheet', min(mazes))}",
        "Several sheets of this workbook hold a maze.",
        choices,
    )


def _world(parsed: object, name: str, wall: int | str | None) -> World:
    if not isinstance(parsed, Matrix):
        return named(parsed, name)
    if isinstance(wall, str):
        raise InputError(f"wall: should be 0 or 1 for a matrix, not {wall!r}")
    if wall is None:
        wall = parsed.wall
    if wall is None:
        raise Ambiguous(
            "this matrix does not show whether 1 is a wall or a free cell. "
            f"Name the wall's digit with {advice('wall', 1, 0)}",
            "Is 1 a wall or a free cell? This matrix makes sense either way.",
            [(wall_label(digit), named(parsed.maze(digit), name)) for digit in (1, 0)],
        )
    parsed.check_wall(wall)
    return named(parsed.maze(wall), name)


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
