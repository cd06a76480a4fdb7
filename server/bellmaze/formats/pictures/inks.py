"""The two colours that a maze is drawn in, the other colours on it, and the margin round it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.errors import InputError
from bellmaze.formats.marks import hue_of
from bellmaze.formats.options import HUES, Shade
from bellmaze.formats.pictures.pixels import Pixels
from bellmaze.world.drawing.looks import FLOOR, GOAL, WALL

Codes = NDArray[np.uint16]  # pixels with five bits for each of red, green and blue
Ink = NDArray[np.uint8]  # how much of one colour each pixel has, from 0 to 255
Box = tuple[slice, slice]

_COLOURS = np.indices((32, 32, 32)).reshape(3, -1).T * (255 / 31)  # of each code
_BRIGHTNESS = np.array([0.3, 0.59, 0.11])
# What the page draws pits, cliffs, portals and red tiles in.
_TILE_COLOURS = (201, 207, 220), (251, 220, 220), (233, 222, 252), (185, 28, 36)
_MANY_PIXELS = 4_000_000
_SAME = 20  # colours that differ by less in every channel are taken for one
_TINTED = 42  # the distance from all mixtures of the two colours at which a pixel has a hue of its own
_APART = 95  # and the distance from each of them at which it is neither


class Inks(NamedTuple):
    of: dict[Shade, Ink]
    hues: NDArray[np.uint8]  # 1 + the index in HUES, or 0 for a pixel in the maze's own colours
    light_has_hue: bool
    is_board: bool  # whether bellmaze drew it
    has_tiles: bool  # and with more than walls and goals


def encode(pixels: Pixels) -> Codes:
    codes = (pixels[..., 0] >> 3).astype(np.uint16)
    for channel in (1, 2):
        codes <<= 5
        codes |= pixels[..., channel] >> 3
    return codes


def separate(codes: Codes) -> Inks:
    counts = _counts(codes)
    is_board = _share(counts, WALL) > 0.005 and _share(counts, FLOOR, GOAL) > 0.005
    dark, light = sorted(_main_colours(counts), key=lambda colour: colour @ _BRIGHTNESS)
    contrast = dark - light
    darkness = (_COLOURS - light) @ contrast / (contrast @ contrast)
    tint = np.linalg.norm(_COLOURS - light - darkness[:, None] * contrast, axis=1)
    is_other = (tint > _TINTED) & (np.minimum(_distances(dark), _distances(light)) > _APART)
    has_hue = (tint > _TINTED) & (np.ptp(_COLOURS, axis=1) > _TINTED) & (_distances(dark) > _APART)
    shares: dict[Shade, Any] = {"dark": darkness, "light": 1 - darkness}
    return Inks(
        {
            shade: np.rint(255 * share.clip(0, 1) * ~is_other).astype(np.uint8)[codes]
            for shade, share in shares.items()
        },
        ((hue_of(_COLOURS) + 1) * has_hue).astype(np.uint8)[codes],
        bool(np.ptp(light) > 100),
        is_board,
        is_board and _share(counts, *_TILE_COLOURS) > 0.002,
    )


def _main_colours(counts: NDArray[np.intp]) -> list[NDArray[np.float64]]:
    """The commonest colour, and the one that most stands out from it."""
    used = np.flatnonzero(counts)
    counts = counts[used]
    colours = _COLOURS[used]
    is_grey = np.ptp(colours, axis=1) < 2 * _SAME  # walls and floor mostly are, and marks seldom
    first = colours[(counts * np.where(is_grey, 1.5, 1)).argmax()]
    distances = np.linalg.norm(colours - first, axis=1)
    if distances.max() < 2 * _SAME:
        raise InputError("the picture is all of one colour, so it shows no maze")
    second = colours[(counts * distances**3 * np.where(is_grey, 4, 1)).argmax()]
    if _is_one_of_two_marks(second, colours, counts):
        return [first, np.full(3, 0.0 if first @ _BRIGHTNESS > 127 else 255.0)]  # there is no wall
    # In a smoothed picture, the commonest colours may be mixtures. The pure ones lie beyond them.
    contrast = second - first
    along = (colours - first) @ contrast / (contrast @ contrast)
    in_line = np.linalg.norm(colours - first - along[:, None] * contrast, axis=1) < _TINTED
    ends = np.quantile(along[in_line], [0.02, 0.98], weights=counts[in_line], method="inverted_cdf")
    return [first + min(ends[0], 0) * contrast, first + max(ends[1], 1) * contrast]


def _is_one_of_two_marks(
    colour: NDArray[np.float64], colours: NDArray[Any], counts: NDArray[np.intp]
) -> bool:
    """Whether it is green or red, and there is about as much of the other."""
    hues = np.where(np.ptp(colours, axis=1) > 100, np.take(HUES, hue_of(colours)), "")
    green, red = (counts[hues == hue].sum() for hue in ("green", "red"))
    is_mark = np.ptp(colour) > 100 and HUES[int(hue_of(colour))] in ("green", "red")
    return bool(is_mark and green < 3 * red < 9 * green)


def _counts(codes: Codes) -> NDArray[np.intp]:
    """How often each colour occurs. In a large picture, among some of its pixels."""
    step = 1 if codes.size < _MANY_PIXELS else 11
    return np.bincount(codes.ravel()[::step], minlength=len(_COLOURS))


def _share(counts: NDArray[np.intp], *colours: tuple[int, int, int]) -> float:
    return float(counts[encode(np.array(colours, np.uint8))].sum() / counts.sum())


def _distances(colour: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.linalg.norm(_COLOURS - colour, axis=1))


def _differs(code: int, by: int = _SAME) -> NDArray[np.bool_]:
    return np.asarray(np.abs(_COLOURS - _COLOURS[code]).max(axis=1) > by)


def _rim(codes: Codes) -> Codes:
    return np.concatenate([codes[0], codes[-1], codes[:, 0], codes[:, -1]])


def _margin(codes: Codes) -> int:
    return int(_counts(_rim(codes)).argmax())


def framed_part(codes: Codes) -> Box | None:
    """The rectangle that stands out from a plain margin on all four sides, if there is one."""
    margin = _margin(codes)
    if _differs(margin, 3 * _SAME)[_rim(codes)].any():
        return None
    drawn = _differs(margin)[codes]
    across, down = (np.count_nonzero(drawn, axis) for axis in (1, 0))
    rows, columns = (np.flatnonzero(counts >= 0.6 * counts.max()) for counts in (across, down))
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    inside = drawn[box]
    sides = inside[:3], inside[-3:], inside.T[:3], inside.T[-3:]
    is_framed = all(side.any(axis=0).mean() >= 0.7 for side in sides)
    is_large = inside.size >= 0.02 * drawn.size and np.count_nonzero(inside) >= 0.4 * across.sum()
    is_one_block = not _differs(int(codes[box][inside.shape[0] // 2, inside.shape[1] // 2]))[codes[box]].any()
    return box if is_framed and is_large and not is_one_block else None


def has_own_margin(codes: Codes, box: Box) -> bool:
    """Whether the margin has a third colour, as white paper has round a purple and yellow plot."""
    counts = _counts(codes[box])
    others = counts * _differs(int(counts.argmax()), 3 * _SAME)
    return bool(
        counts[~_differs(_margin(codes), 3 * _SAME // 2)].sum() < 0.01 * counts.sum() < 0.1 * others.sum()
    )


def without_labels(codes: Codes, box: Box) -> Codes | None:
    """The picture with nothing in its margin, such as a title or numbers on axes. None if it has nothing."""
    plain = np.full_like(codes, _margin(codes))
    plain[box] = codes[box]
    return plain if _differs(_margin(codes), 3 * _SAME)[codes[plain != codes]].any() else None
