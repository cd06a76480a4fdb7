"""Pictures of mazes. `trace` always gives its best reading, with its doubt. `read` takes no doubtful one."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bellmaze.errors import InputError
from bellmaze.formats.marks import MARK_ADVICE, Marks, choose_marks, unexplained
from bellmaze.formats.options import Ambiguous, Frame, Hue, Options, Shade, advice
from bellmaze.formats.pictures import inks as inking
from bellmaze.formats.pictures.cells import Cells
from bellmaze.formats.pictures.pixels import Pixels, frames, room_to_trace
from bellmaze.formats.pictures.pixels import noted_maze as noted_maze
from bellmaze.formats.pictures.search import find_cells, guess_cells
from bellmaze.formats.pictures.spots import find_spots
from bellmaze.formats.pictures.walls import evident_wall, extent, joins
from bellmaze.world.limits import MAX_SIDE
from bellmaze.world.world import World

_SHADES: tuple[Shade, ...] = ("dark", "light")
_SMALL = 16  # cells a side of a maze that may happen to have no narrow wall
_NO_GRID = "found no even grid of cells in the picture"
_CELL_ADVICE = (
    "Give the size of a cell in pixels, as in cell=12 in Python and --cell 12 on the command line. "
    "To see how it is read, drop the picture on the page"
)


@dataclass(frozen=True)
class Doubt:
    option: str  # the one that settles it
    cause: str


@dataclass(frozen=True)
class Tracing:
    """A maze, and how it was found in a picture."""

    rows: list[str]
    pixels: Pixels
    row_bounds: list[float]  # the borders between its cells, in pixels
    column_bounds: list[float]
    cell: float
    wall: Shade
    marks: Marks
    hues: list[Hue]  # those that could be marks
    doubt: Doubt | None
    frame: Frame | None = None  # in an animation


def read(content: bytes, options: Options) -> object:
    if options.cell is None and (noted := noted_maze(content)):
        return noted
    tracing = trace(content, options)
    match tracing.doubt:
        case None:
            return {"rows": tracing.rows}
        case Doubt("cell", cause):
            raise InputError(f"{cause}. {_CELL_ADVICE}")
        case Doubt("start", cause):
            raise InputError(f"{cause}. {MARK_ADVICE}")
        case Doubt(option, cause):
            values = _SHADES if option == "wall" else ("first", "last")
            choices = [
                (value, trace(content, options.model_copy(update={option: value}))) for value in values
            ]
            readings = [(f"{option}: {value}", World({"rows": choice.rows})) for value, choice in choices]
            raise Ambiguous(f"{cause}. Choose with {advice(option, *values)}", cause, readings)
    raise AssertionError


def trace(content: bytes, options: Options) -> Tracing:
    if isinstance(options.wall, int):
        raise InputError(f"wall: should be 'dark' or 'light' for a picture, not {options.wall}")
    with room_to_trace(content):
        return _trace_frames(frames(content, options.frame), options)


def _trace_frames(stills: dict[Frame, Pixels], options: Options) -> Tracing:
    if len(stills) == 1:
        [pixels] = stills.values()
        return replace(_trace(pixels, options), frame=options.frame)
    # An animation shows a maze being solved, or being built.
    tracings = []
    for frame, pixels in stills.items():
        try:
            tracings.append(replace(_trace(pixels, options), frame=frame))
        except InputError:
            if frame == "last" and not tracings:
                raise
    clear = [tracing for tracing in tracings if _is_whole(tracing)] or tracings
    if len({"\n".join(tracing.rows).replace("S", ".").replace("G", ".") for tracing in clear}) == 1:
        return min(clear, key=lambda tracing: tracing.doubt is not None)
    return replace(
        clear[0], doubt=clear[0].doubt or Doubt("frame", "the animation begins and ends with different mazes")
    )


def _is_whole(tracing: Tracing) -> bool:
    """Whether a frame shows more than the blank grid with which a generator begins."""
    has_passage = any("..." in row for row in tracing.rows)
    return has_passage and (tracing.doubt is None or tracing.doubt.option != "cell")


def _trace(pixels: Pixels, options: Options) -> Tracing:
    codes = inking.encode(pixels)
    frame = inking.framed_part(codes)
    if frame and inking.has_own_margin(codes, frame):
        return _trace(pixels[frame], options)
    inks, found = find_cells(codes, frame, options.cell)
    cells = found or guess_cells(inks)
    evident = options.wall if isinstance(options.wall, str) else evident_wall(cells, inks)
    wall = evident or "dark"
    cells = cells[extent(cells, wall, inks, frame)]
    _check_size(cells)
    spots = find_spots(cells, cells.of[wall], inks)
    marks = choose_marks({hue: len(patches) for hue, patches in spots.items()}, options)
    grid = np.where(cells.of[wall], "#", ".")
    for tile, hue in (("S", marks.start), ("G", marks.goal)):
        if hue != "none":
            grid[np.any(spots[hue], axis=0)] = tile

    doubt = None
    if options.cell is None and (cause := _against(cells, grid) if found else _NO_GRID):
        doubt = Doubt("cell", cause)
    elif options.wall is None and (evident is None or (not cells.lined and _only_walls_join(grid))):
        doubt = Doubt("wall", "the picture does not show whether its walls are dark or light")
    elif marks.unexplained:
        doubt = Doubt("start", unexplained(marks.unexplained))
    elif inks.has_tiles and None in (options.start, options.goal):
        doubt = Doubt("start", "this board has tiles, such as holes, that are read as floor")
    rows = ["".join(row) for row in grid.tolist()]
    bounds = cells.rows.tolist(), cells.columns.tolist()
    return Tracing(rows, pixels, *bounds, cells.lattice.cell, wall, marks, list(spots), doubt)


def _check_size(cells: Cells) -> None:
    height, width = cells.unclear.shape
    if max(height, width) > MAX_SIDE:
        raise InputError(
            f"with cells of {cells.lattice.cell:.3g} pixels, the maze has {height:,}×{width:,} cells; "
            f"the limit is {MAX_SIDE} cells a side"
        )


def _against(cells: Cells, grid: NDArray[np.str_]) -> str | None:
    """What speaks against these cells."""
    unclear = np.argwhere(cells.unclear & np.isin(grid, ["#", "."]))
    if len(unclear):
        row, column = unclear[0]
        return f"{len(unclear):,} of the cells found, such as {row},{column}, are neither wall nor floor"
    if (grid == ".").all():
        return "the cells found hold no wall"
    if max(grid.shape) > _SMALL and not cells.has_detail:
        return f"no wall is as narrow as the cells found, of {cells.lattice.cell:.3g} pixels"
    return None


def _only_walls_join(grid: NDArray[np.str_]) -> bool:
    start = grid == "S"
    goal = grid == "G"
    return not joins(grid != "#", start, goal) and joins(grid == "#", start, goal)
