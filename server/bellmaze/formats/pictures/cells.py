"""What colour the cells of a lattice have."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bellmaze.formats.lines import READING
from bellmaze.formats.options import Shade
from bellmaze.formats.pictures import lattice as lattices
from bellmaze.formats.pictures.edges import Floats, Lines, Outline, outline
from bellmaze.formats.pictures.inks import Ink, Inks
from bellmaze.formats.pictures.lattice import Axis, Lattice
from bellmaze.progress import report
from bellmaze.world.limits import MAX_SIDE

MAX_BANDS = 3 * MAX_SIDE  # of a lattice, with its margins

Mask = NDArray[np.bool_]
Spans = NDArray[np.intp]  # [band, 2] the first pixel of each band, and the one after its last


@dataclass(frozen=True)
class Cells:
    lattice: Lattice
    rows: Floats  # the borders between the cells, in pixels
    columns: Floats
    of: dict[Shade, Mask]  # a cell of another colour is in neither
    unclear: Mask
    lined: Shade | None = None  # the colour of the walls, if they are narrow lines

    @property
    def has_detail(self) -> bool:
        """Whether some walls or passages are one cell wide. If none is, the true cells are likely larger."""
        dark = self.of["dark"]
        changes = [grid[1:] != grid[:-1] for grid in (dark, dark.T)]
        narrow = sum(np.count_nonzero(change[1:] & change[:-1]) for change in changes)
        return bool(narrow >= 0.02 * sum(map(np.count_nonzero, changes)))

    def __getitem__(self, box: tuple[slice, slice]) -> "Cells":
        rows, columns = (slice(span.start, span.stop + 1) for span in box)
        masks = {shade: mask[box] for shade, mask in self.of.items()}
        return replace(
            self, rows=self.rows[rows], columns=self.columns[columns], of=masks, unclear=self.unclear[box]
        )


class Drawing:
    """The part of a picture that has one of its two colours."""

    def __init__(self, inks: Inks, shade: Shade) -> None:
        self.inks = inks
        self.shade = shade
        self.ink = inks.of[shade]
        mixed = np.count_nonzero((self.ink > 15) & (self.ink < 240))
        self.exact = bool(mixed < 0.001 * self.ink.size)
        self._turned = np.ascontiguousarray(self.ink.T)
        self.outlines = self._outlines(127)

    def _outlines(self, level: int) -> list[Outline]:
        report(READING)
        return [outline(self.ink, level), outline(self._turned, level)]

    def as_lines(self, cell: float | None) -> Cells | None:
        """The cells, if this colour makes narrow walls between them, or rules them off from one another."""
        # A line of one pixel that falls between two is half as dark.
        for outlines in (self.outlines, *([] if self.exact else [self._outlines(80)])):
            lattice = lattices.narrow_walls(outlines, cell)
            if lattice and _is_small(lattice, self.ink) and (cells := self._between_lines(lattice)):
                return cells
        return None

    def as_blocks(self) -> Iterator[Cells]:
        for lattice in lattices.blocks(self.outlines, self.exact):
            report(READING)
            if _is_small(lattice, self.ink):
                cells = sample(self.inks, lattice)
                if coarser := _coarser(cells):
                    cells = sample(self.inks, coarser)
                if cells.unclear.mean() < 0.1 and self._accounts_for(cells):
                    yield cells

    def _accounts_for(self, cells: Cells) -> bool:
        """Whether the cells of each colour make up a fair part of that colour in the picture."""
        return all(
            np.count_nonzero(cells.of[shade]) * cells.lattice.cell**2 >= 0.3 * np.count_nonzero(ink > 127)
            for shade, ink in self.inks.of.items()
        )

    def _between_lines(self, lattice: Lattice) -> Cells | None:
        cells = sample(self.inks, lattice)
        rows, columns = (
            _line_numbers(bounds, axis)
            for bounds, axis in zip((cells.rows, cells.columns), lattice, strict=True)
        )
        drawn = [np.flatnonzero((self.ink > 80).any(axis)) for axis in (1, 0)]
        rows, columns = (
            numbers[(bounds[numbers + 1] > used[0] - 1) & (bounds[numbers] < used[-1] + 2)]
            for numbers, bounds, used in zip((rows, columns), (cells.rows, cells.columns), drawn, strict=True)
        )
        if min(len(rows), len(columns)) < 3:
            return None
        cells = cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        across = _across(self.ink, cells.rows)
        down = _across(self._turned, cells.columns)
        level = 0.4 * max(int(across[1:-1].max()), int(down[1:-1].max()))
        cover = np.ones(cells.unclear.shape)
        cover[::2, 1::2] = _means(across > level, _spans(cells.columns, len(self._turned))[1::2], 1)
        cover[1::2, ::2] = _means(down > level, _spans(cells.rows, len(self.ink))[1::2], 1).T
        filled = cells.of[self.shade][1::2, 1::2]
        cover[1::2, 1::2] = filled
        # Only the lines between two empty cells tell a wall from a ruling.
        telling = np.concatenate(
            [
                cover[2:-1:2, 1::2][~(filled[1:] | filled[:-1])],
                cover[1::2, 2:-1:2][~(filled[:, 1:] | filled[:, :-1])],
            ]
        )
        noise = 0 if self.exact else min(max(0.1, 1.6 / (lattice.cell - lattice.wall)), 0.3)  # a pixel or so
        broken = np.count_nonzero((telling > noise) & (telling < 1 - noise))
        walls = np.count_nonzero(telling > 0.5)
        if walls >= 0.8 * len(telling) and broken <= 0.25 * walls:
            ruled = Lattice(Axis(lattice.rows.lines), Axis(lattice.columns.lines))
            return sample(self.inks, ruled, inset=0.1 + 0.6 * lattice.wall / lattice.cell)
        if (
            broken > 0.03 * walls
            or walls < 0.1 * len(telling)
            or filled.mean() > 0.3
            or self._has_specks(cells)
        ):
            return None
        if lattice.wall > 0.3 * lattice.cell:  # so thick that they may be the passages
            return sample(self.inks, lattice)
        unclear = np.zeros_like(cells.unclear)
        unclear[1::2, 1::2] = cells.unclear[1::2, 1::2]
        masks: dict[Shade, Mask] = {shade: (cover > 0.5) == (shade == self.shade) for shade in cells.of}
        return replace(cells, of=masks, unclear=unclear, lined=self.shade)

    def _has_specks(self, cells: Cells) -> bool:
        """Whether cells too small for writing have anything in them, as if each pixel were a cell."""
        if not self.exact or cells.lattice.cell >= 12:
            return False
        shares = _shares((self.ink > 127) * np.uint8(255), cells.rows, cells.columns, 0)[1::2, 1::2]
        return bool(((shares > 0) & (shares < 1)).mean() > 0.02)


def sample(inks: Inks, lattice: Lattice, inset: float = 0.1) -> Cells:
    """Each cell has the colour of most of its middle."""
    height, width = inks.hues.shape
    rows = lattice.rows.bounds(height)
    columns = lattice.columns.bounds(width)
    dark, light = (_shares(inks.of[shade], rows, columns, inset) for shade in ("dark", "light"))
    # Smoothing leaves a lone cell with little more than half of its own colour, but not evenly grey.
    unclear = (np.abs(dark - light) < 0.06) & (dark + light > 0.8)
    if not 1 < lattice.cell < 5:
        grey = np.minimum(inks.of["dark"], inks.of["light"]) > 70
        unclear |= _shares(grey, rows, columns, inset) > 0.9 / 255
    return Cells(lattice, rows, columns, {"dark": dark > 0.5, "light": light >= 0.5}, unclear)


def _coarser(cells: Cells) -> Lattice | None:
    """Where stray edges have let only a finer lattice fit, its cells are alike in squares of two or more."""
    dark = cells.of["dark"]
    changes = [np.flatnonzero((grid[1:] != grid[:-1]).any(axis=1)) + 1 for grid in (dark, dark.T)]
    if min(map(len, changes)) < 4:
        return None
    factor = int(np.gcd.reduce(np.concatenate([np.diff(places) for places in changes])))
    axes = (
        Axis(Lines(factor * axis.lines.period, bounds[places[0]]))
        for axis, bounds, places in zip(cells.lattice, (cells.rows, cells.columns), changes, strict=True)
    )
    return Lattice(*axes) if factor > 1 else None


def _is_small(lattice: Lattice, ink: Ink) -> bool:
    return bool(max(ink.shape) / lattice.cell <= MAX_BANDS)


def _line_numbers(bounds: Floats, axis: Axis) -> NDArray[np.intp]:
    return np.flatnonzero(np.isclose(np.diff(bounds), axis.wall))


def _spans(bounds: Floats, size: int, inset: float = 0.1) -> Spans:
    """The pixels well inside each band, and at least the one in its middle."""
    margin = inset * np.diff(bounds)
    middle = ((bounds[:-1] + bounds[1:]) / 2).astype(int).clip(0, size - 1)
    first = np.minimum(np.ceil(bounds[:-1] + margin - 0.25), middle)
    after = np.maximum(np.floor(bounds[1:] - margin + 0.25), middle + 1)
    return np.column_stack([first, after]).astype(int).clip(0, size)


def _means(values: NDArray[np.uint8] | Mask | Floats, spans: Spans, axis: int) -> Floats:
    turned = values if axis == 0 else values.T
    means = np.array([turned[first:after].mean(axis=0) for first, after in spans.tolist()])
    return means if axis == 0 else means.T


def _shares(ink: Ink | Mask, rows: Floats, columns: Floats, inset: float) -> Floats:
    by_row = _means(ink, _spans(rows, ink.shape[0], inset), 0)
    return _means(by_row, _spans(columns, ink.shape[1], inset), 1) / 255


def _across(ink: Ink, rows: Floats) -> Ink:
    """[line, pixel] The most ink across each line between the rows, at every pixel along it."""
    slack = min(1, (rows[2] - rows[1]) / 8)
    tops = np.rint(rows[::2] - slack).astype(int).clip(0, len(ink) - 1)
    bottoms = np.maximum(np.rint(rows[1::2] + slack).astype(int), tops + 1)
    return np.array([ink[top:bottom].max(axis=0) for top, bottom in zip(tops, bottoms, strict=True)])
