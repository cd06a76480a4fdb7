"""Reading a world from a preset, a file, pasted text or Python data. docs/files.md lists the formats."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path, PureWindowsPath

import numpy as np

from bellmaze.errors import InputError, unknown
from bellmaze.formats import berkeley, document, drawing, edges, frozenlake, literal, matrix, movingai, pomdp
from bellmaze.formats.lines import Line, fault
from bellmaze.formats.recognise import recognise
from bellmaze.world.limits import MAX_NAME
from bellmaze.world.presets import presets
from bellmaze.world.world import World

MAX_BYTES = 16_000_000

_READERS = {
    "frozenlake": frozenlake.read,
    "ascii": drawing.read,
    "berkeley": berkeley.read,
    "movingai": movingai.read,
    "edges": edges.read,
}
FORMATS = ("json", "matrix", *_READERS, "pomdp")

# What chats and programs put round pasted text: code fences and triple quotes.
_FENCES = ("```", '"""', "'''")
_WRAPPING = re.compile(r"""^ *+```\w*+ *+$|^(?:\w++ *+= *+r?)?(?:"{3}|'{3})\\?|(?:"{3}|'{3})$""", re.M)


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
    with _shallow():
        if isinstance(source, list | tuple | np.ndarray):
            return _read_grid(literal.rows_of(source), "", wall, format)
        if isinstance(source, Mapping):
            return World(document.world_of(source))
    kind = type(source).__name__
    raise InputError(f"a world is a path, a preset's name, a dict, a list of rows or an array, not {kind}")


def read(
    content: bytes | str, name: str = "", *, wall: int | None = None, format: str | None = None
) -> World:
    """The world in the contents of a file, or in pasted text. `name` is the file's name, if it has one."""
    _check_options(wall, format)
    text = _text(content)
    if any(fence in text for fence in _FENCES):
        text = _WRAPPING.sub("", text)
    if format == "json" or (format is None and document.recognises(text)):
        with _shallow():
            world = document.read(text)
            lines = document.grid_of(world, text)
            return _named(world, name) if lines is None else _read_grid(lines, name, wall, format)
    if format == "pomdp" or (format is None and pomdp.recognises(text)):
        return _named(pomdp.read(text), name)
    return _read_grid(literal.split(text), name, wall, format)


def _read_grid(lines: list[Line], name: str, wall: int | None, format: str | None) -> World:
    if format in (None, "json"):
        format = recognise(lines, PureWindowsPath(name).suffix.lower())
    if format in _READERS:
        return _named(_READERS[format](lines), name)
    worlds = {digit: _named(maze, name) for digit, maze in matrix.readings(lines, wall).items()}
    if len(worlds) > 1:
        raise Ambiguous([(f"{digit} is a wall", world) for digit, world in worlds.items()])
    return worlds.popitem()[1]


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


def _text(content: bytes | str) -> str:
    if len(content) > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES // 10**6} MB, which is the limit")
    try:
        text = content if isinstance(content, str) else content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise fault(line, "this is not UTF-8 text. Save the maze as plain text or CSV, in UTF-8") from None
    if "\0" in text:
        raise InputError("this is a binary file. Save the maze as plain text or CSV")
    return text.strip("\ufeff\x1a").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def _shallow() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError("this is nested too deeply to be a world") from None
