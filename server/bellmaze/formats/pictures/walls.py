"""Which of a picture's two colours is the wall, and where the maze ends and its margin begins."""

import numpy as np
from scipy.ndimage import label

from bellmaze.formats.options import Shade
from bellmaze.formats.pictures.cells import Cells, Mask
from bellmaze.formats.pictures.inks import Box, Inks


def evident_wall(cells: Cells, inks: Inks) -> Shade | None:
    """Walls are dark, unless the shape of the maze says otherwise. None if it leaves a doubt."""
    if cells.lined:
        return cells.lined
    dark = cells.of["dark"]
    light = cells.of["light"]
    has_margin = not _fills_picture(cells, inks)
    dark_outside = inks.of["dark"][0, 0] > 127
    if has_margin and not dark_outside and _are_passages(cells):
        return "light"  # the outer wall has the colour of the page
    if not _encloses(light, dark) or (has_margin and not dark_outside):
        return "dark" if _encloses(dark, light) or not inks.light_has_hue else None
    inside = _box_of(light)
    has_posts = _has_posts(cells[inside], "light")
    if dark_outside and (_encloses(dark, light) or _rim(dark).all()):
        # A light ring lies inside a dark one. It is a wall in a margin, or a passage along the wall.
        if light[inside].mean() > 0.7:
            return "dark"
        if has_margin or min(inside[0].start, inside[1].start) > 1:
            return "light" if has_posts else None if _is_joined(dark[inside]) else "dark"
        if not has_posts or (_doors(dark[inside]) and _pieces(~dark) == 1):
            return "dark"
        return "light" if _doors(dark[inside]) or min(dark.shape) > 24 else None
    if _encloses(dark, light):
        # The other way round. A way between two doors cuts a wall in two, but two gaps leave passages joined.
        doors = _doors(light[_box_of(~light)])
        if has_posts and doors and _box_of(~light)[0].start == 1 and _pieces(~light) == 1:
            return "light" if doors > 1 else None
        return "dark"
    if dark[_box_of(dark)].mean() < 0.4 or not _is_joined(~light[inside]):
        return "dark"  # obstacles in a field
    if has_posts and (dark_outside or _doors(dark[inside]) or _doors(light[_box_of(dark)]) > 2):
        return "light"
    return None if dark[_box_of(dark)].size > 0.3 * dark.size else "dark"


def extent(cells: Cells, wall: Shade, inks: Inks, frame: Box | None) -> Box:
    """The cells that belong to the maze."""
    walls = cells.of[wall]
    floor = cells.of["light" if wall == "dark" else "dark"]
    everything = np.s_[0 : walls.shape[0], 0 : walls.shape[1]]
    if cells.lined or not walls.any():
        return everything
    drawn = _box_of(~floor)
    if _rim(walls).all() and not _fills_picture(cells, inks):  # the margin has the colour of the wall
        return _grown(_box_of(~walls), [1] * 4, walls.shape)
    if _encloses(walls, floor, doors=len(_rim(walls[_box_of(walls)])) // 8):
        return _box_of(walls)
    if frame and not _rim(walls).all():
        rows, columns = (
            np.searchsorted((bounds[:-1] + bounds[1:]) / 2, [span.start, span.stop])
            for bounds, span in zip((cells.rows, cells.columns), frame, strict=True)
        )
        framed = np.zeros_like(walls)
        framed[slice(*rows), slice(*columns)] = True
        return _box_of(framed | walls)
    # A margin is as wide on every side, so where there is more room than on the tightest, the rest is floor.
    height, width = inks.hues.shape
    top, bottom = cells.rows[[drawn[0].start, drawn[0].stop]]
    left, right = cells.columns[[drawn[1].start, drawn[1].stop]]
    room = np.array([top, height - bottom, left, width - right]) / cells.lattice.cell
    if _fills_picture(cells, inks) and room.min() < 1.5:
        return everything
    for margins in (room.min(), np.repeat([room[:2].min(), room[2:].min()], 2)):
        spare = room - margins
        if np.allclose(spare, np.rint(spare), atol=0.2):
            return _grown(drawn, np.rint(spare).astype(int).tolist(), walls.shape)
    return drawn


def joins(floor: Mask, start: Mask, goal: Mask) -> bool:
    regions = label(floor | start | goal)[0]
    return bool(np.isin(regions[start], regions[goal]).any())


def _fills_picture(cells: Cells, inks: Inks) -> bool:
    return all(axis.fills(size) for axis, size in zip(cells.lattice, inks.hues.shape, strict=True))


def _encloses(walls: Mask, floor: Mask, doors: int = 2) -> bool:
    """Whether the walls run all round some floor, but for a few doors."""
    box = _box_of(walls)
    if min(walls[box].shape) < 3 or not walls.any():
        return False
    has_corners = not floor[box][[0, 0, -1, -1], [0, -1, 0, -1]].any() or min(walls[box].shape) > 8
    is_closed = _doors(floor[box]) <= max(doors, 2) and _rim(walls[box]).mean() >= 0.75
    return bool(has_corners and is_closed and (~walls[box][1:-1, 1:-1]).mean() > 0.25)


def _has_posts(cells: Cells, wall: Shade) -> bool:
    """Whether it is laid out as generators do, with a wall at every corner and floor in every cell."""
    walls = cells.of[wall]
    return bool(
        walls.shape[0] % 2 and walls.shape[1] % 2 and walls[::2, ::2].all() and not walls[1::2, 1::2].any()
    )


def _are_passages(cells: Cells) -> bool:
    """Whether the dark cells are a generator's passages. As walls, so many gaps would cut them in pieces."""
    dark = ~cells.of["light"]  # with the marks, which lie on passages
    box = _box_of(dark)
    has_posts = _has_posts(cells[_grown(box, [1] * 4, dark.shape)], "light")
    return has_posts and _doors(~dark[box]) > 2 and _pieces(dark) == 1


def _is_joined(mask: Mask) -> bool:
    sizes = np.bincount(label(mask)[0].ravel())[1:]
    return bool(sizes.max(initial=0) >= 0.9 * sizes.sum() > 0)


def _pieces(mask: Mask) -> int:
    return int(label(mask)[1])


def _doors(floor: Mask) -> int:
    rim = _rim(floor)
    return int(np.count_nonzero(rim & ~np.roll(rim, 1)))


def _rim(mask: Mask) -> Mask:
    """The outermost cells, clockwise."""
    return np.concatenate([mask[0, :-1], mask[:-1, -1], mask[-1, :0:-1], mask[:0:-1, 0]])


def _box_of(mask: Mask) -> Box:
    rows, columns = (np.flatnonzero(mask.any(axis) | ~mask.any()).tolist() for axis in (1, 0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _grown(box: Box, by: list[int], shape: tuple[int, ...]) -> Box:
    """`by` counts the cells to add above, below, to the left and to the right."""
    rows, columns = box
    return (
        slice(max(rows.start - by[0], 0), min(rows.stop + by[1], shape[0])),
        slice(max(columns.start - by[2], 0), min(columns.stop + by[3], shape[1])),
    )
