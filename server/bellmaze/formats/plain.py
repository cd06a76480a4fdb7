"""Text in any of the formats, and the lines of a grid wherever they come from."""

import re
from collections.abc import Callable
from pathlib import PureWindowsPath

from bellmaze.formats import (
    berkeley,
    document,
    drawing,
    edges,
    exits,
    frozenlake,
    literal,
    matrix,
    movingai,
    pomdp,
    pyamaze,
    registry,
    spreadsheet,
)
from bellmaze.formats.labels import without_labels
from bellmaze.formats.lines import Line
from bellmaze.formats.recognise import recognise
from bellmaze.formats.tables import read_table
from bellmaze.formats.text import decode

_READERS: dict[str, Callable[[list[Line]], object]] = {
    "matrix": matrix.read,
    "frozenlake": frozenlake.read,
    "ascii": drawing.read,
    "berkeley": berkeley.read,
    "movingai": movingai.read,
    "edges": edges.read,
}

# What chats and programs put round pasted text: code fences and triple quotes.
_FENCES = ("```", '"""', "'''")
_WRAPPING = re.compile(r"""^ *+```\w*+ *+$|^(?:\w++ *+[=:] *+r?)?(?:"{3}|'{3})\\?|(?:"{3}|'{3})$""", re.M)


def text_of(content: bytes | str) -> str:
    """The text of a maze file, without the code fence or triple quotes round it."""
    text = decode(content, "Save the maze as plain text or CSV, in UTF-8")
    return _WRAPPING.sub("", text) if any(fence in text for fence in _FENCES) else text


def parse(text: str, name: str, format: str | None) -> object:
    """A world document, or a `Matrix` whose wall is still to be chosen."""
    if format == "json" or (format is None and document.recognises(text)):
        world = document.read(text)
        lines = document.grid_of(world, text)
        return (read_table(world) or world) if lines is None else parse_grid(lines, name, None)
    if format == "pomdp" or (format is None and pomdp.recognises(text)):
        return pomdp.read(text)
    if format == "pyamaze" or (format is None and pyamaze.recognises(text)):
        return pyamaze.read(text)
    if format is None and registry.is_id(text.strip()):
        return registry.read_built_in(text.strip())
    return parse_grid(spreadsheet.separate(literal.split(text)), name, format)


def parse_grid(lines: list[Line], name: str, format: str | None) -> object:
    lines = without_labels(lines)
    if format == "exits" or (format is None and exits.recognises(lines)):
        return exits.read(lines)
    if format != "berkeley":  # in which a dot is food
        lines = spreadsheet.fill_floor(lines)
    if format not in _READERS:
        format = recognise(lines, PureWindowsPath(name).suffix.lower())
    return _READERS[format](lines)
