"""A run's tables as CSV and JSON, and the Python program that reproduces it."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic_core import to_json

from bellmaze.algorithms import find
from bellmaze.runs.experiment import Experiment, Json, Method
from bellmaze.runs.patches import patched
from bellmaze.runs.spreadsheet import to_csv

Table = Literal["values", "q", "policy", "episodes"]
GLANCE = 80  # characters
INDENT = "    "
DEEPEST = 4 * len(INDENT)


def table_json(result: Json, table: Table) -> str:
    """`result` holds the table, as the `to_dict()` of a run or a solution does."""
    keys = ("returns", "lengths") if table == "episodes" else (table,)
    return to_json({key: result.get(key, []) for key in keys}, indent=1).decode() + "\n"


def table_csv(result: Json, table: Table) -> str:
    return to_csv(_rows(result, table))


def _rows(result: Json, table: Table) -> Iterator[tuple[Any, ...]]:
    if table == "episodes":
        returns, lengths = result.get("returns", []), result.get("lengths", [])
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
    world, view = recipe.world, recipe.view
    lines = ["import bellmaze", "", f"world = {literal(world)}"]
    arguments = ["world", repr(recipe.algorithm), f"seed={recipe.seed}", *_keywords(recipe.parameters)]
    if recipe.rivals:
        arguments += _keywords({"rivals": list(map(Method.model_dump, recipe.rivals))})
        arguments += _keywords({"same_episodes": recipe.same_episodes})
    lines.append("run = bellmaze.Run(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")")
    step = 0
    has_agent = any(find(method.algorithm).unit == "episode" for method in recipe.methods)
    for edit in recipe.edits:
        if edit.at_step > recipe.step:
            break
        if edit.at_step > step:
            lines.append(f"run.advance(steps={edit.at_step - step})")
        step = edit.at_step
        calls = [[*([f"board={i}"] if i else []), *_keywords(c)] for i, c in enumerate(edit.parameters) if c]
        if edit.world:
            world = patched(world, edit.world)
            lines += [
                f"del world[{k!r}]" if v is None else f"world[{k!r}] = {literal(v)}"
                for k, v in edit.world.fields.items()
            ]
            lines += [_written(world["rows"][cell[0]], *cell) for cell in edit.world.cells]
            calls[:1] = [["world", *(calls[0] if calls else [])]]
        lines += [f"run.edit({', '.join(call)})" for call in calls]
        if edit.move and has_agent and step < recipe.step:
            lines.append(f"run.drive({edit.move!r})")
            step += 1
    if recipe.step > step:
        lines.append(f"run.advance(steps={recipe.step - step})")
    board = f"board={view.board}" if view.board else ""
    result = {
        "run": f"run.to_dict({board})",
        "exact": "bellmaze.solve(run.world).to_dict()",
        "painted": f"bellmaze.evaluate(run.world, {literal(view.painted | {'*': 'random'})}).to_dict()",
    }[view.source]
    return "\n".join([*lines, "", f"result = {result}", "print(result['values'])", ""])


def _written(line: str, row: int, column: int, text: str) -> str:
    """A row that can be read at a glance is shown whole. Of a longer one, only what changed."""
    place = f"world['rows'][{row}]"
    if len(line) <= GLANCE:
        return f"{place} = {line!r}"
    return f"{place} = {place}[:{column}] + {text!r} + {place}[{column + len(text)}:]"


def _keywords(values: Json) -> list[str]:
    return [f"{name}={literal(value, INDENT)}" for name, value in values.items()]


def literal(value: object, indent: str = "", spread: bool = False) -> str:
    """As Python source. What is long has an item to a line, and so have rows, so that a maze can be seen."""
    text, inner = repr(value), indent + INDENT
    fits = len(text) <= GLANCE and not spread and "'rows': [" not in text
    if fits or len(indent) >= DEEPEST or not isinstance(value, dict | list):
        return text
    if isinstance(value, dict):
        items = [f"{key!r}: {literal(item, inner, key == 'rows')}" for key, item in value.items()]
    elif all(isinstance(item, int | float) for item in value):
        return text
    else:
        items = [literal(item, inner) for item in value]
    return "\n".join([text[0], *(f"{inner}{item}," for item in items), indent + text[-1]])
