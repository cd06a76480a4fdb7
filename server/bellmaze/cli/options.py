"""Options that several commands share."""

import inspect
import json
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic_core import to_json

from bellmaze.errors import InputError

if TYPE_CHECKING:
    from bellmaze.world.world import World

WorldSource = Annotated[str, typer.Argument(help="A file, a preset's name or a Gymnasium id.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Set a parameter. May be repeated.")
]
Loader = Callable[[str], "World"]

# The keywords of `load`, each with its type and help.
_READING = {
    "wall": (str, "What is a wall: 0 or 1 in a matrix, dark or light in a picture."),
    "cell": (float, "In a picture: the size of a cell in pixels."),
    "start": (str, "In a picture or a painted sheet: the start's colour, or none."),
    "goal": (str, "Likewise, the goal's colour."),
    "frame": (str, "In an animation: first or last."),
    "sheet": (str, "In a workbook: the name of the sheet."),
    "format": (str, "The format of a text, where it is not recognised."),
}


def reads_world(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options for reading a file. Its parameter `load` reads a world with them."""

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        keywords: Any = {name: arguments.pop(name) for name in _READING}

        def load(source: str) -> "World":
            from bellmaze import formats
            from bellmaze.formats.options import wall_option

            return formats.load(source, **keywords | {"wall": wall_option(keywords["wall"])})

        command(load=load, **arguments)

    own = [
        parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "load"
    ]
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, typer.Option(help=help)],
        )
        for name, (kind, help) in _READING.items()
    ]
    with_options.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return with_options


def read_settings(settings: list[str] | None) -> dict[str, Any]:
    pairs = [setting.partition("=") for setting in settings or []]
    for key, equals, _ in pairs:
        if not equals:
            raise InputError(f"--set {key}: write it as KEY=VALUE, such as alpha=0.5")
    return {key.strip().replace("-", "_"): read_value(text) for key, _, text in pairs}


def read_value(text: str) -> Any:
    """A number, Python's or JSON's spelling of a value, or else the text itself."""
    for parse in (int, float, json.loads):
        try:
            return parse(text)
        except (ValueError, RecursionError):
            continue
    return {"none": None, "true": True, "false": False}.get(text.strip().lower(), text.strip())


def print_json(data: Any, indent: int | None = None) -> None:
    print(to_json(data, indent=indent, ensure_ascii=True).decode())
