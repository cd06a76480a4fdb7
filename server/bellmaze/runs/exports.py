"""A run's tables as CSV and JSON, and the Python program that reproduces it."""

import json
from collections.abc import Iterator
from pprint import pformat
from typing import Any, Literal

from bellmaze.runs.experiment import Experiment, Json, Method
from bellmaze.runs.patches import patched
from bellmaze.runs.spreadsheet import to_csv

Table = Literal["values", "q", "policy", "episodes"]


def table_json(result: Json, table: Table) -> str:
    """`result` is the `to_dict()` of a run or a solution."""
    keys = ("returns", "lengths") if table == "episodes" else (table,)
    return json.dumps({key: result.get(key, []) for key in keys}, indent=1, ensure_ascii=False) + "\n"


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
    lines = ["import bellmaze", "", f"world = {_literal(world)}"]
    arguments = ["world", repr(recipe.algorithm), f"seed={recipe.seed}", *_keywords(recipe.parameters)]
    if recipe.rivals:
        arguments += _keywords({"rivals": list(map(Method.model_dump, recipe.rivals))})
        arguments += _keywords({"same_episodes": recipe.same_episodes})
    lines.append("run = bellmaze.Run(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")")
    step = 0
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
                f"del world[{k!r}]" if v is None else f"world[{k!r}] = {_literal(v)}"
                for k, v in edit.world.fields.items()
            ]
            lines += [f"world['rows'][{row}] = {world['rows'][row]!r}" for row, _, _ in edit.world.cells]
            calls[:1] = [["world", *(calls[0] if calls else [])]]
        lines += [f"run.edit({', '.join(call)})" for call in calls]
        if edit.move and step < recipe.step:
            lines.append(f"run.drive({edit.move!r})")
            step += 1
    if recipe.step > step:
        lines.append(f"run.advance(steps={recipe.step - step})")
    board = f"board={view.board}" if view.board else ""
    result = {
        "run": f"run.to_dict({board})",
        "exact": "bellmaze.solve(run.world).to_dict()",
        "painted": f"bellmaze.evaluate(run.world, {_literal(view.painted | {'*': 'random'})}).to_dict()",
    }[view.source]
    return "\n".join([*lines, "", f"result = {result}", "print(result['values'])", ""])


def _keywords(values: Json) -> list[str]:
    return [f"{name}={_literal(value)}" for name, value in values.items()]


def _literal(value: object) -> str:
    rows = value.get("rows") if isinstance(value, dict) else None
    # One row to a line, so that the maze can be seen, yet never so narrow that a row is split.
    width = max(2 * len(rows[0]) + 14, 40) if rows and isinstance(rows, list) else 100
    return pformat(value, width=width, sort_dicts=False)
