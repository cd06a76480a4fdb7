"""The coloured patches on a maze. A small one is a mark, and a long one is a path or shading."""

import numpy as np
from scipy.ndimage import find_objects, label

from bellmaze.formats.options import HUES, Hue
from bellmaze.formats.pictures.cells import Cells, Mask
from bellmaze.formats.pictures.edges import Floats
from bellmaze.formats.pictures.inks import Inks

_TOUCHING = np.ones((3, 3))
_FAINTEST = 0.015  # the share of a cell below which a patch is noise


def find_spots(cells: Cells, walls: Mask, inks: Inks) -> dict[Hue, list[Mask]]:
    """For each colour that makes no path, the cells of its first patch and those of any others."""
    shares = _shares(cells, inks) * ~walls
    spots: dict[Hue, list[Mask]] = {}
    shading = np.isin(HUES, ("blue", "orange"))
    shaded = np.count_nonzero(shares[shading].sum(axis=0) > 0.5)
    if inks.is_board:
        shares[np.not_equal(HUES, "yellow")] = 0  # which is the goal. All else shows values and updates
    elif shaded > max(0.5 * np.count_nonzero(~walls), 4):
        shares[shading] = 0  # a heat map
    for hue, share in zip(HUES, shares, strict=True):
        # Where two colours blend, their mixture is a third.
        if share.max() < (_FAINTEST if hue in ("green", "red") else max(_FAINTEST, 0.3 * shares.max())):
            continue
        patches = label(share > 0, _TOUCHING)[0]
        leading = (share >= max(_FAINTEST, 0.25 * share.max())) & (share >= 0.4 * shares.max(axis=0))
        small = []
        has_path = False
        for number, box in enumerate(find_objects(patches), 1):
            own = (patches[box] == number) & leading[box]
            if not own.any():
                continue
            if _is_long(own, cells):
                has_path = True
            else:
                small.append((box, own & (share[box] >= 0.85 * share[box][own].max())))
        if small and not has_path:
            masks = [np.zeros_like(walls) for _ in small[:2]]
            for index, (box, own) in enumerate(small):
                masks[min(index, 1)][box] |= own
            spots[hue] = masks
        elif has_path and not _is_one_piece(shares.sum(axis=0) > 0, leading):
            spots[hue] = [leading, leading]
    return spots


def _is_long(patch: Mask, cells: Cells) -> bool:
    reach = max(np.ptp(np.flatnonzero(patch.any(axis))) + 1 for axis in (0, 1))
    return bool(reach > (3 if cells.lattice.wall else 2))


def _is_one_piece(coloured: Mask, part: Mask) -> bool:
    return len(np.unique(label(coloured, _TOUCHING)[0][part])) == 1


def _shares(cells: Cells, inks: Inks) -> Floats:
    """[hue, row, column] How much of a cell each colour covers. A narrow band counts for its area."""
    shape = (len(HUES), len(cells.rows) - 1, len(cells.columns) - 1)
    down, across = np.nonzero(inks.hues)
    row = (np.searchsorted(cells.rows, np.arange(inks.hues.shape[0]) + 0.5) - 1)[down]
    column = (np.searchsorted(cells.columns, np.arange(inks.hues.shape[1]) + 0.5) - 1)[across]
    inside = (row >= 0) & (row < shape[1]) & (column >= 0) & (column < shape[2])
    places = np.ravel_multi_index((inks.hues[down, across][inside] - 1, row[inside], column[inside]), shape)
    counts = np.bincount(places, minlength=np.prod(shape)).reshape(shape)
    return np.asarray(counts / (cells.lattice.cell - cells.lattice.wall) ** 2)
