"""Differences between world documents, so that a brush stroke costs a few bytes of recipe."""

from bellmaze.errors import InputError
from bellmaze.runs.edits import Patch
from bellmaze.runs.experiment import Json
from bellmaze.world.limits import MAX_SIDE


def difference(old: Json, new: Json) -> Patch | None:
    fields = {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}
    cells = []
    if fields.get("rows") and list(map(len, old.get("rows", []))) == list(map(len, new["rows"])):
        del fields["rows"]
        for row, (before, after) in enumerate(zip(old["rows"], new["rows"], strict=True)):
            if before != after:
                changed = [column for column, cell in enumerate(before) if cell != after[column]]
                cells.append((row, changed[0], after[changed[0] : changed[-1] + 1]))
    return Patch(fields=fields, cells=cells) if fields or cells else None


def patched(world: Json, patch: Patch) -> Json:
    world = {name: value for name, value in (world | patch.fields).items() if value is not None}
    if not patch.cells:
        return world
    rows = world["rows"].copy() if isinstance(world.get("rows"), list) else []
    for row, column, text in patch.cells:
        line = rows[row] if row < len(rows) else None
        if not isinstance(line, str) or not column + len(text) <= len(line) <= MAX_SIDE:
            raise InputError(f"edits: cell {row},{column} is outside the maze")
        rows[row] = line[:column] + text + line[column + len(text) :]
    return world | {"rows": rows}
