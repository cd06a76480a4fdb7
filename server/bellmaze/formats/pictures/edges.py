"""The straight edges of one colour in a picture, and the evenly spaced lines that they lie on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.errors import InputError
from bellmaze.formats.pictures.inks import Ink
from bellmaze.world.limits import MAX_SIDE

Floats = NDArray[np.float64]

_FINENESS = 4  # edges are placed to a quarter of a pixel
_MAX_PERIODS = 300
_MAX_CORNERS = 16 * MAX_SIDE**2


class Lines(NamedTuple):
    """Lines at `phase` + k × `period` pixels."""

    period: float
    phase: float
    used: int = 0  # how many of them have an edge on them
    error: float = 0  # the distance of the farthest such edge

    def offset(self, places: Floats) -> Floats:
        """How far each place is past its nearest line."""
        return (places - self.phase + self.period / 2) % self.period - self.period / 2


@dataclass(frozen=True)
class Edges:
    """Along one axis: the length of the longest edge at each place that has any."""

    places: Floats
    lengths: Floats
    size: int

    def __getitem__(self, chosen: NDArray[np.bool_]) -> "Edges":
        return Edges(self.places[chosen], self.lengths[chosen], self.size)

    def __or__(self, other: "Edges") -> "Edges":
        return Edges(np.append(self.places, other.places), np.append(self.lengths, other.lengths), self.size)

    def inner(self) -> "Edges":
        """Without those that are the picture's own border."""
        return self[(self.places > 0) & (self.places < self.size)]

    def with_border(self) -> "Edges":
        return self.inner() | Edges(
            np.array([0.0, self.size]), np.full(2, self.lengths.max(initial=1)), self.size
        )

    def periods(self, shortest: float) -> Iterator[float]:
        """The periods at which the edges repeat, longest first. They are the peaks of their spectrum."""
        if not len(self.places):
            return
        signal = np.bincount(np.rint(2 * self.places).astype(int), self.lengths)
        n = 1 << (16 * self.size).bit_length()
        strength = np.abs(np.fft.rfft(signal, n))[: int(n / 2 / shortest) + 2]
        peaks = np.flatnonzero((strength[1:-1] > strength[:-2]) & (strength[1:-1] >= strength[2:])) + 1
        strong = peaks[strength[peaks] >= 0.4 * strength[peaks].max(initial=0)]
        yield from (n / 2 / strong[:_MAX_PERIODS]).tolist()

    def strength(self, period: float) -> float:
        """How much the edges repeat at that period."""
        return abs(self._turn(period))

    def _turn(self, period: float) -> complex:
        return complex((self.lengths * np.exp(2j * np.pi * self.places / period)).sum())

    def lines_near(self, period: float) -> Lines:
        """The lines of about that period that pass closest to the edges."""
        lines = Lines(period, float(np.angle(self._turn(period))) * period / (2 * np.pi))
        for _ in range(2):
            places = self.places[np.abs(lines.offset(self.places)) <= max(0.2 * period, 0.75)]
            numbers = np.rint((places - lines.phase) / lines.period)
            count = len(np.unique(numbers))
            if count < 2:
                return lines._replace(used=count)
            centred = numbers - numbers.mean()
            fitted = float(centred @ places / (centred @ centred))
            lines = Lines(fitted, float(places.mean() - fitted * numbers.mean()), count)
        return lines

    def _long(self, period: float) -> "Edges":
        """Those that may be the side of a cell. Smoothing leaves a lone cell only short ones."""
        long = self.lengths >= max(0.5 * period, min(0.8 * period, 3))
        is_few = len(np.unique(np.rint(self.places[long] / period))) < 3
        return self[self.lengths >= max(0.25 * period, 2) if is_few else long]

    def fit(self, period: float, strict: bool) -> Lines | None:
        """Lines on which the edges lie. Unless `strict`, writing and one odd cell are excused."""
        edges = self if strict else self._long(period)
        if not len(edges.places):
            return None
        found = edges._check(edges.lines_near(period), period, strict)
        return found or edges._check(edges._filling(period), period, strict)

    def _filling(self, period: float) -> Lines:
        """The lines of about that period that divide the whole picture."""
        even = self.size / max(round(self.size / period), 1)
        return Lines(even, 0, len(np.unique(np.rint(self.places / even))))

    def _check(self, lines: Lines, period: float, strict: bool) -> Lines | None:
        if abs(lines.period - period) > 0.1 * period:
            return None
        offsets = lines.offset(self.places)
        inner = np.ones(len(offsets), bool)
        if period > 4 and (lines.used > 12 or not strict):  # a plot has a frame just outside its cells
            is_outermost = np.minimum(self.places - self.places.min(), self.places.max() - self.places) <= 1
            inner = ~(is_outermost & (np.abs(offsets) < 2.5) & (strict | (np.abs(offsets) > 0.5)))
        if not inner.any():
            return None
        offsets = offsets[inner]
        if strict:
            # Rounding to whole pixels moves no edge far, but may move most of them the same way.
            error = float(np.ptp(offsets)) / 2
            has_own_lines = len(np.unique(np.rint(self.places[inner]))) <= max(lines.used, 1)
            centred = lines._replace(phase=lines.phase + offsets.min() + error, error=error)
            return centred if error <= 0.75 and has_own_lines else None
        stray = np.abs(offsets) > min(0.75 + 0.13 * period, 0.3 * period)
        excused = min(lines.used // 4, 4 + lines.used // 20)
        if stray.all() or stray.sum() > excused or (self.lengths[inner][stray] > max(1.2 * period, 6)).any():
            return None
        return lines._replace(error=float(np.abs(offsets[~stray]).max()))


class Outline(NamedTuple):
    """The edges along one axis at which the colour begins, and those at which it ends."""

    begin: Edges
    end: Edges

    @property
    def all(self) -> Edges:
        return self.begin | self.end


def outline(ink: Ink, level: int) -> Outline:
    """The edges between the rows of `ink`, where it passes `level`."""
    padded = np.pad(ink, 1)
    steps = np.diff((padded > level).view(np.int8), axis=0).ravel()
    is_corner = steps[1:] != steps[:-1]
    if np.count_nonzero(is_corner) > _MAX_CORNERS:
        raise InputError(
            f"the picture has far more detail than a maze of {MAX_SIDE} cells a side, which is the limit"
        )
    changes = np.flatnonzero(is_corner) + 1
    is_edge = steps[changes[:-1]] != 0
    first = changes[:-1][is_edge]
    lengths = np.diff(changes)[is_edge]
    row, column = np.divmod(first + lengths // 2, padded.shape[1])
    above = padded[row, column].astype(float)
    below = padded[row + 1, column].astype(float)
    # Smoothing shows where the edge lies between the middles of two pixels.
    places = (row - 0.5 + ((127.5 - above) / (below - above)).clip(0, 1)).clip(0, len(ink))
    places[row == 0] = 0
    places[row == len(ink)] = len(ink)

    def gathered(chosen: NDArray[np.bool_]) -> Edges:
        longest = np.zeros(_FINENESS * len(ink) + 1)
        np.maximum.at(longest, np.rint(_FINENESS * places[chosen]).astype(int), lengths[chosen].astype(float))
        return Edges(np.flatnonzero(longest) / _FINENESS, longest[longest > 0], len(ink))

    return Outline(gathered(steps[first] > 0), gathered(steps[first] < 0))
