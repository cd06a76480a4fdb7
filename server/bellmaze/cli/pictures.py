"""Worlds and results, drawn in the terminal. Users' names are never read as markup."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from bellmaze.progress import Job
from bellmaze.world.document import Maze, Tile
from bellmaze.world.drawing.looks import ARROWS

if TYPE_CHECKING:
    from bellmaze.runs.run import Run
    from bellmaze.world.world import World

Result = dict[str, Any]
CELL = 7  # characters a cell when values are shown; a wider maze shows only one arrow a cell
out = Console(markup=False, highlight=False, emoji=False)
err = Console(stderr=True)


class _SpinnerJob(Job):
    def __rich__(self) -> Text:
        return Text(self.doing if self.share is None else f"{self.doing}: {self.share:.0%}")


@contextmanager
def waiting(text: str) -> Iterator[None]:
    """A spinner on standard error, with whatever the work inside reports."""
    with _SpinnerJob() as job, err.status(job):
        job.doing = f"{text} (compiling takes a few seconds, the first time only)"
        yield


def with_progress(title: str, shares: Iterable[float]) -> None:
    """Consumes `shares`, each the fraction done so far. After 0.3 s, shows a bar on standard error."""
    began = perf_counter()
    progress = Progress(console=err, transient=True)
    task = progress.add_task(title, total=1)
    try:
        for share in shares:
            progress.update(task, completed=share)
            if err.is_terminal and perf_counter() > began + 0.3:
                progress.start()
    finally:
        progress.live.stop()


def show_list(rows: list[tuple[str, str]]) -> None:
    table = Table("", "", box=None, show_header=False, padding=(0, 2, 1, 0))
    table.columns[0].no_wrap = True
    for name, about in rows:
        first, _, rest = about.partition("\n")
        table.add_row(Text(name, "bold"), Text.assemble(first, "\n", (rest, "dim")))
    out.print(table)


def show_solution(world: "World", result: Result) -> None:
    out.print(f"{world.name}: optimal values, γ = {world.model.gamma:g}\n", style="bold")
    _show_tables(world, result)
    out.print(f"\nThe start is worth {_number(result['start_value'])}.")
    if not world.model.sight.sensors.sees_state:
        out.print("That is for an agent that sees its state. `train --algorithm point-based` plans in fog.")
    for note in result["notes"]:
        out.print(note["text"], style="yellow")


def show_run(run: "Run") -> None:
    board = run.timeline.boards[0]
    result = run.to_dict()
    score = run.score()
    counts = f"{run.steps:,} steps, {board.rounds:,} {board.unit}s" + (
        f", {board.finished}" if board.finished else ""
    )
    out.print(f"{run.world.name}: {board.title}, {counts}\n", style="bold")
    _show_tables(run.world, result)
    out.print()
    if latest := result["returns"][-100:]:
        out.print(
            f"Mean total reward of the last {len(latest)} episodes: {_number(sum(latest) / len(latest))}"
        )
    out.print(f"RMS error: {_number(score['rms_error'])}")
    if not board.predicts:
        value = _number(score["greedy_value"])
        if "margin" in score:
            value += f" ± {_number(score['margin'])} (sampled over {score['sampled_episodes']:,} episodes)"
        optimum = "the optimum" if run.world.model.sight.sensors.sees_state else "the optimum without fog"
        out.print(
            f"Its policy is worth {value} from the start; {optimum} is {_number(score['optimal_value'])}."
        )
    if run.steps:
        out.print(f"Last update: {run.explain()['text']}")


def _show_tables(world: "World", result: Result) -> None:
    maze = world.document
    if isinstance(maze, Maze) and world.model.name(world.model.dynamics.starts[0]) in result["values"]:
        for line in _maze_lines(maze, result):
            out.print(line, soft_wrap=True)
        return
    table = Table("state", "value", "best", box=None)
    table.columns[1].justify = "right"
    for state, value in result["values"].items():
        table.add_row(Text(state), _number(value), Text(", ".join(result["policy"].get(state, []))))
    out.print(table)


def _maze_lines(maze: Maze, result: Result) -> Iterator[Text]:
    shows_values = maze.shape[1] * CELL <= out.width
    width = CELL if shows_values else 2 if maze.shape[1] * 2 <= out.width else 1
    finite = [abs(value) for value in result["values"].values() if not isinstance(value, str)]
    scale = max(finite, default=0) or 1
    palette = maze.palette
    for row, characters in enumerate(maze.rows):
        upper = Text()
        lower = Text()
        for column, character in enumerate(characters):
            tile = palette[character]
            state = f"{row},{column}"
            arrows = "".join(
                arrow for move, arrow in ARROWS.items() if move in result["policy"].get(state, ())
            )
            style = _style(tile, result["values"].get(state, 0), scale)
            if tile.wall:
                top = "█" * width
                bottom = top
            elif shows_values:
                top = _number(result["values"][state]) if arrows else character
                bottom = (arrows if character == "." else f"{character} {arrows}") if arrows else ""
            else:
                arrow = "·" if len(arrows) == len(maze.moves) > 1 else arrows[:1]  # no move is preferred
                top = (arrow if character == "." else "") or character
                bottom = ""
            upper.append(top[:width].center(width), style)
            lower.append(bottom[:width].center(width), style)
        yield from (upper, lower) if shows_values else (upper,)


def _style(tile: Tile, value: float | str, scale: float) -> str:
    if tile.wall:
        return "grey35"
    if tile.terminal:
        return "bold black on gold1"
    share = max(-1, min(1, float(value) / scale))
    ends = (91, 157, 217) if share > 0 else (230, 154, 84)
    return "black on #{:02x}{:02x}{:02x}".format(*(round(247 + (end - 247) * abs(share)) for end in ends))


def _number(value: float | str | None) -> str:
    if value is None:
        return "unknown"
    return f"{value:.2f}" if not isinstance(value, str) and 0.1 <= abs(value) < 100 else f"{float(value):.3g}"
