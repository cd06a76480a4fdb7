"""Where the cells of a picture are.

A maze is drawn in blocks, where a wall is a cell like any other, or with narrow walls between wide cells.
Of the lattices on which all its edges lie, the coarsest is the one that it was drawn on.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from bellmaze.formats.pictures.edges import Edges, Floats, Lines, Outline

_WRITABLE = 8  # pixels of the smallest cell that may have something written in it
_COARSENESS = 0.25  # edges repeat at half their period too, so a longer one counts for this power more
_MAX_LATTICES = 30
_PLENTY = 6  # lines that settle the period of one axis without the other


class Axis(NamedTuple):
    lines: Lines
    wall: float = 0  # the thickness of a narrow wall that is centred on each line

    def bounds(self, size: int) -> Floats:
        """The borders of all the bands whose middle is in the picture."""
        period, phase, *_ = self.lines
        places = phase % period + period * np.arange(-1, size / period + 2)
        if self.wall:
            places = np.column_stack([places - self.wall / 2, places + self.wall / 2]).ravel()
        middles = (places[:-1] + places[1:]) / 2
        reach = 0.5 + self.wall / 2 if self.wall else 0  # half of an outer wall may be cut off
        inside = np.flatnonzero((middles > -reach) & (middles < size + reach))
        return places[inside[0] : inside[-1] + 2] if len(inside) else np.array([0.0, size])

    def fills(self, size: int) -> bool:
        """Whether the picture begins and ends with a band, and so may have no margin."""
        ends = self.bounds(size)[[0, -1]]
        return bool(
            np.abs(ends - [0, size]).max() <= min(0.75 + 0.08 * self.lines.period, 0.4 * self.lines.period)
        )


class Lattice(NamedTuple):
    rows: Axis
    columns: Axis

    @property
    def cell(self) -> float:
        return (self.rows.lines.period + self.columns.lines.period) / 2

    @property
    def wall(self) -> float:
        return (self.rows.wall + self.columns.wall) / 2


PIXELS = Lattice(Axis(Lines(1, 0)), Axis(Lines(1, 0)))


def blocks(outlines: list[Outline], exact: bool) -> Iterator[Lattice]:
    """The lattices of blocks that fit, the likeliest first. An `exact` picture has no smoothing or noise."""
    inner = [outline.all.inner() for outline in outlines]
    # A few edges fit many lattices, so the picture's border must help, although it may be that of a margin.
    few = sum(len(np.unique(np.rint(edges.places))) for edges in inner) < 2 * _PLENTY
    choices = [[edges.with_border() for edges in inner], inner] if few else [inner]

    def fills(lattice: Lattice) -> bool:
        return all(axis.fills(edges.size) for edges, axis in zip(inner, lattice, strict=True))

    def is_credible(lattice: Lattice) -> bool:
        """A few edges do not bear out both a margin and small cells of a broken size."""
        is_whole = max(axis.lines.error for axis in lattice) < 0.01
        return not few or is_whole or lattice.cell >= 4 or fills(lattice)

    def merit(lattice: Lattice) -> float:
        """A coarse lattice may fit by taking cells for writing. Edges are then far from its lines."""
        strength = sum(edges.strength(axis.lines.period) for edges, axis in zip(inner, lattice, strict=True))
        return float(strength * lattice.cell**_COARSENESS * (1.1 if fills(lattice) else 1))

    for shortest, strict in ((3, True), (_WRITABLE if exact else 1.4, False), (1.4, True)):
        found = [filter(is_credible, _blocks(edges, shortest, strict)) for edges in choices]
        if not strict:
            lattices = (lattice for fitting in found for lattice in islice(fitting, _MAX_LATTICES))
            yield from sorted(filter(_has_inner_lines, lattices), key=merit, reverse=True)[:3]
            continue
        coarsest = [lattice for fitting in found for lattice in islice(fitting, 1)]
        # A margin of any width fits some lattice that is fine enough.
        yield from coarsest[::-1] if coarsest and coarsest[0].cell < coarsest[-1].cell / 3.5 else coarsest


def _has_inner_lines(lattice: Lattice) -> bool:
    fewer, more = sorted(axis.lines.used for axis in lattice)
    return fewer > 2 or (fewer == 2 and more > 4)


def _blocks(edges: list[Edges], shortest: float, strict: bool) -> Iterator[Lattice]:
    def fits(axis: int) -> Iterator[Lines]:
        found = (edges[axis].fit(period, strict) for period in edges[axis].periods(shortest))
        return (lines for lines in found if lines and lines.used > 1 and lines.period > shortest - 0.05)

    coarsest = [next(fits(axis), None) for axis in (0, 1)]
    rows, columns = coarsest
    if rows and columns and min(rows.used, columns.used) >= _PLENTY:
        ratio = max(rows.period, columns.period) / min(rows.period, columns.period)
        if ratio < 2.5 and _is_no_accident(rows, columns):
            yield Lattice(Axis(rows), Axis(columns))  # a picture may have been stretched
    leading = max((0, 1), key=lambda axis: lines.used if (lines := coarsest[axis]) else 0)
    for lines in fits(leading):
        other = edges[1 - leading].fit(lines.period, strict)
        if other and math.isclose(other.period, lines.period, rel_tol=0.04) and _is_no_accident(lines, other):
            pair = (other, lines) if leading else (lines, other)
            yield Lattice(*map(Axis, pair))


def _is_no_accident(rows: Lines, columns: Lines) -> bool:
    """Edges that are a pixel or two apart come close to almost any lines."""
    if rows.period < 1.95 and rows.used + columns.used < 16:
        return False
    share = 2 * max(rows.error, columns.error) / rows.period
    return share < 0.01 or rows.period >= _WRITABLE or share ** max(rows.used + columns.used - 3, 0) < 2e-3


def narrow_walls(outlines: list[Outline], cell: float | None) -> Lattice | None:
    """The lattice on which the colour makes narrow lines between wide cells, if it does."""
    axes = [_narrow_axis(outline, cell, least=3) for outline in outlines]
    # An axis with few walls may have missed its period, which the other then knows.
    found = [axis.lines for axis in axes if axis]
    if found and (len(found) == 1 or not math.isclose(found[0].period, found[1].period, rel_tol=0.4)):
        for lines in sorted(found, reverse=True):
            axes = [_narrow_axis(outline, lines.period, least=1) for outline in outlines]
            if all(axes):
                break
    rows, columns = axes
    if rows and columns and math.isclose(rows.wall, columns.wall, rel_tol=0.6, abs_tol=1.5):
        return Lattice(rows, columns)
    return None


def _narrow_axis(outline: Outline, cell: float | None, least: int) -> Axis | None:
    """`least` lines must have a wall on them."""
    # The outer wall is often thicker than the others, or cut off.
    begin, end = outline
    if not len(begin.places):
        return None
    long = 0.3 * begin.lengths.max()
    begin = begin[begin.places > begin.places[begin.lengths >= long].min() + 1.5]
    end = end[end.places < end.places[end.lengths >= min(long, end.lengths.max())].max() - 1.5]
    for period in periods_near(begin, cell) if cell else begin.periods(2.9):
        first = begin.fit(period, strict=False)
        second = first and end.fit(first.period, strict=False)
        if not (first and second) or not math.isclose(first.period, second.period, rel_tol=0.02):
            continue
        middle = float(np.median(begin.places))
        near = first.phase + round((middle - first.phase) / first.period) * first.period
        wall = (second.phase - near) % second.period
        if min(first.used, second.used) < min(least, 2 if wall < 0.22 * period and period >= 10 else 3):
            continue
        if not 0.4 < wall < period / 2 - max(0.6, 0.04 * period):
            return None
        return Axis(first._replace(phase=first.phase + wall / 2), wall)
    return None


def periods_near(edges: Edges, cell: float) -> list[float]:
    """Nobody types 10.667, so a size that is given stands for any that the picture has close to it."""
    return [
        period for period in edges.periods(max(0.9 * cell, 1)) if abs(period - cell) <= min(0.6, 0.1 * cell)
    ] + [cell]


def given(outlines: list[Outline], cell: float) -> Lattice:
    """Blocks of the size that the user says, placed where they fit best."""
    axes = []
    for outline in outlines:
        edges = outline.all.inner()
        fits = (edges.fit(period, strict=False) for period in periods_near(edges, cell))
        lines = next((lines for lines in fits if lines and abs(lines.period - cell) <= 0.6), None)
        axes.append(Axis(lines if lines and cell > 1 else _placed(outline.all, cell)))
    return Lattice(*axes)


def _placed(edges: Edges, cell: float) -> Lines:
    """Lines from the picture's corner if it holds whole cells, and otherwise from its first long edge."""
    cells = edges.size / cell
    if abs(cells - round(cells)) < 0.1 and round(cells):
        return Lines(edges.size / round(cells), 0)
    return Lines(
        cell, float(edges.places[edges.lengths >= edges.lengths.max(initial=0) / 2].min(initial=edges.size))
    )


def likeliest_cell(outlines: list[Outline], shortest: float) -> float:
    """A first try for the user to correct, where no lattice fits."""
    edges = max((outline.all for outline in outlines), key=lambda edges: edges.size)
    periods = [period for period in edges.periods(shortest) if shortest <= period <= edges.size / 5]
    return max(periods, key=lambda period: edges.strength(period) * period**_COARSENESS, default=shortest)
