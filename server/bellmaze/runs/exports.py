"""A run's tables as CSV and JSON, and the Python program that reproduces it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any, Literal

from pydantic_core import to_json

from bellmaze import memory
from bellmaze.algorithms import find
from bellmaze.runs.edits import Patch
from bellmaze.runs.experiment import Experiment, Json, Method
from bellmaze.runs.patches import patched
from bellmaze.runs.spreadsheet import to_csv
from bellmaze.world.model import Model
from bellmaze.world.world import World

Table = Literal["values", "q", "policy", "episodes"]
LINE = 80  # characters
INDENT = "    "
DEEPEST = 4 * len(INDENT)


def room_to_write(model: Model) -> AbstractContextManager[None]:
    """On a server, waits until there is memory for a model's tables as dictionaries and as text."""
    return memory.working(250 * model.allowed.size)


def table_json(result: Json, table: Table) -> str:
    """`result` holds the table, as the `to_dict()` of a run or a solution does."""
    keys = ("returns", "lengths") if table == "episodes" else (table,)
    return to_json({key: result.get(key, []) for key in keys}, indent=1).decode() + "\n"


def table_csv(result: Json, table: Table) -> str:
    return to_csv(_rows(result, table))


def _rows(result: Json, table: Table) -> Iterator[tuple[Any, ...]]:
    if table == "episodes":
        returns = result.get("returns", [])
        lengths = result.get("lengths", [])
        first = result.get("episodes", 0) - len(returns) + 1
        yield "episode", "return", "length"
        yield from zip(range(first, first + len(returns)), returns, lengths, strict=True)
    elif table == "values":
        yield "state", "value"
        yield from ((state, float(value)) for state, value in result["values"].items())
    else:
        yield "state", "action", "q" if table == "q" else "probability"
        for state, row in result.get(table, {}).items():
            yield from ((state, action, float(number)) for action, number in row.items())


def snippet(recipe: Experiment) -> str:
    """A program whose `result` holds the numbers on the board."""
    arguments = ["world", repr(recipe.algorithm), f"seed={recipe.seed}", *_keywords(recipe.parameters)]
    if recipe.rivals:
        arguments += _keywords({"rivals": list(map(Method.model_dump, recipe.rivals))})
        arguments += _keywords({"same_episodes": recipe.same_episodes})
    lines = [
        "import bellmaze",
        "",
        f"world = {literal(recipe.world)}",
        "run = bellmaze.Run(",
        *(f"{INDENT}{argument}," for argument in arguments),
        ")",
        *_replay(recipe),
        "",
        f"result = {_result(recipe)}",
        "print(result['values'])",
        "",
    ]
    return "\n".join(lines)


def _replay(recipe: Experiment) -> Iterator[str]:
    """The lines that make the recipe's steps and edits."""
    world = recipe.world
    step = 0
    has_agent = any(find(method.algorithm).unit == "episode" for method in recipe.methods)
    for edit in recipe.edits:
        if edit.at_step > recipe.step:
            break
        if edit.at_step > step:
            yield f"run.advance(steps={edit.at_step - step})"
        step = edit.at_step
        calls = [[*([f"board={i}"] if i else []), *_keywords(c)] for i, c in enumerate(edit.parameters) if c]
        if edit.world:
            world = patched(world, edit.world)
            for key, value in edit.world.fields.items():
                yield f"del world[{key!r}]" if value is None else f"world[{key!r}] = {literal(value)}"
            for cell in edit.world.cells:
                yield _written(world["rows"][cell[0]], *cell)
            calls[:1] = [["world", *_renames(edit.world), *(calls[0] if calls else [])]]
        for call in calls:
            yield f"run.edit({', '.join(call)})"
        if edit.move and has_agent and step < recipe.step:
            yield f"run.drive({edit.move!r})"
            step += 1
    if recipe.step > step:
        yield f"run.advance(steps={recipe.step - step})"


def _renames(patch: Patch) -> list[str]:
    """The argument for an edit of a graph. It is given even if empty, so that `edit` finds none by itself."""
    if not (patch.renames or patch.fields.get("states") or patch.fields.get("observations")):
        return []
    return _keywords({"renames": [each.model_dump(exclude_defaults=True) for each in patch.renames]})


def _result(recipe: Experiment) -> str:
    """The expression for the tables on show."""
    view = recipe.view
    if view.source == "run":
        arguments = [f"board={view.board}"] if view.board else []
        if recipe.update is not None:
            arguments.append(f"update={recipe.update}")
        return f"run.to_dict({', '.join(arguments)})"
    world = "run.world"
    if layout := _layout(recipe):  # `solve` and `evaluate` would take the first one
        world = f"run.world.replace(rows=world['changes'][{layout - 1}]['rows'], changes=[])"
    if view.source == "exact":
        return f"bellmaze.solve({world}).to_dict()"
    return f"bellmaze.evaluate({world}, {literal(view.painted | {'*': 'random'})}).to_dict()"


def _layout(recipe: Experiment) -> int:
    """The layout on the board. Planners keep to the first."""
    if find(recipe.methods[recipe.view.board].algorithm).unit == "sweep":
        return 0
    world = recipe.world
    for edit in recipe.edits:
        if edit.world and edit.at_step <= recipe.step:
            world = patched(world, edit.world)
    return World(world).layout_at(recipe.step) if world.get("changes") else 0


def _written(line: str, row: int, column: int, text: str) -> str:
    """The assignment for an edited row: the whole row if it is short, and otherwise only what changed."""
    place = f"world['rows'][{row}]"
    if len(line) <= LINE:
        return f"{place} = {line!r}"
    return f"{place} = {place}[:{column}] + {text!r} + {place}[{column + len(text)}:]"


def _keywords(values: Json) -> list[str]:
    return [f"{name}={literal(value, INDENT)}" for name, value in values.items()]


def literal(value: object, indent: str = "", spread: bool = False) -> str:
    """A value as Python source. Long values and a maze's rows are written with one item on each line."""
    text = repr(value)
    inner = indent + INDENT
    fits = len(text) <= LINE and not spread and "'rows': [" not in text
    if fits or len(indent) >= DEEPEST or not isinstance(value, dict | list):
        return text
    if isinstance(value, dict):
        items = [f"{key!r}: {literal(item, inner, key == 'rows')}" for key, item in value.items()]
    elif all(isinstance(item, int | float) for item in value):
        return text
    else:
        items = [literal(item, inner) for item in value]
    return "\n".join([text[0], *(f"{inner}{item}," for item in items), indent + text[-1]])
