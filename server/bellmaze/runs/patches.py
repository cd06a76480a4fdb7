"""Differences between world documents, so that a brush stroke costs a few bytes of recipe."""

from bellmaze.errors import InputError
from bellmaze.runs.edits import Patch
from bellmaze.runs.experiment import Json, same_field
from bellmaze.world.limits import MAX_SIDE


def difference(old: Json, new: Json) -> Patch | None:
    """The patch that turns `old` into `new`, or None if they are equal."""
    fields = {name: new.get(name) for name in old | new if not same_field(name, old, new)}
    cells = []
    if fields.get("rows") and _widths(old) == _widths(new):
        del fields["rows"]
        cells = _changed_cells(old["rows"], new["rows"])
    return Patch(fields=fields, cells=cells) if fields or cells else None


def patched(world: Json, patch: Patch) -> Json:
    world = {name: value for name, value in (world | patch.fields).items() if value is not None}
    if not patch.cells:
        return world
    rows = world["rows"].copy() if isinstance(world.get("rows"), list) else []
    for row, column, text in patch.cells:
        line = rows[row] if row < len(rows) else None
        end = column + len(text)
        if not isinstance(line, str) or not end <= len(line) <= MAX_SIDE:
            raise InputError(f"edits: cell {row},{column} is outside the maze")
        rows[row] = line[:column] + text + line[end:]
    return world | {"rows": rows}


def _widths(world: Json) -> list[int]:
    return [len(row) for row in world.get("rows", [])]


def _changed_cells(old_rows: list[str], new_rows: list[str]) -> list[tuple[int, int, str]]:
    """For each row that differs, the new text from its first changed cell to its last."""
    cells = []
    for row, (old, new) in enumerate(zip(old_rows, new_rows, strict=True)):
        if old != new:
            changed = [column for column, cell in enumerate(old) if cell != new[column]]
            cells.append((row, changed[0], new[changed[0] : changed[-1] + 1]))
    return cells
