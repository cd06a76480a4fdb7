"""The search for a picture's cells, in each way that it may be drawn."""

import math

from bellmaze.errors import InputError
from bellmaze.formats.pictures import lattice
from bellmaze.formats.pictures.cells import MAX_BANDS, Cells, Drawing, sample
from bellmaze.formats.pictures.inks import Box, Codes, Inks, separate, without_labels
from bellmaze.world.limits import MAX_SIDE

_TINY = 64  # pixels a side, up to which a picture that fits no lattice has a pixel for each cell


def find_cells(codes: Codes, frame: Box | None, cell: float | None) -> tuple[Inks, Cells | None]:
    """`cell` is their size, if the user has given it."""
    inks = separate(codes)
    cells = _on_lattice(inks, cell)
    plain = without_labels(codes, frame) if frame else None
    if plain is not None:
        plain_inks = separate(plain)
        inside = _on_lattice(plain_inks, cell)
        if inside and not (cells and _goes_on_outside(inside, cells)):
            return plain_inks, inside
    return inks, cells or _as_pixels(inks)


def guess_cells(inks: Inks) -> Cells:
    """A first try for the user to correct."""
    outlines = Drawing(inks, "dark").outlines
    shortest = max(max(inks.hues.shape) / (MAX_SIDE - 1), 1)
    return sample(inks, lattice.given(outlines, lattice.likeliest_cell(outlines, shortest)))


def _goes_on_outside(inside: Cells, whole: Cells) -> bool:
    """Whether what lies outside the frame is made of the same blocks, and so is no title or the like."""
    is_blocks = not (whole.lattice.wall or whole.unclear.any())
    return is_blocks and math.isclose(whole.lattice.cell, inside.lattice.cell, rel_tol=0.1)


def _on_lattice(inks: Inks, cell: float | None) -> Cells | None:
    """Marks and paths break the edges of the floor, so either colour's may be the ones that fit."""
    drawings = []
    for shade in inks.of:
        drawings.append(Drawing(inks, shade))
        if cells := drawings[-1].as_lines(cell):
            return cells
    if cell is None:
        found = [cells for drawing in drawings if (cells := next(drawing.as_blocks(), None))]
        return max(found, key=lambda cells: round(math.log(cells.lattice.cell), 1), default=None)
    if max(inks.hues.shape) / cell > MAX_BANDS:
        raise InputError(
            f"cell: {cell:g} is too small for this picture; the limit is {MAX_SIDE} cells a side"
        )
    return sample(inks, lattice.given(drawings[0].outlines, cell))


def _as_pixels(inks: Inks) -> Cells | None:
    side = max(inks.hues.shape)
    if side > MAX_BANDS:
        return None
    cells = sample(inks, lattice.PIXELS)
    return cells if side <= _TINY or (cells.has_detail and cells.unclear.mean() < 0.002) else None
