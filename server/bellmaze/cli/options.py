"""Options that several commands share."""

import json
from typing import Annotated, Any

import typer
from pydantic_core import to_json

from bellmaze.errors import InputError

WorldSource = Annotated[str, typer.Argument(help="A maze file, a world document or a preset's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead.")]
Wall = Annotated[int | None, typer.Option(help="In a 0/1 matrix: the number that is a wall.")]
Format = Annotated[str | None, typer.Option(help="The file's format, where it is not recognised.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Set a parameter. May be repeated.")
]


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
